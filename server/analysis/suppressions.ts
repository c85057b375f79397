import type { SourceFile } from "../base/text/source-file.ts";
import { contains, insertion, type Range, type Span } from "../base/text/span.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "../model/finding.ts";
import type { Fix } from "../model/fix.ts";
import { isJinja, unbrokenLines } from "./comment-places.ts";
import { frontEndOf } from "./rules/front-ends.ts";

/** One rule id in a `belay: ignore` comment. */
export interface Suppression {
  readonly rule: string;
  readonly at: Span;
  /** A finding that starts in one of these is silenced. */
  readonly covers: readonly Range[];
}

const DIRECTIVE = /(?<=^|[\s{])#[-+]?[ \t]*belay:[ \t]*ignore(-file)?[ \t]+([\w/-]+(?:[ \t]*,[ \t]*[\w/-]+)*)/gm;
const COMMENT_LINE = /^\s*(#|\{#|\{%.*%\}\s*$)/;
/** Lines that count only as the first of their file. */
const HEADER = /^(#!.*\n)?(#jinja2:.*\n)?/;

export const suppressionsOf = query((workspace, path): readonly Suppression[] => {
  const file = workspace.file(path);
  if (!file?.text.includes("belay:")) return [];
  const scopes = frontEndOf(path)?.scopes(workspace, path) ?? [];
  return [...file.text.matchAll(DIRECTIVE)].flatMap((match) => {
    const [whole, forFile, list = ""] = match;
    const listStart = match.index + whole.length - list.length;
    return [...list.matchAll(/[\w/-]+/g)].map(({ 0: rule, index }) => {
      const covers = forFile
        ? [{ start: 0, end: file.text.length }]
        : coverage(workspace, file, rule, match.index, scopes);
      return { rule, covers, at: { path, start: listStart + index, end: listStart + index + rule.length } };
    });
  });
});

export function silences({ rule, covers }: Suppression, finding: Finding): boolean {
  return rule === finding.rule && covers.some((range) => contains(range, finding.at.start));
}

/** A comment on a line of its own speaks of what follows it; any comment, of the state that it sits in. */
function coverage(
  workspace: Workspace,
  file: SourceFile,
  rule: string,
  offset: number,
  scopes: readonly Span[],
): Range[] {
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
  const { end } = subject === own ? own : unbrokenLines(workspace, file, rule, subject.start);
  return [{ start: own.start, end }, ...(headed.length > 0 ? headed : around)];
}

function innermost(scopes: readonly Range[]): Range[] {
  return scopes.toSorted((a, b) => a.end - a.start - (b.end - b.start)).slice(0, 1);
}

function linesOf(file: SourceFile, range: Range): Range {
  return { start: file.startOfLine(range.start), end: file.endOfLine(Math.max(range.start, range.end - 1)) };
}

/** A comment above the state, resource or task that silences this finding, and changes nothing that the file does. */
export function ignoreHere(workspace: Workspace, { rule, at }: Finding): Fix {
  const title = `Ignore ${rule} here`;
  const file = workspace.file(at.path);
  if (!file) return { title, edits: [] };
  const scopes = frontEndOf(at.path)?.scopes(workspace, at.path) ?? [];
  const [scope] = innermost(scopes.filter((each) => contains(each, at.start)));
  const { start } = unbrokenLines(workspace, file, rule, (scope ?? at).start);
  const header = HEADER.exec(file.text)?.[0].length ?? 0;
  if (start < header) return { title, edits: [insertion(at.path, header, `# belay: ignore-file ${rule}\n`)] };
  const line = file.text.slice(start, file.endOfLine(start));
  const words = `belay: ignore ${rule}`;
  const comment = isJinja(file, rule)
    ? commentInJinja(words, file.text.slice(0, start), line, scope !== undefined)
    : `# ${words}`;
  return { title, edits: [insertion(at.path, start, `${/^[ \t]*/.exec(line)?.[0]}${comment}\n`)] };
}

/** Only above a state is the output sure to be YAML, in which one more line does no harm. Elsewhere it must add nothing. */
function commentInJinja(words: string, before: string, line: string, isAboveState: boolean): string {
  if (/^\s*\{[%{#]-/.test(line)) return `{#- ${words} #}`;
  if (!isAboveState || /-[%}#]\}$/.test(before.trimEnd())) return `{# ${words} -#}`;
  return /^\s*\{[%{#]/.test(line) ? `{# ${words} #}` : `# ${words}`;
}
