import type { Effect } from "../../../model/effect.ts";
import { isGuarded } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { replaceRestartOnMac, replaceStopWithRestart } from "../../fixes/recipes/restart.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { relatedScript, relatedSteps, type StepRule } from "../support/step-rule.ts";

export const stopInRun: StepRule = {
  id: "salt/stop-in-run",
  severity: "error",
  summary: "The minion is stopped, and whatever would start it again is missing or dies with it.",
  explanation: `
    Stopping the minion ends the job and everything that the job started, so a \`start\` in the same command or in a
    later state never runs. \`nohup\`, \`&\` and \`bg: True\` don't help: the command stays in the service's cgroup, which
    systemd empties from Salt 3006.26 on. Salt's unit has no \`Restart=\`, so the host stays unreachable.

    The rule is quiet if a start under another parent is scheduled first, and if the run also disables or removes the
    minion, since it is then retired on purpose.

    On macOS, Salt's own \`service.restart\` is such a pair: it unloads the job from launchd, which ends the minion with
    its children, and then would load it again. A \`watch\` on the service does the same. This is reported where the
    service has its macOS name, or only Macs reach the state. It rests on Salt's source and on a report from the field,
    and has not been run on macOS.

    The fix turns a stop and a start with nothing but pauses between them into one restart that waits for the job to end.
    On macOS that restart is \`launchctl kickstart -k\`, which launchd carries out by itself.`,
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      restart-minion:
        cmd.run:
          - name: nohup sh -c 'systemctl stop salt-minion; systemctl start salt-minion' >/dev/null 2>&1 &
          - order: last
          - onchanges:
            - file: minion-config`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "stop", "kill", "remove").length > 0 || mayRestartOnMac(step),

  judge(step, everywhere) {
    const restart = restartOnMac(step, everywhere);
    if (restart) {
      return {
        message: `${step.label} restarts the minion through Salt's service code, which on macOS is a stop and then a start. The stop ends the job, so the host stays unreachable. Run "launchctl kickstart -k" once the job has ended.`,
        outage: restart,
        related: relatedScript(restart),
      };
    }
    const stop = step.effects.find((effect) => isStop(effect) || (is(effect, "remove") && step.later.some(revives)));
    if (!stop) return undefined;
    const index = step.effects.indexOf(stop);
    const before = [...step.earlier.flatMap(({ effects }) => effects), ...step.effects.slice(0, index)];
    const after = [...step.effects.slice(index + 1), ...step.later.flatMap(({ effects }) => effects)];
    const survivors = stop.attachment === "scheduled" ? [...before, ...after] : before;
    if (survivors.some((effect) => bringsBack(effect) && effect.attachment === "scheduled")) return undefined;
    const doomed = after.some(bringsBack);
    const all = step.all.flatMap(({ effects }) => effects);
    if (!doomed && all.some((effect) => is(effect, "disable", "mask", "remove"))) return undefined;
    // A later install leaves a service off that was disabled on purpose.
    const isRetired = step.effects.some((effect) => is(effect, "disable", "mask"));
    if (isRetired && !step.effects.slice(index + 1).some(starts) && !step.later.some((next) => undoes(next, step)))
      return undefined;
    const verb = { kill: "kills", remove: "removes" }[stop.action as string] ?? "stops";
    const outcome = doomed ? "which also ends whatever would start it again" : "and nothing starts it again";
    return {
      message: `${step.label} ${verb} the minion, ${outcome}, so the host stays unreachable. Use one restart that waits for the job to end, or hand the whole sequence to systemd-run or a SYSTEM task.`,
      outage: stop,
      related: [...relatedScript(stop), ...relatedSteps(step.later.filter(revives), "would start it, but never runs")],
    };
  },

  fixes(target) {
    const restart = restartOnMac(target.step, target.everywhere);
    return restart ? replaceRestartOnMac(target, restart) : replaceStopWithRestart(target);
  },
};

/** A restart by `service.restart` that dies with the minion. After `kickstart ||`, it is there for other hosts. */
function ownRestartOf(step: Step): StateEffect | undefined {
  return step.effectsOn("salt-minion", "restart").find(({ command, attachment }) => {
    if (!command) return step.calls.some(({ fun }) => fun.startsWith("service."));
    return command.words.includes("service.restart") && !command.conditional && attachment !== "scheduled";
  });
}

function mayRestartOnMac(step: Step): boolean {
  return step.run.hosts.includes("MacOS") && ownRestartOf(step) !== undefined;
}

/** Where the state restarts other hosts too, the rules for restarts speak for all, and their fixes serve Macs as well. */
function restartOnMac(step: Step, everywhere: readonly Step[]): StateEffect | undefined {
  const isForMacs = (each: Step): boolean =>
    [each.run.hosts, each.settings.platforms].some((hosts) => hosts?.join() === "MacOS") ||
    /^com\.saltstack\./.test(ownRestartOf(each)?.name ?? "");
  if (!mayRestartOnMac(step) || step.settings.platforms?.includes("MacOS") === false) return undefined;
  return everywhere.every((each) => !ownRestartOf(each) || isForMacs(each)) ? ownRestartOf(step) : undefined;
}

function is(effect: Effect, ...actions: Effect["action"][]): boolean {
  return effect.lifeline === "salt-minion" && actions.includes(effect.action);
}

function isStop(effect: Effect): boolean {
  return is(effect, "stop", "kill");
}

function bringsBack(effect: Effect): boolean {
  return (
    is(effect, "start", "restart", "upgrade", "install") || (effect.lifeline === "host" && effect.action === "reboot")
  );
}

function starts(effect: Effect): boolean {
  return is(effect, "start", "restart");
}

/** A command that restarts the minion on changes is there for the hosts that keep it, unless the stop has triggers too. */
function undoes({ effects, state }: Step, stop: Step): boolean {
  const isForOthers = ["cmd", "module"].includes(state.module) && isGuarded(state) && !isGuarded(stop.state);
  return effects.some(starts) && !isForOthers;
}

function revives({ effects }: Step): boolean {
  return effects.some((effect) => effect.lifeline === "salt-minion" && bringsBack(effect));
}
