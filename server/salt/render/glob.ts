import { forRecentTexts } from "../../base/text/recent.ts";

export function isGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Python's `fnmatchcase`: `*` crosses `.` and `/`, and there are no escapes or braces. */
export function globMatcher(pattern: string): (text: string) => boolean {
  if (!isGlob(pattern)) return (text) => text === pattern;
  const expression = expressionOf(pattern);
  return (text) => expression.test(text);
}

/** The stretches of a pattern that every text which matches it holds. */
export function fixedPartsOf(pattern: string): string[] {
  return pattern.split(/\[(?:!.|[^!])[^\]]*\]|[*?]/su).filter(Boolean);
}

const expressionOf = forRecentTexts(100_000, (pattern): RegExp => {
  const pieces: string[] = [""];
  for (const [token] of pattern.matchAll(/\[(?:!.|[^!])[^\]]*\]|./gsu)) {
    if (token === "*") pieces.push("");
    else pieces[pieces.length - 1] += sourceOf(token);
  }
  // A piece between two stars takes its first match for good, so that no pattern can backtrack for long.
  const last = pieces.length - 1;
  const source = pieces.map((piece, index) =>
    index === 0 ? piece : index === last ? `.*${piece}` : `(?=(?<p${index}>.*?${piece}))\\k<p${index}>`,
  );
  return new RegExp(`^${source.join("")}$`, "su");
});

function sourceOf(token: string): string {
  if (token === "?") return ".";
  if (token.length < 3) return escaped(token);
  const negated = token[1] === "!";
  let members = "";
  for (const [, low = "", high = low] of token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)) {
    if (codeOf(low) <= codeOf(high)) members += `${escaped(low)}-${escaped(high)}`;
  }
  return `[${negated ? "^" : ""}${members}]`;
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function escaped(character: string): string {
  return `\\u{${codeOf(character).toString(16)}}`;
}
