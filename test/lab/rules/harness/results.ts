import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LabResult } from "../../../../server/analysis/rules/page.ts";
import { PROJECT } from "../../host.ts";
import type { Scenario } from "./scenario.ts";

const RESULTS = join(PROJECT, "server/analysis/rules/lab-results.json");

const recorded = (): Record<string, LabResult[]> => JSON.parse(readFileSync(RESULTS, "utf8"));

export const rowOf = ({ rule, name, version }: Scenario, rows = recorded()) =>
  rows[rule]?.find((row) => row.scenario === name && row.version === version);

/** Replaces one scenario's row, or removes it if the scenario failed. Rows that no scenario stands behind go too. */
export function record(all: readonly Scenario[], scenario: Scenario, seen?: Pick<LabResult, "bad" | "fixed">) {
  const before = recorded();
  const after: Record<string, LabResult[]> = {};
  for (const each of all.toSorted((a, b) => a.rule.localeCompare(b.rule, "en"))) {
    const { rule, name, version } = each;
    const row = each === scenario ? seen && { scenario: name, version, ...seen } : rowOf(each, before);
    if (row) after[rule] = [...(after[rule] ?? []), row];
  }
  writeFileSync(RESULTS, `${JSON.stringify(after, null, 2)}\n`);
}
