import type { Plan } from "../../../model/fix.ts";
import { itemsOf, valueAt } from "../../../syntax/yaml/node.ts";
import type { State } from "../../compile/model.ts";
import { textArgument } from "../../effects/arguments.ts";
import { callsOf } from "../../effects/calls.ts";
import { isMinionUpgrade, type StateEffect } from "../../effects/effects.ts";
import { isStep, neighboursOf, waits } from "../../effects/orchestration.ts";
import type { Step } from "../../effects/step.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import { AFTER_JOB, AFTER_JOB_IN_POWERSHELL } from "./commands.ts";
import { deferCommand, deferToEnd, isForWindows, recastAsCommand, recastInBackground } from "./defer.ts";
import { inPowerShell } from "./guards.ts";
import { fixesByPlatform, isFollowedWhenLast, STILL_FOLLOWED } from "./platforms.ts";
import { pauseAfter, REBOOT_DELAY } from "./polls.ts";
import { DOES_MORE, isReplaceable, refuseIfPillarValueIsLost } from "./replaceable.ts";

const TITLE = "Reboot once the job has ended";
const WHY_LATER = "Reboots after the run, since a reboot during it would lose the job's results.";
const WHY_MINUTE = "# Reboots in a minute, so that the job can return first.";

export function deferReboot(target: FixTarget, effect: StateEffect | undefined): (Plan | undefined)[] {
  const { step } = target;
  if (!effect) return [];
  if (step.isLoneJob) return [delayStep(step)];
  if (step.runsOnMaster) return [{ reason: "It reboots the master that the orchestration runs on." }];
  if (step.effects.some((each) => isMinionUpgrade(each) && each.attachment === "inline"))
    return [{ reason: "The same command upgrades the minion. Give the reboot a state of its own." }];
  const isCall = step.state.module === "module" && !effect.command;
  if (effect.attachment !== "inline" && effect.delay !== 0) {
    const [last, waiting] = deferToEnd(target, effect);
    return [last, isCall && effect.platform !== "windows" ? rebootAfterJob(target, effect)[0] : waiting];
  }
  if (effect.command && !isForWindows(step, effect)) {
    return [
      attempt(step.workspace, TITLE, (patch) => {
        refuseInUnknownLoop(patch, target);
        deferCommand(patch, target, effect);
      }),
    ];
  }
  const inMinute = isCall && !isForWindows(step, effect) ? [delayCall(target)] : [];
  return [...inMinute, ...rebootAfterJob(target, effect)];
}

/** Gives `module.run` of `system.reboot` a minute's delay. Windows has a delay already, and no `at_time`. */
function delayCall(target: FixTarget): Plan {
  const { step, everywhere } = target;
  const { declaration, arguments: given } = step.state;
  return attempt(step.workspace, "Reboot after a minute, as the last state", (patch) => {
    refuseInUnknownLoop(patch, target);
    refuseUnless(!isFollowedWhenLast(everywhere), STILL_FOLLOWED);
    refuseUnless(step.calls.length === 1 && step.calls[0]?.fun === "system.reboot", DOES_MORE);
    refuseIfPillarValueIsLost(patch, step, "");
    const call = given.get("system.reboot");
    if (call) {
      // Only the old style of `module.run` drops the arguments that a function lacks.
      refuseUnless(!hostsToServe(target).includes("Windows"), 'On Windows, "system.reboot" takes no "at_time".');
      const isOnlyTime = itemsOf(call.value).every((item) => item.kind === "scalar" || valueAt(item, "at_time"));
      refuseUnless(isOnlyTime && !patch.source(step.document).hasTagsIn(call.item), DOES_MORE);
      patch.replaceArgument(call, [WHY_MINUTE, "- system.reboot:", "  - at_time: 1"]);
    } else if (given.has("at_time")) patch.setArgument(declaration, "at_time", "1");
    else patch.addArguments(declaration, [WHY_MINUTE, "- at_time: 1"]);
    patch.setArgument(declaration, "order", "last");
  });
}

/** The same for `salt.function`. The first argument of `system.reboot` is minutes on Unix and on Windows alike. */
function delayStep(step: Step): Plan {
  const { state } = step;
  return attempt(step.workspace, "Reboot after a minute", (patch) => {
    refuseUnless(
      state.name === "system.reboot" && !state.arguments.has("arg") && !state.arguments.has("kwarg"),
      'The fix gives a delay only to "system.reboot" with no arguments.',
    );
    const wait = neighboursOf(step).after.find(waits);
    refuseUnless(
      !wait || outlastsDelay(wait, step),
      `${wait?.label} waits for a reboot that comes at once, and would end before a later one.`,
    );
    patch.addArguments(state.declaration, [WHY_MINUTE, "- arg: [1]"]);
  });
}

function outlastsDelay(wait: Step, reboot: Step): boolean {
  const seconds = (name: string, usual: number): number => Number(textArgument(wait.state, name) ?? usual);
  if (isStep(wait, "wait_for_event")) return seconds("timeout", 300) >= 3 * REBOOT_DELAY;
  return wait.state.name === "state.event" || seconds("length", 0) >= pauseAfter(reboot);
}

/** Makes the whole state a reboot that comes after the job, with the delay that it had. */
function rebootAfterJob(target: FixTarget, effect: StateEffect): (Plan | undefined)[] {
  const { step, everywhere } = target;
  const refuseIfAnythingIsLost = (patch: Patch): void => {
    refuseInUnknownLoop(patch, target);
    refuseUnless(isReplaceable(step) && step.effects.length === 1, DOES_MORE);
    refuseUnless(!waitsForPendingReboot(step.state), "It reboots only if a reboot is due, and a command would always.");
    refuseUnless(
      effect.attachment === "inline" || effect.delay !== undefined,
      "Belay can't tell how long its delay is.",
    );
  };
  const isFollowed = isFollowedWhenLast(everywhere);
  if (isForWindows(step, effect) && !isFollowed) {
    return [
      attempt(step.workspace, "Reboot after a minute, as the last state", (patch) => {
        refuseIfAnythingIsLost(patch);
        recastAsCommand(patch, target, [WHY_MINUTE, "- name: shutdown /r /t 60"]);
      }),
    ];
  }
  const time = effect.delay ? `+${Math.ceil(effect.delay / 60)}` : "now";
  return fixesByPlatform(
    isForWindows(step, effect) ? { ...target, hosts: ["Windows"] } : target,
    TITLE,
    (patch, choose) => {
      refuseIfAnythingIsLost(patch);
      recastInBackground(patch, target, WHY_LATER, (key) =>
        choose({
          unix: [`- ${key}: ${AFTER_JOB}; shutdown -r ${time}`],
          windows: inPowerShell(step.state, `${AFTER_JOB_IN_POWERSHELL}; shutdown /r /t ${effect.delay || 5}`, key),
        }),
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
