import { overlaid } from "../base/workspace/overlay.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { atLeast, type Finding, type Severity } from "../model/finding.ts";
import { filesOf, isFix, textsAfter } from "../model/fix.ts";
import { check, type Report } from "./analyzer.ts";
import { Batches } from "./fix-batches.ts";
import { extentOf, plansOf, type Trial } from "./trials.ts";
import { MOST_TRIED_ALONE, verify } from "./verify.ts";

/** Fixes settle long before this; it only bounds two that undo each other. */
const PASSES_PER_FINDING = 20;

export interface Fixed {
  /** The new text of each changed or new file, as it is to be saved. */
  readonly texts: ReadonlyMap<string, string>;
  readonly applied: readonly Trial[];
  /** What is still found, in `workspace`, which holds the new texts. */
  readonly remaining: readonly Finding[];
  readonly workspace: Workspace;
  /** What was found before any fix. */
  readonly report: Report;
}

/** Which fixes may be applied. */
export type Policy = (trial: Trial) => boolean;

/** Nobody reads these one by one, so no guess is among them. The fix of a note goes in only if notes fail the check. */
export function inBulk(failOn: Severity = "warning"): Policy {
  return ({ finding, fix }) => !fix.isGuess && (failOn === "info" || atLeast(finding.severity, "warning"));
}

/** Narrows a policy to the fixes that change no other file. */
export function within(path: string, policy: Policy): Policy {
  return (trial) => policy(trial) && filesOf(trial.fix).every((each) => each === path);
}

/** Applies each finding's first fix that passes, until nothing changes, and writes nothing. */
export function fix(base: Workspace, paths: readonly string[], policy = inBulk()): Fixed {
  const workspace = overlaid(base);
  const report = check(workspace, paths);
  const batches = new Batches(workspace);
  const applied: Trial[] = [];
  const refusals = new Refusals(workspace);
  let remaining = report.findings;
  let most = Number.POSITIVE_INFINITY;
  for (let pass = 0; pass < PASSES_PER_FINDING * report.findings.length; pass++) {
    const open = remaining.flatMap(
      (finding) =>
        plansOf(workspace, finding)
          .filter(isFix)
          .map((fix) => ({ finding, fix }))
          .find((trial) => policy(trial) && !refusals.has(trial)) ?? [],
    );
    if (open.length === 0 && refusals.reconsider(applied.length)) continue;
    if (open.length === 0) break;
    const batch = batches.next(open, open.length > MOST_TRIED_ALONE ? most : 1);
    const culprits = verify(workspace, batch.trials);
    if (culprits) {
      // Where no culprit is known, halving the batch finds it.
      for (const trial of culprits.keys()) refusals.add(trial, applied.length);
      most = culprits.size > 0 ? Number.POSITIVE_INFINITY : Math.ceil(batch.trials.length / 2);
      continue;
    }
    const learnFrom = batch.watch(remaining);
    workspace.lay(
      textsAfter(
        workspace,
        batch.trials.map((trial) => trial.fix),
      ),
    );
    const after = check(workspace, paths).findings;
    learnFrom(after);
    for (const trial of batch.trials) applied.push(trial);
    remaining = after;
    most *= 2;
  }
  const texts = new Map([...workspace.laid].filter(([path, text]) => text !== base.file(path)?.saved));
  return { texts, applied, remaining, workspace, report };
}

/** The fixes that have failed. They are known by their states' text, since other fixes move them. */
class Refusals {
  /** With how many fixes had been applied by then. */
  private readonly known = new Map<string, number>();

  constructor(private readonly workspace: Workspace) {}

  add(trial: Trial, applied: number): void {
    this.known.set(this.keyOf(trial), applied);
  }

  has(trial: Trial): boolean {
    return this.known.size > 0 && this.known.has(this.keyOf(trial));
  }

  /** Forgets those that a later fix may have cleared the way for, and says whether there were any. */
  reconsider(applied: number): boolean {
    const outdated = [...this.known].filter(([, then]) => then < applied);
    for (const [key] of outdated) this.known.delete(key);
    return outdated.length > 0;
  }

  private keyOf(trial: Trial): string {
    const { finding, fix } = trial;
    const extent = extentOf(this.workspace, trial);
    const texts = extent.map(({ path, start, end }) => this.workspace.file(path)?.text.slice(start, end));
    // One state can have a like finding in each of its branches.
    const offset = finding.at.start - (extent[0]?.start ?? 0);
    return JSON.stringify([finding.at.path, offset, finding.rule, finding.message, fix.title, texts]);
  }
}
