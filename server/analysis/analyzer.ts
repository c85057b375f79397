import { NOT_UTF8, type Unreadable } from "../base/text/decode.ts";
import { SourceFile } from "../base/text/source-file.ts";
import { didYouMean } from "../base/text/suggest.ts";
import { basename, parentOf, relativePath } from "../base/workspace/paths.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import { loadGates } from "../config/gates/load.ts";
import { SETTINGS_FILE, type Settings, settingsFor } from "../config/settings/settings.ts";
import { atLeast, type Finding, isSyntax } from "../model/finding.ts";
import { findingOf } from "../model/rule.ts";
import { filterOf } from "./git/filters.ts";
import { frontEndOf } from "./rules/front-ends.ts";
import { allRules } from "./rules/index.ts";
import { invalidSettings, unusedSuppression } from "./rules/own.ts";
import { selectionOf } from "./selection.ts";
import { type Suppression, silences, suppressionsOf } from "./suppressions.ts";

export interface Report {
  /** Every file that was read as one of ours. */
  readonly files: readonly string[];
  /** Those among them that are encrypted, or for another renderer. */
  readonly unchecked: readonly string[];
  /** By path and place. */
  readonly findings: readonly Finding[];
}

interface FileReport {
  readonly findings: readonly Finding[];
  readonly used: readonly Suppression[];
  readonly settings: Settings;
  readonly isChecked: boolean;
  /** A fault or a limit kept some of it from being judged. */
  readonly isPartial: boolean;
}

/** Checks files and folders. Called again after a change, it judges only what depends on that change. */
export function check(workspace: Workspace, paths: readonly string[]): Report {
  const files: string[] = [];
  const findings: Finding[] = [];
  const used = new Set<Suppression>();
  const allSettings = new Set(paths.map((path) => settingsFor(workspace, path)));
  for (const path of filesToCheck(workspace, paths)) {
    if (basename(path) === SETTINGS_FILE) allSettings.add(settingsFor(workspace, path));
    const report = reportOf(workspace, path);
    if (!report) continue;
    files.push(path);
    for (const finding of report.findings) findings.push(finding);
    for (const suppression of report.used) used.add(suppression);
    allSettings.add(report.settings);
  }
  for (const settings of allSettings) findings.push(...settingsFindings(workspace, settings));
  for (const path of files) findings.push(...unusedIn(workspace, path, used));
  return {
    files,
    unchecked: files.filter((path) => !reportOf(workspace, path)?.isChecked),
    findings: distinct(findings),
  };
}

/** The files that `check` would look at, found without reading any. */
export function filesToCheck(workspace: Workspace, paths: readonly string[]): readonly string[] {
  return [...new Set(paths.flatMap((top) => selectionOf(workspace, top)))];
}

/** One file's share of `check`: the same array until something that it rests on changes. */
export const checkFile = query((workspace, path): readonly Finding[] | undefined => {
  const settings = settingsFor(workspace, path);
  if (basename(path) === SETTINGS_FILE) return settingsFindings(workspace, settings);
  const report = settings.excludes(path) ? undefined : reportOf(workspace, path);
  return report && [...report.findings, ...unusedIn(workspace, path, new Set(report.used))];
});

const reportOf = query((workspace, path): FileReport | undefined => {
  const raw = basename(path) === SETTINGS_FILE ? undefined : rawFindings(workspace, path);
  if (!raw) return undefined;
  const findings: Finding[] = [];
  const used: Suppression[] = [];
  for (const finding of distinct(raw.findings)) {
    const silencers = suppressionsOf(workspace, finding.at.path).filter((each) => silences(each, finding));
    used.push(...silencers);
    const settings = settingsFor(workspace, finding.at.path);
    const severity = settings.rules.get(finding.rule)?.level ?? finding.severity;
    if (silencers.length > 0 || severity === "off" || settings.excludes(finding.at.path)) continue;
    findings.push({ ...finding, severity, ...(finding.at.path !== path && { source: path }) });
  }
  return {
    findings,
    used,
    settings: settingsFor(workspace, path),
    isChecked: raw.isChecked,
    isPartial: !raw.isChecked || raw.findings.some(isSyntax),
  };
});

