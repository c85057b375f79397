import { compareVersions, partsOf, releaseOf } from "../../../server/base/versions/version.ts";
import { groupBy } from "../../base/collections.ts";
import type { Facts } from "../../host/protocol.ts";
import type { Risk } from "./risk.ts";

/** Whether a release satisfies the `version` of a `pkg.installed`, such as `3008.4-0`, `3008.*` or `>=3006,<3008`. */
export function satisfies(release: string, wanted: string): boolean {
  return wanted.split(",").every((part) => {
    const [, operator = "", version = ""] = /^\s*([<>=!]*)\s*(?:\d+:)?([^\s+-]*)/.exec(part) ?? [];
    const [start = "", rest] = version.split("*");
    const order =
      rest === undefined
        ? compareVersions(release, version)
        : release.startsWith(start)
          ? 0
          : compareVersions(release, start.replace(/\.$/, ""));
    // A version that can't be read is no ground for a block.
    if (Number.isNaN(order)) return true;
    if (operator === "!=") return order !== 0;
    return order === 0 ? operator === "" || operator.includes("=") : operator.includes(order < 0 ? "<" : ">");
  });
}

/** Where a routine update would take the host after the upgrade, if anywhere. Only apt says which it would pick. */
function latestAfter(host: Facts, to: string): string | undefined {
  if (host.all("held").length > 0) return undefined;
  const newest = host.first("candidate") ?? host.all("offered").find((each) => partsOf(each)[0] === partsOf(to)[0]);
  return compareVersions(newest ?? "", to) > 0 ? releaseOf(newest ?? "") : undefined;
}

/** The states that would move Salt away from the target, and notes on those that come close. */
export function versionConflicts(survey: Facts, host: Facts, to: string): { conflicts: Risk[]; notes: string[] } {
  const conflicts: Risk[] = [];
  const notes: string[] = [];
  const release = releaseOf(to) ?? to;
  for (const [wanted = "", rows] of groupBy(survey.rows("wants"), ([, version]) => version)) {
    const [run, , place, certainty] = rows.find((row) => row[3] === "surely") ?? rows[0] ?? [];
    const other = wanted === "latest" ? latestAfter(host, to) : satisfies(release, wanted) ? undefined : wanted;
    if (other === undefined) {
      const isIdle = wanted === "latest" || satisfies(releaseOf(host.first("package") ?? "") ?? "", wanted);
      if (!isIdle)
        notes.push(
          `Its ${run} sets the version of Salt (${place}). If that asks for ${wanted} before the host's turn or after a rollback, it installs it with no guard.`,
        );
    } else if (certainty !== "surely") {
      notes.push(`Its ${run} moves Salt to ${other} if its conditions let it (${place}).`);
    } else {
      conflicts.push({
        key: `wants ${other}`,
        harm: `Its ${run} would move Salt to ${other} after the upgrade, with no guard (${place})`,
        remedy:
          wanted === "latest"
            ? `hold Salt's packages or pin them to ${release}`
            : `have that state name ${release} or no version`,
      });
    }
  }
  return { conflicts, notes };
}
