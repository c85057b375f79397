// The one test of a fix, for the editor, the reports, `belay fix`, the tests and the fuzzer. A fix's edits are laid over
// the workspace. Its finding must then be gone, no warning or error may be new, and its runs may differ only as it meant.

import { Shifts } from "../base/text/shifts.ts";
import { basename } from "../base/workspace/paths.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { settingsFor } from "../config/settings/settings.ts";
import { type Finding, isSyntax } from "../model/finding.ts";
import { type Fix, filesOf, isFix, type Objection, textsAfter } from "../model/fix.ts";
import { checkFile, distinct } from "./analyzer.ts";
import { newFindings } from "./new-findings.ts";
import { frontEndOf } from "./rules/front-ends.ts";
import { allRules } from "./rules/index.ts";
import { disjointSets, ownersAmong, plansOf, type Trial } from "./trials.ts";

/** Up to this many fixes are tried one by one. More are tried together, since each trial checks their files again. */
export const MOST_TRIED_ALONE = 24;
/** How many faults may hide behind each other. */
const MOST_HIDDEN = 3;
const NO_RECIPE = "None of this rule's fixes fits the way that this is written.";
const ONLY_A_GUESS = "It would have to guess at what you meant, so only the editor may offer one.";

/** What a user is given for a finding. */
export interface Offer {
  /** Those that passed, the preferred one first. */
  readonly fixes: readonly Fix[];
  /** Why there is none, if the rule has fixes. */
  readonly reason?: string;
}

/** The offer for each finding. With `"preferred"`, its fixes are tried only until one passes, and no guess is. */
export function offersFor(
  workspace: Workspace,
  findings: readonly Finding[],
  wanted: "all" | "preferred" = "all",
  depth = 0,
): Map<Finding, Offer> {
  const results = new Map(
    findings.map((finding) => [
      finding,
      { plans: plansOf(workspace, finding), fixes: [] as Fix[], reasons: [] as string[] },
    ]),
  );
  for (let rank = 0; [...results.values()].some(({ plans }) => rank < plans.length); rank++) {
    const trials: Trial[] = [];
    for (const [finding, { plans, fixes, reasons }] of results) {
      const plan = plans[rank];
      if (!plan || (wanted === "preferred" && fixes.length > 0)) continue;
      if (!isFix(plan)) reasons.push(plan.reason);
      else if (wanted === "preferred" && plan.isGuess) reasons.push(ONLY_A_GUESS);
      else trials.push({ finding, fix: plan });
    }
    // Findings with one cause may share one fix, which is tried once.
    const unique = [...new Map(trials.map((trial) => [trial.fix, trial])).values()];
    const sets = setsOf(workspace, unique);
    const refused = new Map(sets.flatMap((set) => sift(workspace, set, depth)).map(([{ fix }, why]) => [fix, why]));
    for (const trial of trials) {
      const reason = refused.get(trial.fix);
      if (reason) results.get(trial.finding)?.reasons.push(reason);
      else results.get(trial.finding)?.fixes.push(trial.fix);
    }
  }
  const fixable = new Map(allRules.filter((rule) => rule.fixable).map(({ id, noFix }) => [id, noFix ?? NO_RECIPE]));
  return new Map(
    [...results].map(([finding, { fixes, reasons }]) => [
      finding,
      fixes.length > 0 || !fixable.has(finding.rule)
        ? { fixes }
        : { fixes, reason: reasons[0] ?? fixable.get(finding.rule) },
    ]),
  );
}

/** Mended typos have little to do with each other, so they are tried together however few they are. */
function setsOf(workspace: Workspace, trials: readonly Trial[]): Trial[][] {
  const mending = trials.filter(({ fix }) => fix.mends);
  const others = trials.filter(({ fix }) => !fix.mends);
  // Comparing runs for some fixes would find fault with those that make no claim about runs.
  const [compared, uncompared] = [true, false].map((has) => mending.filter(({ fix }) => Boolean(fix.intent) === has));
  return [
    ...[compared, uncompared].flatMap((part = []) => disjointSets(workspace, part)),
    ...(others.length > MOST_TRIED_ALONE ? disjointSets(workspace, others) : others.map((trial) => [trial])),
  ];
}

/** The trials that fail, each with its reason. */
function sift(workspace: Workspace, trials: readonly Trial[], depth: number): [Trial, string][] {
  const culprits = trials.length > 0 && verify(workspace, trials, depth);
  if (!culprits) return [];
  const rest = trials.filter((trial) => !culprits.has(trial));
  const half = Math.ceil(rest.length / 2);
  const parts = culprits.size > 0 ? [rest] : [rest.slice(0, half), rest.slice(half)];
  return [...culprits, ...parts.flatMap((part) => sift(workspace, part, depth))];
}