function rawFindings(
  workspace: Workspace,
  path: string,
): { findings: readonly Finding[]; isChecked: boolean } | undefined {
  const frontEnd = frontEndOf(path);
  if (!frontEnd || !workspace.content(path)) return undefined;
  const unreadable = whyUnreadable(workspace, path);
  if (!unreadable) {
    const findings = frontEnd.check(workspace, path);
    return findings && { findings, isChecked: !frontEnd.skips?.(workspace, path) };
  }
  if (!frontEnd.owns(workspace, path)) return undefined;
  const { reason: message, encrypted } = unreadable;
  const problem = { at: { path, start: 0, end: 0 }, message, severity: encrypted ? ("info" as const) : undefined };
  return { findings: [findingOf(frontEnd.syntaxRule, problem)], isChecked: !encrypted };
}

const NAMED_AS_ENCRYPTED = /(^|[._-])(gpg|pgp|enc|encrypted)[._-]/;

/** A file that git or a script keeps encrypted is binary in a locked checkout, and plain text in any other. */
function whyUnreadable(workspace: Workspace, path: string): Unreadable | undefined {
  const content = workspace.content(path);
  if (content instanceof SourceFile) return undefined;
  if (content !== NOT_UTF8) return content;
  const filter = filterOf(workspace, path);
  if (!filter && !NAMED_AS_ENCRYPTED.test(basename(path))) return content;
  const cause = filter
    ? `is still as git's filter "${filter}" stores it`
    : "is not text, and its name says that it is encrypted";
  return { reason: `This file ${cause}, so it was not checked.`, encrypted: true };
}

export function settingsFindings(workspace: Workspace, { path = "", problems, rules, gates }: Settings): Finding[] {
  const ids = allRules.map((rule) => rule.id);
  const unknown = [...rules].filter(([id]) => !ids.includes(id));
  const misspelt = unknown.map(([id, { at }]) => ({ at, message: `There is no rule "${id}".${didYouMean(id, ids)}` }));
  const inGates = loadGates(workspace, gates).problems.map((problem) =>
    workspace.content(problem.at.path)
      ? problem
      : {
          at: { path, start: 0, end: 0 },
          message: `The gates file "${relativePath(parentOf(path) ?? "/", problem.at.path)}" does not exist.`,
        },
  );
  return [...problems, ...misspelt, ...inGates].map((problem) => findingOf(invalidSettings, problem));
}

function unusedIn(workspace: Workspace, path: string, used: ReadonlySet<Suppression>): Finding[] {
  const { rules } = settingsFor(workspace, path);
  const level = rules.get(unusedSuppression.id)?.level ?? "off";
  if (level === "off" && !workspace.options.reportUnusedSuppressions) return [];
  if (reportOf(workspace, path)?.isPartial) return [];
  const ids = allRules.map(({ id }) => id);
  return suppressionsOf(workspace, path)
    .filter((suppression) => !used.has(suppression))
    .map(({ rule, at }) => {
      const message = ids.includes(rule)
        ? `This comment silences no finding of ${rule}. Remove it.`
        : `There is no rule "${rule}".${didYouMean(rule, ids)}`;
      return findingOf(unusedSuppression, { at, message, severity: level === "off" ? undefined : level });
    });
}

/** Several runs can show one fault. The most severe account of it is kept. */
export function distinct(findings: readonly Finding[]): Finding[] {
  const kept = new Map<string, Finding>();
  for (const finding of findings) {
    const key = `${finding.at.path}\0${finding.at.start}\0${finding.rule}`;
    const other = kept.get(key);
    if (!other || !atLeast(other.severity, finding.severity)) kept.set(key, finding);
  }
  const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return [...kept.values()].sort(
    (a, b) => byText(a.at.path, b.at.path) || a.at.start - b.at.start || byText(a.rule, b.rule),
  );
}
