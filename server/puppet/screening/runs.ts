// Picks the catalogs in which a manifest is checked. A large site has hundreds of roles, each with more branches than can
// be compiled in full, and nearly none of that code concerns a rule. clues.ts finds the code that does, entry.ts screens
// it, and this file picks the nodes and classes to start from. The option `exhaustive` compiles everything instead.

import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { keyOf, type Unit, unitsAt } from "../project/outline.ts";
import { Project } from "../project/project.ts";
import type { RunRule } from "../run/rule.ts";
import { isEntry, leadsToConcern } from "./clues.ts";
import { EntryCheck, type Report } from "./entry.ts";

type Rules = readonly RunRule[];

const reportAt = query((workspace, path, index: number, rules: Rules): Report | undefined => {
  const entry = unitsAt(workspace, path).find((unit) => unit.index === index);
  return entry && new EntryCheck(new Project(workspace, path), entry, rules).check();
});

/**
 * Whether a unit is, or plainly includes, an entry that is not quiet by itself. One that is quiet by itself is so in
 * every role that only includes it, and this is how those roles share the work on their base.
 */
const isWorthChecking = query((workspace, path, index: number, rules: Rules): boolean => {
  const project = new Project(workspace, path);
  const unit = unitsAt(workspace, path).find((it) => it.index === index);
  if (!unit || isEntry(project, rules, unit)) return unit !== undefined;
  const included = new Set(leadsToConcern(project, rules, unit) ? [unit] : []);
  for (const each of included) {
    if (isEntry(project, rules, each)) {
      if (!reportAt(workspace, each.path, each.index, rules)?.isQuiet) return true;
      continue;
    }
    for (const name of each.mentions) {
      const inner = project.find("class", name);
      if (inner && leadsToConcern(project, rules, inner)) included.add(inner);
    }
  }
  return false;
});

/**
 * The reports on every run that reaches a manifest. A class that the tree declares is judged only as it is declared
 * there; any other is judged alone, with its defaults. Each run is judged once for all its files.
 */
export function reportsOn(workspace: Workspace, path: string, rules: Rules): Report[] {
  const project = new Project(workspace, path);
  const reports: Report[] = [];
  // A run that was cut short may declare a unit, with other values than its defaults.
  const isCovered = (unit: Unit, key: string): boolean =>
    reports.some(({ reached, isCut }) => reached.has(key) || (isCut && project.usersOf(unit).length > 0));
  for (const unit of project.unitsLeadingHere()) {
    if (!workspace.options.exhaustive && !isWorthChecking(workspace, unit.path, unit.index, rules)) continue;
    const report = isCovered(unit, keyOf(unit)) ? undefined : reportAt(workspace, unit.path, unit.index, rules);
    if (report) reports.push(report);
  }
  return reports;
}
