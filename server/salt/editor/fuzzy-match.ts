/** At most `limit` of the items whose names fit what was typed, first those that hold it as it stands. */
export function bestMatches<T>(items: readonly T[], nameOf: (item: T) => string, typed: string, limit: number): T[] {
  const isLiteral = (item: T): number => Number(nameOf(item).toLowerCase().includes(typed.toLowerCase()));
  return items
    .filter((item) => holdsInOrder(nameOf(item), typed))
    .sort((a, b) => isLiteral(b) - isLiteral(a))
    .slice(0, limit);
}

/** Whether a name holds these letters in this order, in either case: the loosest match that an editor makes. */
function holdsInOrder(name: string, letters: string): boolean {
  const lower = name.toLowerCase();
  let at = 0;
  for (const letter of letters.toLowerCase().replaceAll(" ", "")) {
    at = lower.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}
