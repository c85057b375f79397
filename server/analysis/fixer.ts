import type { Edit } from "../base/text/span.ts";
import { Overlay } from "../base/workspace/overlay.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { settingsFor } from "../config/settings/settings.ts";
import { type Finding, isSyntax } from "../model/finding.ts";
import { check, type Report } from "./analyzer.ts";
import { passesTrial } from "./fix-trial.ts";

/** Fixes settle long before this; it only bounds two that undo each other. */
const PASSES_PER_FINDING = 10;

export interface Fixed {
  /** The new text of each changed file, as it is to be saved. */
  readonly texts: ReadonlyMap<string, string>;
  readonly applied: readonly Finding[];
  /** What is still found, in `workspace`, which holds the new texts. */
  readonly remaining: readonly Finding[];
  readonly workspace: Workspace;
  /** What was found before any fix. */
  readonly report: Report;
}

/** Applies each finding's preferred fix, until nothing changes, and writes nothing. With `only`, no other file is edited. */
export function fix(base: Workspace, paths: readonly string[], only?: string): Fixed {
  const overlay = new Overlay(base);
  const { workspace } = overlay;
  const applied: Finding[] = [];
  const refused = new Set<string>();
  const report = check(workspace, paths);
  let remaining = report.findings;
  let oneByOne = false;
  const passes = PASSES_PER_FINDING * remaining.length;
  for (let pass = 0; pass < passes; pass++) {
    const candidates = remaining.filter(
      (finding) => isFixable(workspace, finding, only) && !refused.has(identity(finding)),
    );
    const batch = independent(overlay, candidates).slice(0, oneByOne ? 1 : undefined);
    if (batch.length === 0) break;
    const unsound = batch.filter(({ fixes: [first] }) => first && !passesTrial(workspace, first));
    for (const finding of unsound) refused.add(identity(finding));
    if (unsound.length > 0) continue;
    const edits = batch.flatMap(editsOf);
    const undos = applyEdits(overlay, edits);
    const after = check(workspace, paths).findings;
    if (isProgress(remaining, after) && !harmsLinks(overlay, edits, remaining, after)) {
      applied.push(...batch);
      remaining = after;
      continue;
    }
    // A fix that breaks a file or cures nothing is taken back, and its finding stays.
    for (const undo of undos) undo();
    if (batch.length === 1) for (const finding of batch) refused.add(identity(finding));
    oneByOne = batch.length > 1;
  }
  return { texts: overlay.texts, applied, remaining, workspace, report };
}

function editsOf(finding: Finding): readonly Edit[] {
  return finding.fixes[0]?.edits ?? [];
}

function isFixable(workspace: Workspace, finding: Finding, only: string | undefined): boolean {
  const edits = editsOf(finding);
  const mayEdit = (path: string): boolean => path === (only ?? path) && !settingsFor(workspace, path).excludes(path);
  return edits.length > 0 && edits.every(({ at }) => mayEdit(at.path));
}

function identity({ rule, at, message }: Finding): string {
  return `${at.path}\0${rule}\0${message}`;
}

/** At most one fix for each file in a pass, since one fix can change what the next should do. */
function independent(overlay: Overlay, findings: readonly Finding[]): Finding[] {
  const taken = new Set<string>();
  return findings.filter((finding) => {
    const paths = [finding, ...finding.related, ...editsOf(finding)].map(({ at }) => overlay.realPathOf(at.path));
    if (paths.some((path) => taken.has(path))) return false;
    for (const path of paths) taken.add(path);
    return true;
  });
}

/** Gives the ways to take them back. */
function applyEdits(overlay: Overlay, edits: readonly Edit[]): (() => void)[] {
  return [...new Set(edits.map(({ at }) => at.path))].flatMap((path) => {
    const text = overlay.workspace.file(path)?.edited(edits.filter(({ at }) => at.path === path));
    return text === undefined ? [] : overlay.change(path, text);
  });
}

/** A link can put a file into a second tree, where what mends it in the first is wrong. */
function harmsLinks(
  overlay: Overlay,
  edits: readonly Edit[],
  before: readonly Finding[],
  after: readonly Finding[],
): boolean {
  const growth = (path: string): number =>
    after.filter(({ at }) => at.path === path).length - before.filter(({ at }) => at.path === path).length;
  return edits.some(({ at: { path } }) =>
    [...overlay.namesOf(path)].some((name) => growth(name) > Math.max(0, growth(path))),
  );
}

function isProgress(before: readonly Finding[], after: readonly Finding[]): boolean {
  const broken = (findings: readonly Finding[]): Set<string> =>
    new Set(findings.filter(isSyntax).map(({ at }) => at.path));
  const brokenBefore = broken(before);
  if ([...broken(after)].some((path) => !brokenBefore.has(path))) return false;
  return before.map(identity).sort().join() !== after.map(identity).sort().join();
}
