import { createHash } from "node:crypto";
import { frontEndOf } from "../../server/analysis/rules/front-ends.ts";
import { contains } from "../../server/base/text/span.ts";
import type { Workspace } from "../../server/base/workspace/workspace.ts";
import type { Finding } from "../../server/model/finding.ts";
import { shownPath } from "./session.ts";

/**
 * Tells a finding from others of its rule and file, wherever its line moves to: a hash of that line and of the first
 * line of its state, without their spacing. Baselines store it, so it must not change.
 */
export function fingerprintOf(workspace: Workspace, { at }: Finding): string {
  const file = workspace.file(at.path);
  const scope = frontEndOf(at.path)
    ?.scopes(workspace, at.path)
    .findLast((each) => contains(each, at.start));
  const lineAt = (offset: number): string => file?.line(file.position(offset).line).replace(/\s+/g, "") ?? "";
  return hash([lineAt(scope?.start ?? at.start), lineAt(at.start)]);
}

/** A fingerprint for each finding that no other in the report has. */
export function uniqueFingerprints(workspace: Workspace, findings: readonly Finding[]): string[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const key = hash([finding.rule, shownPath(finding.at.path), fingerprintOf(workspace, finding)]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key}:${seen.get(key)}`;
  });
}

function hash(parts: readonly string[]): string {
  return createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 16);
}
