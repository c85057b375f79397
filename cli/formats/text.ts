import { eastAsianWidth } from "get-east-asian-width";
import { inBulk } from "../../server/analysis/fixer.ts";
import type { Trial } from "../../server/analysis/trials.ts";
import { type Offer, offersFor } from "../../server/analysis/verify.ts";
import { counted, listed, printable } from "../../server/base/text/words.ts";
import { ancestorsOf, pathBelow } from "../../server/base/workspace/paths.ts";
import type { Workspace } from "../../server/base/workspace/workspace.ts";
import { type Finding, SEVERITIES } from "../../server/model/finding.ts";
import { shownPath } from "../shared/session.ts";
import { colors } from "../shared/terminal.ts";
import { placeOf, type Result } from "./result.ts";
import { upgradeSummary } from "./upgrade-summary.ts";

const TINTS = { error: colors.red, warning: colors.yellow, info: colors.blue };
const LINES_BEFORE = 2;
const MAX_LINE_LENGTH = 160;

export function formatText(result: Result): string {
  const offers = offersFor(result.workspace, result.findings, "preferred");
  const descriptions = [...offers].map(([finding, offer]) => describe(result.workspace, finding, offer));
  return [...descriptions, summary(result, offers), ...upgradeSummaries(result)].join("\n");
}

function upgradeSummaries({ upgrade }: Result): string[] {
  return upgrade ? [upgradeSummary(upgrade.version, upgrade.findings)] : [];
}

function describe(workspace: Workspace, finding: Finding, offer: Offer): string {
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
    ...remedy(finding, offer),
  ];
  return `${lines.join("\n")}\n`;
}

function remedy(finding: Finding, { fixes: [fix], reason }: Offer): string[] {
  if (!fix) return reason ? [`  ${colors.dim("no fix")} ${printable(reason)}`] : [];
  return [`  ${colors.green("fix")} ${printable(fix.title + otherFilesOf({ finding, fix }))}`];
}

/** What follows a fix's title if it changes more files than its finding's. */
export function otherFilesOf({ finding, fix: { edits, creates = [] } }: Trial): string {
  const edited = [...new Set(edits.map(({ at }) => at.path))].filter((path) => path !== finding.at.path);
  const holdsAll = (folder: string): boolean => creates.every(({ path }) => pathBelow(folder, path) !== undefined);
  const [first] = creates;
  const created = first && creates.length > 1 ? ancestorsOf(first.path).find(holdsAll) : first?.path;
  const parts = [
    ...(edited.length > 0 ? [`also edits ${listed(edited.map(shownPath))}`] : []),
    ...(created
      ? [`${creates.length > 1 ? `creates ${creates.length} files in` : "creates"} ${shownPath(created) || "."}`]
      : []),
  ];
  return parts.length > 0 ? ` (${parts.join("; ")})` : "";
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

function summary({ files, unchecked, findings, baselined }: Result, offers: ReadonlyMap<Finding, Offer>): string {
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [TINTS[severity](counted(count, severity === "info" ? "note" : severity))] : [];
  });
  const [fixable = 0, withNotes = 0] = [inBulk(), inBulk("info")].map(
    (policy) => [...offers].filter(([finding, { fixes }]) => fixes.some((fix) => policy({ finding, fix }))).length,
  );
  const sentences = [
    `${counts.join(", ") || colors.green("No findings")} in ${counted(files - unchecked, "file")}.`,
    ...(unchecked > 0
      ? [`${counted(unchecked, "file was", "files were")} not checked (another renderer, or encrypted).`]
      : []),
    ...(baselined > 0 ? [`The baseline holds ${baselined} more.`] : []),
    ...(fixable > 0 ? [`"belay fix" can fix ${fixable}.`] : []),
    ...(withNotes > fixable ? [`"belay fix --fail-on info" can fix ${withNotes}.`] : []),
    ...(findings[0] ? [`"belay rules ${findings[0].rule}" explains the first.`] : []),
  ];
  return `${sentences.join(" ")}\n`;
}
