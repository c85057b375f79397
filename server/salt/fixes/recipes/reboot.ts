import type { Plan } from "../../../model/fix.ts";
import type { State } from "../../compile/model.ts";
import { callsOf } from "../../effects/calls.ts";
import { isMinionUpgrade, type StateEffect } from "../../effects/effects.ts";
import { attempt } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { refuseIfTextIsShared } from "../edit/shared-text.ts";
import type { FixTarget } from "../edit/target.ts";
import { AFTER_JOB, AFTER_JOB_IN_POWERSHELL } from "./commands.ts";
import { deferCommand, deferToEnd, isForWindows, recastAsCommand } from "./defer.ts";
import { inPowerShell } from "./guards.ts";
import { fixesByPlatform, isFollowedWhenLast } from "./platforms.ts";
import { isReplaceable } from "./replaceable.ts";

const TITLE = "Reboot once the job has ended";

export function deferReboot(target: FixTarget, effect: StateEffect | undefined): (Plan | undefined)[] {
  const { step, everywhere } = target;
  if (!effect || step.document.role === "orchestration") return [];
  // The upgrade's own fix takes the whole command, reboot and all.
  if (step.effects.some((each) => isMinionUpgrade(each) && each.attachment === "inline")) return [];
  if (effect.attachment !== "inline" && effect.delay !== 0) return deferToEnd(target, effect);
  if (effect.command && !isForWindows(step, effect)) {
    return [
      attempt(step.workspace, TITLE, (patch) => {
        refuseIfTextIsShared(patch, target);
        deferCommand(patch, target, effect);
      }),
    ];
  }
  const windows = isFollowedWhenLast(everywhere)
    ? [...inPowerShell(step.state, `${AFTER_JOB_IN_POWERSHELL}; shutdown /r /t 5`), "- bg: True"]
    : ["- name: shutdown /r /t 60"];
  return fixesByPlatform(
    isForWindows(step, effect) ? { ...target, hosts: ["Windows"] } : target,
    TITLE,
    (patch, choose) => {
      refuseIfTextIsShared(patch, target);
      refuseUnless(isReplaceable(step) && step.effects.length === 1 && !waitsForPendingReboot(step.state));
      recastAsCommand(
        patch,
        target,
        choose({ unix: [`- name: ${AFTER_JOB}; shutdown -r now`, "- bg: True"], windows }),
      );
    },
  );
}

/** On Windows, Salt's function can first ask whether a reboot is due. Its state does so unless it is told not to. */
function waitsForPendingReboot(state: State): boolean {
  return callsOf(state).some(
    ({ args, kwargs }) => (kwargs.only_on_pending_reboot ?? args[3] ?? state.module === "system") !== false,
  );
}
