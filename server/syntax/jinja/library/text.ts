import { hasUnknown } from "../../../base/text/unknown.ts";
import { spend, spendOnText } from "../values/budget.ts";
import { asExactText, asInteger, asText, type Given } from "../values/coerce.ts";
import { raise } from "../values/failure.ts";
import { joined } from "../values/print.ts";
import { More, Unknown } from "../values/unknown.ts";
import type { Value } from "../values/value.ts";

export function strip(text: string, characters: Given, side: "left" | "right" | "both"): string {
  if (characters === undefined || characters === null)
    return side === "both" ? text.trim() : side === "left" ? text.trimStart() : text.trimEnd();
  const set = asExactText(characters);
  let start = 0;
  let end = text.length;
  while (side !== "right" && start < end && set.includes(text.charAt(start))) start++;
  while (side !== "left" && end > start && set.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function replace(text: string, old: string, replacement: string, count: Given): string {
  const parts = old === "" ? ["", ...text, ""] : text.split(old);
  const limit = asInteger(count ?? -1);
  spend(parts.length / 8);
  if (limit < 0 || limit >= parts.length - 1) return joined(parts, replacement);
  return joined(parts.slice(0, limit + 1), replacement) + old + parts.slice(limit + 1).join(old);
}

export function split(text: string, separator: Given, count: Given, fromRight: boolean): Value[] {
  const by = separator === undefined || separator === null ? undefined : asExactText(separator);
  if (by === "") raise("empty separator");
  const limit = asInteger(count ?? -1);
  const parts =
    fromRight && limit >= 0
      ? splitFromLeft(reversed(text), by && reversed(by), limit)
          .map(reversed)
          .reverse()
      : splitFromLeft(text, by, limit);
  spend(parts.length / 4);
  return withUnknownStretches(parts);
}

function splitFromLeft(text: string, by: string | undefined, limit: number): string[] {
  if (by !== undefined) {
    const parts = text.split(by);
    return limit < 0 || parts.length <= limit ? parts : [...parts.slice(0, limit), parts.slice(limit).join(by)];
  }
  const words = [...text.matchAll(/\S+/g)];
  const rest = limit < 0 ? undefined : words[limit];
  const parts = words.map(([word]) => word);
  return rest ? [...parts.slice(0, limit), text.slice(rest.index)] : parts;
}

/** An unknown part may hold separators, so the piece around it stands for any number of pieces. */
export function withUnknownStretches(parts: readonly string[]): Value[] {
  return parts.map((part) => (hasUnknown(part) ? new More(new Unknown(`split(${part})`)) : part));
}

export function reversed(text: string): string {
  return [...text].reverse().join("");
}

export function splitLines(text: string, keepEnds = false): string[] {
  const lines = text.match(/[^\n\r\v\f]*(?:\r\n|[\n\r\v\f])|[^\n\r\v\f]+/g) ?? [];
  spend(lines.length / 4);
  return keepEnds ? lines : lines.map((line) => line.replace(/\r?\n$|[\r\v\f]$/, ""));
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
}

export function pad(text: string, width: number, align: "<" | ">" | "^", fill = " "): string {
  if (hasUnknown(text)) return text;
  spendOnText(Math.max(0, width));
  const missing = Math.max(0, width - [...text].length);
  const before = align === "<" ? 0 : align === ">" ? missing : Math.floor(missing / 2);
  return fill.repeat(before) + text + fill.repeat(missing - before);
}

/** `str.center`, which unlike `format` puts an odd space first where the width is odd. */
export function center(text: string, width: number, fill: Given = " "): string {
  const isOdd = width % 2 === 1 && (width - [...text].length) % 2 === 1;
  return pad(isOdd ? asText(fill) + text : text, width, "^", asText(fill));
}
