import type { Edit } from "../base/text/span.ts";
import { Overlay } from "../base/workspace/overlay.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { settingsFor } from "../config/settings/settings.ts";
import { type Finding, isSyntax } from "../model/finding.ts";
import { check, type Report } from "./analyzer.ts";
import { type Batch, Batches, editsOf } from "./fix-batches.ts";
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
  const fixable = (findings: readonly Finding[]): Finding[] =>
    findings.filter((finding) => isFixable(workspace, finding, only) && !refused.has(identity(finding)));
  const batches = new Batches(overlay);
  let most = Number.POSITIVE_INFINITY;
  for (let pass = 0; pass < PASSES_PER_FINDING * report.findings.length; pass++) {
    const batch = batches.next(fixable(remaining), most);
    if (batch.findings.length === 0) break;
    const unsound = batch.groups.filter((group) => !passesTrial(workspace, group.flatMap(editsOf)));
    const after = unsound.length === 0 ? attempt(overlay, paths, batch, remaining) : undefined;
    if (after) {
      batch.learnFrom(remaining, after);
      for (const finding of batch.findings) applied.push(finding);
      remaining = after;
      most *= 2;
      continue;
    }
    // A fix that fails alone is refused, and its finding stays. Among several, halving the batch finds it.
    const culprits = (unsound.length > 0 ? unsound : [batch.findings]).filter(({ length }) => length === 1).flat();
    for (const finding of culprits) refused.add(identity(finding));
    most = culprits.length > 0 ? Number.POSITIVE_INFINITY : Math.ceil(batch.findings.length / 2);
  }
  return { texts: overlay.texts, applied, remaining, workspace, report };
}

/** Applies a batch and gives what is found then. One that breaks a file or cures nothing is taken back. */
function attempt(
  overlay: Overlay,
  paths: readonly string[],
  batch: Batch,
  before: readonly Finding[],
): readonly Finding[] | undefined {
  const edits = batch.findings.flatMap(editsOf);
  const undos = applyEdits(overlay, edits);
  const after = check(overlay.workspace, paths).findings;
  if (isProgress(before, after) && !harmsLinks(overlay, edits, before, after) && !batch.clashed(before, after))
    return after;
  for (const undo of undos) undo();
  return undefined;
}

function isFixable(workspace: Workspace, finding: Finding, only: string | undefined): boolean {
  const edits = editsOf(finding);
  const mayEdit = (path: string): boolean => path === (only ?? path) && !settingsFor(workspace, path).excludes(path);
  return edits.length > 0 && edits.every(({ at }) => mayEdit(at.path));
}

function identity({ rule, at, message }: Finding): string {
  return `${at.path}\0${rule}\0${message}`;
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
  return [...new Set(edits.map(({ at }) => at.path))].some((path) =>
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
