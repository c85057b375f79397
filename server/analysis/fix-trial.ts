import { append } from "../base/collections.ts";
import type { Edit } from "../base/text/span.ts";
import { Overlay } from "../base/workspace/overlay.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import { type Finding, type Fix, isSyntax } from "../model/finding.ts";
import { frontEndOf } from "./rules/front-ends.ts";

/**
 * Tries a fix on a copy of each file that it edits. A fix is written from one rendering, and Jinja that cuts across
 * the YAML can make nonsense of it in another. The trial renders again, so it waits until the edits are asked for.
 */
export function passesTrial(workspace: Workspace, edits: readonly Edit[]): boolean {
  const byPath = new Map<string, Edit[]>();
  for (const edit of edits) append(byPath, edit.at.path, edit);
  return [...byPath].every(([path, own]) => keepsForm(workspace, path, JSON.stringify(own)));
}

/** The editor asks again whenever the cursor moves. */
const keepsForm = query((workspace, path, edits: string): boolean => {
  const frontEnd = frontEndOf(path);
  const text = workspace.file(path)?.edited(JSON.parse(edits));
  if (!frontEnd || text === undefined) return true;
  const after = damageIn(frontEnd.checkForm(new Overlay(workspace, [[path, text]]).workspace, path));
  return after === 0 || after <= damageIn(frontEnd.checkForm(workspace, path));
});

/** A finding's fixes, less those that fail their trial. */
export function triedFixes(workspace: Workspace, { fixes }: Finding): Fix[] {
  return fixes.filter(({ edits }) => passesTrial(workspace, edits));
}

/** Mending one fault can bring another to light, so faults are graded and not counted. */
function damageIn(findings: readonly Finding[]): number {
  const faults = findings.filter(({ severity }) => severity !== "info");
  return faults.some(isSyntax) ? 2 : Math.min(faults.length, 1);
}
