// What people write in a tag because another language has it, or by a slip, and how Jinja spells it.

import { overlaps, type Span } from "../../../../base/text/span.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { Tag, Template } from "../../../../syntax/jinja/syntax/ast.ts";
import { TAGS } from "../../../render/template.ts";
import { intended } from "../structure/typos.ts";
import type { Remedy } from "./remedy.ts";

/** A pattern for the first words of a statement. */
const atStart = (pattern: RegExp): RegExp => new RegExp(`(?<=^\\{%[-+]?\\s*)\\b(?:${pattern.source})`, "g");

/** Each pattern sees a tag whose strings are blanked, and none matches a sound one. Its function gets the typed text. */
const HABITS: readonly (readonly [RegExp, (typed: string) => string | undefined])[] = [
  [atStart(/(else +if|elseif|elsif)\b/), () => "elif"],
  [atStart(/end[ _-](if|for|macro)\b/), (typed) => typed.replace(/[ _-]/, "")],
  [atStart(/\w+(?= *=[^=])/), (name) => (TAGS.includes(name) ? undefined : `set ${name}`)],
  [atStart(/[\w.]+\.(append|extend|update)(?=\()/), (call) => `do ${call}`],
  [atStart(/\w+/), (word) => (TAGS.includes(word) ? undefined : intended(word, TAGS, 1))],
  // Go's templates look so too, and are known by their dots and dollars.
  [
    /^\{\{(?!.*[ (][$.])-?\s*((if|elif|for|set)\s+[\w'"(].*|(else|endif|endfor)\s*-?)\}\}$/gs,
    (tag) => `{%${tag.slice(2, -2)}%}`,
  ],
  [/\{\{(?<=^\{%.*)[^{}]*\}\}/gs, withoutBraces],
  [/ ?&& ?/g, () => " and "],
  [/ ?\|\| ?/g, () => " or "],
  [/[!=]==/g, (typed) => typed.slice(0, 2)],
  [/!(?!=) ?/g, () => "not "],
  // Inside brackets it names an argument.
  [/(?<![=!<>])=(?!=)(?<=^\{%[-+]?\s*(el)?if\b([^(]|\([^()]*\))*)/g, () => "=="],
  [/(?<![\w.])(grains|pillar|salt)\((['"])_*\2\)/g, (call) => call.replace("(", "[").replace(/\)$/, "]")],
  [/\[(?<=(\.get|\bsalt\[['"]_*['"]\])\[)[^[\]]*\]/g, (item) => `(${item.slice(1, -1)})`],
];

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs;
/** No tag that a person types is longer, and some patterns look back over all of one. */
const LONGEST_TAG = 2000;

interface Habit {
  readonly at: Span;
  readonly text: string;
  readonly tag: Tag;
}

function withoutBraces(tag: string): string {
  const expression = tag.slice(2, -2).trim();
  return /^[\w.[\]'"]+$/.test(expression) ? expression : `(${expression})`;
}

function habitsIn({ path, text }: Template, tag: Tag): Habit[] {
  const typed = text.slice(tag.start, tag.end);
  if (tag.kind === "comment" || typed.length > LONGEST_TAG) return [];
  const code = typed.replace(STRING, (each) => each[0] + "_".repeat(each.length - 2) + each[0]);
  const found: Habit[] = [];
  for (const [pattern, meantBy] of HABITS) {
    for (const { 0: match, index } of code.matchAll(pattern)) {
      const at = { path, start: tag.start + index, end: tag.start + index + match.length };
      const meant = meantBy(text.slice(at.start, at.end));
      const isTaken = found.some((other) => other.at.start < at.end && at.start < other.at.end);
      if (meant !== undefined && !isTaken) found.push({ at, text: meant, tag });
    }
  }
  return found.sort((a, b) => a.at.start - b.at.start);
}

/** Jinja stops at the first, so the fix mends all of a file's. */
export function remedyForHabit(template: Template, { at, message }: Problem): Remedy | undefined {
  const habits = template.tags.flatMap((tag) => habitsIn(template, tag));
  // Jinja blames a misspelt end on the block that it leaves open.
  const awaited = /never closed with "(\w+)"/.exec(message)?.[1];
  const culprit =
    habits.find(({ tag }) => overlaps(tag, at)) ??
    habits.find(({ tag, text }) => tag.start > at.start && text.split(/\W+/).includes(awaited ?? " "));
  if (!culprit) return undefined;
  const [typed, meant] = [template.text.slice(culprit.at.start, culprit.at.end), culprit.text].map((each) =>
    each.trim(),
  );
  const isAlone = habits.every(({ text }) => text === culprit.text);
  return {
    cause: { at: culprit.at, message: `Jinja can't read "${typed}" here, so the file fails.` },
    advice: `Write "${meant}".`,
    fix: {
      title: isAlone ? `Use "${meant}"` : "Spell this file's tags as Jinja does",
      edits: habits.map(({ at, text }) => ({ at, text })),
      mends: true,
    },
  };
}
