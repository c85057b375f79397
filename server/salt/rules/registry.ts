// Every rule for Salt. A rule has a file of its own, in the folder for its kind, and a line here:
// interruptions/  a run takes down the minion, the master or the host under itself
// connection/     a run cuts the minion off from its master
// maintenance/    a way to install, upgrade or reconfigure Salt goes wrong
// orchestration/  an orchestration doesn't wait for its minions, or doesn't check them
// readiness/      a newer Salt lacks what a file uses, or runs it differently
// structure/      Salt would reject or misread a file
// What rules share is in support/.

import { brokenMinionConfig } from "./connection/broken-minion-config.ts";
import { firewallLockout } from "./connection/firewall-lockout.ts";
import { networkRestartInRun } from "./connection/network-restart-in-run.ts";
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
import { atUnavailable } from "./maintenance/at-unavailable.ts";
import { blockedVersion } from "./maintenance/blocked-version.ts";
import { identityLost } from "./maintenance/identity-lost.ts";
import { minionIdChange } from "./maintenance/minion-id-change.ts";
import { restartGuardLeft } from "./maintenance/restart-guard-left.ts";
import { retiredSource } from "./maintenance/retired-source.ts";
import { staleFormula } from "./maintenance/stale-formula.ts";
import { taskWithoutAccount } from "./maintenance/task-without-account.ts";
import { unpinnedCommon } from "./maintenance/unpinned-common.ts";
import { unverifiedInstaller } from "./maintenance/unverified-installer.ts";
import { versionAsNumber } from "./maintenance/version-as-number.ts";
import { versionAsText } from "./maintenance/version-as-text.ts";
import { minionsBeforeMaster } from "./orchestration/minions-before-master.ts";
import { noWaitAfterRestart } from "./orchestration/no-wait-after-restart.ts";
import { silentMinionsPass } from "./orchestration/silent-minions-pass.ts";
import { unbatchedUpgrade } from "./orchestration/unbatched-upgrade.ts";
import { upgradeNotVerified } from "./orchestration/upgrade-not-verified.ts";
import { waitCanMissEvent } from "./orchestration/wait-can-miss-event.ts";
import { waitWithoutTimeout } from "./orchestration/wait-without-timeout.ts";
import { changedOrder } from "./readiness/changed-order.ts";
import { removedArgument } from "./readiness/removed-argument.ts";
import { removedImport } from "./readiness/removed-import.ts";
import { removedModule } from "./readiness/removed-module.ts";
import { duplicateId } from "./structure/duplicate-id.ts";
import { invalidOrder } from "./structure/invalid-order.ts";
import { invalidState } from "./structure/invalid-state.ts";
import { invalidTarget } from "./structure/invalid-target.ts";
import { invalidValue } from "./structure/invalid-value.ts";
import { missingArgument } from "./structure/missing-argument.ts";
import { missingInclude } from "./structure/missing-include.ts";
import { missingRequisite } from "./structure/missing-requisite.ts";
import { missingSource } from "./structure/missing-source.ts";
import { repeatedArgument } from "./structure/repeated-argument.ts";
import { requisiteCycle } from "./structure/requisite-cycle.ts";
import { syntax } from "./structure/syntax.ts";
import { unknownArgument } from "./structure/unknown-argument.ts";
import { unknownFunction } from "./structure/unknown-function.ts";
import { unknownName } from "./structure/unknown-name.ts";
import type { FileRule } from "./support/file-rule.ts";
import type { ReadinessRule } from "./support/readiness/rule.ts";
import type { StepRule } from "./support/step-rule.ts";

/** One cause gives one finding: a state gets the first of these that fits, and its fix cures the others too. */
export const CUT_OFFS: readonly StepRule[] = [
  stopInRun,
  upgradeInRun,
  installerNotDetached,
  restartInRun,
  restartNotDetached,
  detachInsideUnit,
  restartNotLast,
  orderLastOverridden,
];

/** The tests hold these against real Salt. */
export const STRUCTURE_RULES: readonly FileRule[] = [
  syntax,
  invalidState,
  unknownFunction,
  unknownArgument,
  unknownName,
  missingInclude,
  missingRequisite,
  duplicateId,
  requisiteCycle,
  invalidOrder,
  repeatedArgument,
];

/** Salt starts the run, and then fails the state or matches no minion. */
export const VALUE_RULES: readonly FileRule[] = [missingSource, missingArgument, invalidValue, invalidTarget];

export const READINESS_RULES: readonly ReadinessRule[] = [removedModule, removedArgument, removedImport, changedOrder];

export const RULES: readonly (StepRule | FileRule | ReadinessRule)[] = [
  ...CUT_OFFS,
  unguardedRestart,
  rebootInRun,
  masterRestartInRun,
  systemUpgrade,
  networkRestartInRun,
  firewallLockout,
  brokenMinionConfig,
  identityLost,
  minionIdChange,
  unpinnedCommon,
  blockedVersion,
  restartGuardLeft,
  taskWithoutAccount,
  atUnavailable,
  retiredSource,
  unverifiedInstaller,
  staleFormula,
  waitWithoutTimeout,
  waitCanMissEvent,
  noWaitAfterRestart,
  upgradeNotVerified,
  silentMinionsPass,
  minionsBeforeMaster,
  unbatchedUpgrade,
  versionAsText,
  versionAsNumber,
  ...READINESS_RULES,
  ...STRUCTURE_RULES,
  ...VALUE_RULES,
];

// A rule may be of both kinds.
export const STEP_RULES: readonly StepRule[] = RULES.filter((rule) => "judge" in rule);
export const FILE_RULES: readonly FileRule[] = RULES.filter((rule) => "check" in rule);
