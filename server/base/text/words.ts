/** Text from a file or a host, with whatever could steer a terminal shown as an escape. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** "a, b and c". */
export function listed(words: Iterable<string>): string {
  // `Intl.ListFormat` takes longer to load than a small tree takes to check.
  const all = [...words];
  return all.length < 2 ? all.join("") : `${all.slice(0, -1).join(", ")} and ${all.at(-1)}`;
}

/** "a, b, c and 4 more". */
export function someOf(names: readonly string[], limit = 5): string {
  return names.length > limit ? listed([...names.slice(0, limit), `${names.length - limit} more`]) : names.join(", ");
}
