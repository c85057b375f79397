import { eastAsianWidth } from "get-east-asian-width";
import { counted, printable } from "../../server/base/text/words.ts";
import type { Workspace } from "../../server/base/workspace/workspace.ts";
import { type Finding, SEVERITIES } from "../../server/model/finding.ts";
import { colors } from "../shared/terminal.ts";
import { placeOf, type Result } from "./result.ts";

const TINTS = { error: colors.red, warning: colors.yellow, info: colors.blue };
const LINES_BEFORE = 2;
const MAX_LINE_LENGTH = 160;

export function formatText(result: Result): string {
  return [...result.findings.map((finding) => describe(result.workspace, finding)), summary(result)].join("\n");
}

function describe(workspace: Workspace, finding: Finding): string {
  const { path, line, column } = placeOf(workspace, finding.at);
  const label = colors.bold(TINTS[finding.severity](finding.severity));
  const related = finding.related.map(({ at, message }) => {
    const place = placeOf(workspace, at);
    return `  ${colors.dim("see")} ${printable(`${place.path}:${place.line}: ${message}`)}`;
  });
  const lines = [
    `${colors.bold(`${printable(path)}:${line}:${column}`)}: ${label} ${colors.dim(finding.rule)}`,
    `  ${printable(finding.message)}`,
    ...excerpt(workspace, finding),
    ...related,
    ...finding.fixes.slice(0, 1).map(({ title }) => `  ${colors.green("fix")} ${printable(title)}`),
  ];
  return `${lines.join("\n")}\n`;
}

function excerpt(workspace: Workspace, { at, severity }: Finding): string[] {
  const file = workspace.file(at.path);
  if (!file) return [];
  const { line, character } = file.position(at.start);
  const from = character > MAX_LINE_LENGTH - 40 ? character - 40 : 0;
  const shown = (text: string): string => printable(text).replaceAll("\t", "    ");
  const gutter = (label: string): string => colors.dim(`  ${label.padStart(String(line + 1).length + 1)} |`);
  const rows: string[] = [];
  for (let number = Math.max(0, line - LINES_BEFORE); number <= line; number++) {
    const text = file.line(number).slice(from);
    const clipped = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
    if (rows.length > 0 || text.trim() || number === line) rows.push(`${gutter(String(number + 1))} ${shown(clipped)}`);
  }
  const text = file.line(line).slice(0, from + MAX_LINE_LENGTH);
  const marked = text.slice(character, character + at.end - at.start);
  const carets = TINTS[severity]("^".repeat(Math.max(1, widthOf(shown(marked)))));
  return [...rows, `${gutter("")} ${" ".repeat(widthOf(shown(text.slice(from, character))))}${carets}`];
}

function widthOf(text: string): number {
  const spacing = [...text.replace(/[\p{Mn}\p{Cf}]/gu, "")];
  return spacing.reduce((width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}

function summary({ files, unchecked, findings, baselined }: Result): string {
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [TINTS[severity](counted(count, severity === "info" ? "note" : severity))] : [];
  });
  const fixable = findings.filter((finding) => finding.fixes.length > 0).length;
  const sentences = [
    `${counts.join(", ") || colors.green("No findings")} in ${counted(files - unchecked, "file")}.`,
    ...(unchecked > 0
      ? [`${counted(unchecked, "file was", "files were")} not checked (another renderer, or encrypted).`]
      : []),
    ...(baselined > 0 ? [`The baseline holds ${baselined} more.`] : []),
    ...(fixable > 0 ? [`"belay fix" can fix ${fixable}.`] : []),
    ...(findings[0] ? [`"belay rules ${findings[0].rule}" explains the first.`] : []),
  ];
  return `${sentences.join(" ")}\n`;
}
