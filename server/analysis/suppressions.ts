import type { SourceFile } from "../base/text/source-file.ts";
import { contains, insertion, type Range, type Span } from "../base/text/span.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding, Fix } from "../model/finding.ts";
import { frontEndOf } from "./front-ends.ts";

/** One rule id in a `belay: ignore` comment. */
export interface Suppression {
  readonly rule: string;
  readonly at: Span;
  /** A finding that starts in one of these is silenced. */
  readonly covers: readonly Range[];
}

const DIRECTIVE = /(?<=^|[\s{])#[-+]?[ \t]*belay:[ \t]*ignore(-file)?[ \t]+([\w/-]+(?:[ \t]*,[ \t]*[\w/-]+)*)/gm;
const COMMENT_LINE = /^\s*(#|\{#|\{%.*%\}\s*$)/;

export const suppressionsOf = query((workspace, path): readonly Suppression[] => {
  const file = workspace.file(path);
  if (!file?.text.includes("belay:")) return [];
  const scopes = frontEndOf(path)?.scopes(workspace, path) ?? [];
  return [...file.text.matchAll(DIRECTIVE)].flatMap((match) => {
    const [whole, forFile, list = ""] = match;
    const covers = forFile ? [{ start: 0, end: file.text.length }] : coverage(file, match.index, scopes);
    const listStart = match.index + whole.length - list.length;
    return [...list.matchAll(/[\w/-]+/g)].map(({ 0: rule, index }) => {
      return { rule, covers, at: { path, start: listStart + index, end: listStart + index + rule.length } };
    });
  });
});

export function silences({ rule, covers }: Suppression, finding: Finding): boolean {
  return rule === finding.rule && covers.some((range) => contains(range, finding.at.start));
}

/** A comment on a line of its own speaks of what follows it; any comment, of the state that it sits in. */
function coverage(file: SourceFile, offset: number, scopes: readonly Span[]): Range[] {
  const own = linesOf(file, { start: offset, end: offset });
  let subject = own;
  while (COMMENT_LINE.test(file.text.slice(subject.start, subject.end)) && subject.end < file.text.length) {
    subject = linesOf(file, { start: subject.end + 1, end: subject.end + 1 });
  }
  const whole = scopes.map((scope) => linesOf(file, scope));
  const indentOf = (start: number): number => file.text.slice(start, file.endOfLine(start)).search(/\S/);
  const trailing = whole.filter((scope) => scope.end + 1 === own.start && indentOf(own.start) > indentOf(scope.start));
  if (subject !== own && trailing.length > 0 && indentOf(own.start) > indentOf(subject.start)) return trailing;
  const headed = whole.filter((scope) => scope.start === subject.start);
  const around = innermost(whole.filter((scope) => contains(scope, offset)));
  return [{ start: own.start, end: subject.end }, ...(headed.length > 0 ? headed : around)];
}

function innermost(scopes: readonly Range[]): Range[] {
  return scopes.toSorted((a, b) => a.end - a.start - (b.end - b.start)).slice(0, 1);
}

function linesOf(file: SourceFile, range: Range): Range {
  return { start: file.startOfLine(range.start), end: file.endOfLine(Math.max(range.start, range.end - 1)) };
}

/** A comment above the state, resource or task that silences this finding. */
export function ignoreHere(workspace: Workspace, finding: Finding): Fix {
  const { path, start } = finding.at;
  const file = workspace.file(path);
  const scopes = frontEndOf(path)?.scopes(workspace, path) ?? [];
  const [scope = finding.at] = innermost(scopes.filter((each) => contains(each, start)));
  const lineStart = file?.startOfLine(scope.start) ?? 0;
  const line = file?.text.slice(lineStart, file.endOfLine(lineStart)) ?? "";
  // A tag that strips the line break before it would join the next line onto a YAML comment.
  const comment = /^\s*\{[%{#]/.test(line) ? `{# belay: ignore ${finding.rule} #}` : `# belay: ignore ${finding.rule}`;
  const indent = /^[ \t]*/.exec(line)?.[0] ?? "";
  const text = /^\s*\{[%{#]-/.test(line) ? comment.replace("{#", "{#-") : comment;
  return { title: `Ignore ${finding.rule} here`, edits: [insertion(path, lineStart, `${indent}${text}\n`)] };
}
