import { getOrAdd } from "../base/collections.ts";
import { Overlay } from "../base/workspace/overlay.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { type Finding, type Fix, isSyntax } from "../model/finding.ts";
import { frontEndOf } from "./front-ends.ts";

const verdicts = new WeakMap<Fix, boolean>();

/**
 * Tries a fix on a copy of each file that it edits. A fix is written from one rendering, and Jinja that cuts across
 * the YAML can make nonsense of it in another. The trial renders again, so it waits until the edits are asked for.
 */
export function passesTrial(workspace: Workspace, fix: Fix): boolean {
  return getOrAdd(verdicts, fix, () =>
    [...new Set(fix.edits.map(({ at }) => at.path))].every((path) => {
      const frontEnd = frontEndOf(path);
      const text = workspace.file(path)?.edited(fix.edits.filter(({ at }) => at.path === path));
      if (!frontEnd || text === undefined) return true;
      const after = damageIn(frontEnd.checkForm(new Overlay(workspace, [[path, text]]).workspace, path));
      return after === 0 || after <= damageIn(frontEnd.checkForm(workspace, path));
    }),
  );
}

/** A finding's fixes, less those that fail their trial. */
export function triedFixes(workspace: Workspace, { fixes }: Finding): Fix[] {
  return fixes.filter((fix) => passesTrial(workspace, fix));
}

/** Mending one fault can bring another to light, so faults are graded and not counted. */
function damageIn(findings: readonly Finding[]): number {
  const faults = findings.filter(({ severity }) => severity !== "info");
  return faults.some(isSyntax) ? 2 : Math.min(faults.length, 1);
}
