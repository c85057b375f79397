import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Finding } from "../../model/finding.ts";
import type { RuleInfo } from "../../model/rule.ts";
import type { Run, SlsDocument, State } from "../compile/model.ts";
import { type Step, StepCache } from "../effects/step.ts";
import { documentsOf } from "../tree/documents.ts";
import { isolatedRunsOf, runsReaching, unkeptRunsOf } from "../tree/runs.ts";
import { detachInsideUnit } from "./interruptions/detach-inside-unit.ts";
import { installerNotDetached } from "./interruptions/installer-not-detached.ts";
import { masterRestartInRun } from "./interruptions/master-restart-in-run.ts";
import { orderLastOverridden } from "./interruptions/order-last-overridden.ts";
import { rebootInRun } from "./interruptions/reboot-in-run.ts";
import { restartInRun } from "./interruptions/restart-in-run.ts";
import { restartNotDetached } from "./interruptions/restart-not-detached.ts";
import { restartNotLast } from "./interruptions/restart-not-last.ts";
import { stopInRun } from "./interruptions/stop-in-run.ts";
import { systemUpgrade } from "./interruptions/system-upgrade.ts";
import { unguardedRestart } from "./interruptions/unguarded-restart.ts";
import { upgradeInRun } from "./interruptions/upgrade-in-run.ts";
import { bySource, judgeSteps, sourceKey } from "./judge-steps.ts";
import { atUnavailable } from "./maintenance/at-unavailable.ts";
import { blockedVersion } from "./maintenance/blocked-version.ts";
import { identityLost } from "./maintenance/identity-lost.ts";
import { minionIdChange } from "./maintenance/minion-id-change.ts";
import { restartGuardLeft } from "./maintenance/restart-guard-left.ts";
import { retiredSource } from "./maintenance/retired-source.ts";
import { taskWithoutAccount } from "./maintenance/task-without-account.ts";
import { unpinnedCommon } from "./maintenance/unpinned-common.ts";
import { unverifiedInstaller } from "./maintenance/unverified-installer.ts";
import { minionsBeforeMaster } from "./orchestration/minions-before-master.ts";
import { noWaitAfterRestart } from "./orchestration/no-wait-after-restart.ts";
import { silentMinionsPass } from "./orchestration/silent-minions-pass.ts";
import { unbatchedUpgrade } from "./orchestration/unbatched-upgrade.ts";
import { upgradeNotVerified } from "./orchestration/upgrade-not-verified.ts";
import { waitCanMissEvent } from "./orchestration/wait-can-miss-event.ts";
import { waitWithoutTimeout } from "./orchestration/wait-without-timeout.ts";
import type { StepRule } from "./support/step-rule.ts";
import { mayMatter } from "./suspects.ts";

/** One cause gives one finding: a state gets the first of these that fits, and its fix cures the others too. */
const CUT_OFFS = [
  stopInRun,
  upgradeInRun,
  installerNotDetached,
  restartInRun,
  restartNotDetached,
  detachInsideUnit,
  restartNotLast,
  orderLastOverridden,
];
/** These, like the cut-offs, need the minion daemon to be the run's parent. */
const INSIDE_AGENT = [unguardedRestart, rebootInRun, masterRestartInRun, systemUpgrade, identityLost, minionIdChange];
const RECIPES = [unpinnedCommon, blockedVersion, restartGuardLeft, taskWithoutAccount, atUnavailable];
/** These need no other state, so they are judged without looking for the runs that reach a file. */
const DOWNLOADS = [retiredSource, unverifiedInstaller];
const ORCHESTRATION = [
  waitWithoutTimeout,
  waitCanMissEvent,
  noWaitAfterRestart,
  upgradeNotVerified,
  silentMinionsPass,
  minionsBeforeMaster,
  unbatchedUpgrade,
];

export const runRules: readonly RuleInfo[] = [...CUT_OFFS, ...INSIDE_AGENT, ...RECIPES, ...DOWNLOADS, ...ORCHESTRATION];

