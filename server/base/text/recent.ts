/** Remembers what `compute` gave for recent texts, up to a total length of them. */
export function forRecentTexts<T extends object>(maxLength: number, compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  let length = 0;
  return (text) => {
    const earlier = results.get(text);
    if (earlier) return earlier;
    length += text.length;
    if (length > maxLength) {
      results.clear();
      length = text.length;
    }
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