/**
 * Tries fixes together, and gives `undefined` if they pass. Otherwise it gives the culprits with their reasons, or none
 * where it can't tell which of them is at fault.
 */
export function verify(workspace: Workspace, trials: readonly Trial[], depth = 0): Map<Trial, string> | undefined {
  const ownerOf = ownersAmong(workspace, trials);
  const objections = objectionsTo(workspace, trials, ownerOf, depth);
  if (objections.length === 0) return undefined;
  const culprits = new Map<Trial, string>();
  // A few are cheap to tell apart by trying, and two that only clash with each other are then both cleared.
  if (trials.length > 1 && trials.length <= MOST_TRIED_ALONE) return culprits;
  for (const { at, reason } of objections) {
    const owner = ownerOf(at);
    if (owner && !culprits.has(owner)) culprits.set(owner, reason);
  }
  return culprits;
}

/** The most telling one comes first. */
function objectionsTo(
  workspace: Workspace,
  trials: readonly Trial[],
  ownerOf: ReturnType<typeof ownersAmong>,
  depth: number,
): Objection[] {
  const fixes = trials.map(({ fix }) => fix);
  const edits = fixes.flatMap((fix) => fix.edits);
  const excluded = edits.find(({ at }) => settingsFor(workspace, at.path).excludes(at.path))?.at;
  if (excluded) return [{ at: excluded, reason: `The fix would edit ${basename(excluded.path)}, which is excluded.` }];

  const own = [
    ...workspace.namesOf(trials.flatMap(({ finding, fix }) => [finding.source ?? finding.at.path, ...filesOf(fix)])),
  ];
  // A mended typo gives other files only what its author meant them to have, and a large tree has many to check.
  const reaching = fixes.every(({ mends }) => mends) ? [] : own;
  const paths = new Set([
    ...own,
    ...reaching.flatMap((path) => frontEndOf(path)?.neighboursOf?.(workspace, path) ?? []),
  ]);
  const findings = (): Finding[] => distinct([...paths].flatMap((path) => checkFile(workspace, path) ?? []));
  const placeOf = ({ rule, at }: Finding): string => `${rule} ${at.start} ${at.path}`;
  const cured = new Set(trials.map(({ finding }) => placeOf(finding)));
  const others = findings().filter((finding) => !cured.has(placeOf(finding)));
  const watches = [...new Set(own.map(frontEndOf))].flatMap((each) => each?.watchRuns?.(workspace, fixes) ?? []);
  const shifts = new Shifts(edits);

  return workspace.supposing(textsAfter(workspace, fixes), () => {
    const fresh = newFindings(others, findings(), shifts).flatMap((finding) => {
      const at = shifts.before(finding.at);
      const trial = ownerOf(at);
      const stays = trial !== undefined && isSameFault(trial, finding);
      if (finding.rule.startsWith("belay/") || (finding.severity === "info" && !stays)) return [];
      const reason = stays ? "The finding would remain after the fix." : brought(finding);
      const isLocal = finding.related.every((other) => ownerOf(shifts.before(other.at)) === trial);
      return { finding, reason, at: isLocal ? at : undefined, wasHidden: !stays && trial?.fix.mends };
    });
    const broken = fresh.filter(({ finding }) => isSyntax(finding));
    if (broken.length > 0) return broken;
    // What a mended state turns out to do is no fault of the fix, as long as that can be fixed in turn.
    const hidden = fresh.flatMap(({ finding, wasHidden }) => (wasHidden && depth < MOST_HIDDEN ? finding : []));
    const followUps = offersFor(workspace, hidden, "preferred", depth + 1);
    const lasting = fresh.filter(({ finding }) => !followUps.get(finding)?.fixes.length);
    return [...watches.flatMap((differences) => differences()), ...lasting];
  });
}

/** Under one rule, a mended state can show another fault. */
function isSameFault({ finding, fix }: Trial, other: Finding): boolean {
  const isAlike = other.rule === finding.rule && other.at.path === finding.at.path;
  const isMilder = other.severity === "info" && finding.severity !== "info";
  return isAlike && !isMilder && (!fix.mends || other.message === finding.message);
}

function brought(finding: Finding): string {
  if (isSyntax(finding)) return `${basename(finding.at.path)} would no longer load after the fix.`;
  return `The fix would bring a new ${finding.severity}, ${finding.rule}: ${finding.message.replace(/(?<=\.) [A-Z].*/s, "")}`;
}