/** Judges the states of a file by what they do, in every run that reaches it. */
export function checkRuns(workspace: Workspace, path: string): Finding[] {
  const documents = documentsOf(workspace, path);
  if (!documents.some(({ role }) => role === "state" || role === "orchestration")) return [];
  const stepCache = new StepCache(workspace);
  const stepsIn = (runs: readonly Run[], isWanted: (state: State) => boolean): Step[] =>
    runs.flatMap((run) => run.states.filter(isWanted).map((state) => stepCache.step(state, run)));
  const isOwn = ({ declaration }: State): boolean => declaration.document.path === path;
  const alone = stepsIn((documents.some(borrows) ? unkeptRunsOf : isolatedRunsOf)(workspace, path), isOwn);
  const downloads = alone.filter((step) => DOWNLOADS.some((rule) => rule.judge(step, [])));
  const findings = judgeAll(sameSource(alone, downloads), (steps, everywhere) =>
    applyEach(DOWNLOADS, steps, everywhere),
  );
  const isOrchestration = documents[0]?.role === "orchestration";
  const drafts = documents.some(borrows) ? [...alone, ...stepsIn(isolatedRunsOf(workspace, path), isOwn)] : alone;
  const suspects = sameSource(drafts, isOrchestration ? drafts : drafts.filter(mayMatter));
  if (suspects.length === 0) return findings;
  const written = new Set(suspects.map(({ state }) => state.declaration.idEntry));
  const textOfSuspects = ({ declarations, extensions, rendering }: SlsDocument): string | undefined =>
    [...declarations, ...extensions]
      .flatMap(({ idEntry }) =>
        written.has(idEntry) ? rendering.text.slice(idEntry.key.start, idEntry.value.end) : [],
      )
      .join("\n") || undefined;
  const steps = stepsIn(runsReaching(workspace, path, textOfSuspects), (state) =>
    written.has(state.declaration.idEntry),
  );
  const judged = judgeAll(steps, (group, everywhere) => {
    const inside = group.filter(
      ({ settings, run }) => !settings.runsOutsideAgent(path) && !settings.runsOutsideAgent(run.entry),
    );
    const onMinion = inside.filter((step) => !step.runsOnMaster);
    return [
      ...applyFirst(CUT_OFFS, onMinion, everywhere),
      ...applyEach(INSIDE_AGENT, inside, everywhere),
      ...applyEach(RECIPES, group, everywhere),
      ...applyEach(isOrchestration ? ORCHESTRATION : [], group, everywhere),
    ];
  });
  return [...findings, ...judged];
}

/** `extend` and `use` take from included files what no draft has. */
function borrows({ extensions, declarations }: SlsDocument): boolean {
  return extensions.length > 0 || declarations.some((each) => each.arguments.some(({ name }) => name === "use"));
}

/** The steps that stem from the same written states as `chosen`. */
function sameSource(steps: readonly Step[], chosen: readonly Step[]): Step[] {
  const keys = new Set(chosen.map(sourceKey));
  return keys.size === 0 ? [] : steps.filter((step) => keys.has(sourceKey(step)));
}

type Judge = (steps: readonly Step[], everywhere: readonly Step[]) => Finding[];

/** Calls `judge` once for each place that a finding could point at. */
function judgeAll(steps: readonly Step[], judge: Judge): Finding[] {
  return bySource(steps, sourceKey).flatMap((sameId) =>
    bySource(sameId, (step) => step.at.start).flatMap((group) =>
      judge(
        group,
        sameId.filter(({ state }) => state.module === group[0]?.state.module),
      ),
    ),
  );
}

function applyEach(rules: readonly StepRule[], ...subject: Parameters<Judge>): Finding[] {
  return rules.flatMap((rule) => judgeSteps(rule, ...subject) ?? []);
}

function applyFirst(rules: readonly StepRule[], ...subject: Parameters<Judge>): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) {
    const finding = judgeSteps(rule, ...subject);
    if (!finding) continue;
    findings.push(finding);
    // An installer in the background gets only a note, which says nothing of its place in the run.
    if (rule !== installerNotDetached || finding.severity !== "info") break;
  }
  return findings;
}
