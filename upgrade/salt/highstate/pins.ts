import type { Facts } from "../../host/protocol.ts";
import { pinChanges } from "../../preflight/pins.ts";
import type { Risk } from "./risk.ts";

/** The states that would write a moved pin back, and notes on those that have a condition. */
export function pinConflicts(survey: Facts, host: Facts): { conflicts: Risk[]; notes: string[] } {
  const conflicts: Risk[] = [];
  const notes: string[] = [];
  for (const file of new Set(pinChanges(host)?.map((change) => change.file))) {
    const rows = survey.rows("keeps").filter(([, name]) => name === file);
    const [run, , place, certainty] = rows.find((row) => row[3] === "surely") ?? rows[0] ?? [];
    if (certainty === "surely") {
      conflicts.push({
        key: `keeps ${file}`,
        harm: `Its ${run} would put the old pin back in ${file} (${place}), and apt would then downgrade Salt`,
        remedy: "have that state take the release from the grain saltversioninfo",
      });
    } else if (certainty) {
      notes.push(`Its ${run} puts the old pin back in ${file} if its conditions let it (${place}).`);
    }
  }
  return { conflicts, notes };
}
