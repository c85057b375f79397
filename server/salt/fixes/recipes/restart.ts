import { overlaps } from "../../../base/text/span.ts";
import type { Plan, Refusal } from "../../../model/fix.ts";
import { lifelineOfService } from "../../../syntax/commands/words/names.ts";
import { CONTROL, isGuarded, isTrue } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { argumentFor } from "../edit/scalars.ts";
import { areExclusive, underOneIf } from "../edit/source.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import { AFTER_JOB_IN_POWERSHELL, DAEMON_NAMES, type Daemon, RESTART_ON_MAC } from "./commands.ts";
import { deferCommand, isForWindows, recastInBackground, waitBefore } from "./defer.ts";
import { inPowerShell } from "./guards.ts";
import { type Forms, fixesByPlatform, isFollowedWhenLast, isLastPlaceFree, servesMacs } from "./platforms.ts";
import { DOES_MORE, isReplaceable } from "./replaceable.ts";
import { moveTriggers } from "./triggers.ts";

const LONE_JOB: Refusal = { reason: "It is a step of an orchestration, which has no run to wait for." };
const NAME_VARIES = "Jinja picks the service's name in a way that the new restart can't repeat.";

function titleFor(daemon: Daemon): string {
  return `Restart the ${DAEMON_NAMES[daemon]} once the job has ended`;
}

const WHY: Readonly<Record<Daemon, string>> = {
  "salt-minion": "Restarts the minion after the run, since a restart during it would lose the job's results.",
  "salt-master": "Restarts the master after the run, which needs it for files and for the job's results.",
};

/** A detached restart, as the argument `key`. On Windows, Salt's own function makes a task for it. */
function restartForms(target: FixTarget, daemon: Daemon, service: string, key: string, isNew: boolean): Forms {
  const { step, everywhere } = target;
  const names = everywhere.flatMap(({ effects }) => effects.flatMap(({ name }) => name ?? []));
  const isBundle = /\{\{/.test(service) ? names.length > 0 && names.every(inBundle) : inBundle(service);
  const restart = `${isBundle ? "venv-salt-call" : "salt-call"} --local service.restart ${service}`;
  const windows =
    isFollowedWhenLast(everywhere, !isNew) || !isLastPlaceFree(everywhere)
      ? inPowerShell(step.state, `${AFTER_JOB_IN_POWERSHELL}; ${restart}`, key)
      : argumentFor(key, restart);
  const onMac = daemon === "salt-minion" && servesMacs(target) ? [RESTART_ON_MAC] : [];
  const onOthers =
    onMac.length > 0 && hostsToServe(target).every((host) => /MacOS|Windows/.test(host)) ? [] : [restart];
  const wait = waitBefore({ lifeline: daemon, action: "restart" }, everywhere);
  return { unix: argumentFor(key, `${wait}; ${[...onMac, ...onOthers].join(" || ")}`), windows };
}

/** No master runs on Windows. */
function onHostsOf(daemon: Daemon, target: FixTarget): FixTarget {
  const hosts = target.hosts.filter((host) => daemon === "salt-minion" || host !== "Windows");
  return hosts.length > 0 ? { ...target, hosts } : target;
}

function inBundle(service: string): boolean {
  return service.startsWith("venv-");
}

/** For a restart that the job waits for. */
export function detachRestart(target: FixTarget, daemon: Daemon): (Plan | undefined)[] {
  const { step } = target;
  const effect = step.effects.find(
    ({ lifeline, action, attachment }) => lifeline === daemon && action === "restart" && attachment === "inline",
  );
  if (!effect) return [];
  if (step.isLoneJob) return [LONE_JOB];
  if (step.state.module === "service") {
    return fixesByPlatform(onHostsOf(daemon, target), titleFor(daemon), (patch, choose) => {
      const command = (service: string): string[] => choose(restartForms(target, daemon, service, "cmd", true));
      moveTriggers(patch, target, WHY[daemon], forEachName(patch, target, daemon, command));
    });
  }
  if (!effect.command || isForWindows(step, effect)) return replaceWithRestart(target, daemon, effect);
  return [
    attempt(step.workspace, titleFor(daemon), (patch) => {
      refuseInUnknownLoop(patch, target);
      deferCommand(patch, target, effect);
    }),
  ];
}

/** Where Jinja chooses among names for the daemon's service, each name's lines go under its own conditions. */
function forEachName(
  patch: Patch,
  { everywhere }: FixTarget,
  daemon: Daemon,
  linesFor: (name: string) => string[],
): string[] {
  const states = everywhere.flatMap(({ state }) => (lifelineOfService(state.name) === daemon ? state : []));
  const byName = new Map(states.map((state) => [patch.source(state.nameDocument).valueOf(state.nameNode), state]));
  if (byName.size === 1) return [...byName.keys()].flatMap(linesFor);
  const branches = [...byName].map(([name, { declaration, nameNode, nameDocument }]) => {
    refuseUnless(nameDocument === declaration.document, NAME_VARIES);
    return { lines: linesFor(name), ...patch.conditionsOf(declaration, nameNode) };
  });
  refuseUnless(branches.length > 0 && areExclusive(branches), NAME_VARIES);
  return underOneIf(branches);
}

/** Makes the whole state a detached restart. It must do nothing else, and name its service the same way everywhere. */
export function replaceWithRestart(target: FixTarget, daemon: Daemon, effect: StateEffect): (Plan | undefined)[] {
  const { step, everywhere } = target;
  const isWindows = isForWindows(step, effect);
  const hosts = target.hosts.filter((host) =>
    isWindows ? host === "Windows" : host !== "Windows" || effect.platform !== "unix",
  );
  return fixesByPlatform(
    onHostsOf(daemon, { ...target, hosts: hosts.length > 0 ? hosts : ["Windows"] }),
    titleFor(daemon),
    (patch, choose) => {
      refuseInUnknownLoop(patch, target);
      const all = everywhere.flatMap(({ effects }) => effects);
      refuseUnless(
        step.state.module !== "supervisord",
        "supervisord runs the daemon, and the fix restarts only services.",
      );
      refuseUnless(
        isReplaceable(step) &&
          all.every(
            ({ lifeline, action, name }) =>
              lifeline === daemon && ["restart", "stop", "start", "kill"].includes(action) && name === effect.name,
          ),
        DOES_MORE,
      );
      const service = asTyped(patch, step, effect.name ?? daemon);
      recastInBackground(patch, target, WHY[daemon], (key) =>
        choose(restartForms(target, daemon, service, key, false)),
      );
    },
  );
}

/** The `{{ … }}` that wrote a name into a state, since pillar may give other hosts another. */
function asTyped(patch: Patch, { document, state }: Step, name: string): string {
  const { text, map } = document.rendering;
  const acting = state.declaration.arguments.filter((it) => !CONTROL.test(it.name)).map(({ value }) => value);
  const places = state.name === name && state.nameDocument === document ? [state.nameNode] : acting;
  const tag = map.segments.find(
    (it) => !it.verbatim && places.some((place) => overlaps(place, it)) && text.slice(it.start, it.end) === name,
  );
  return tag ? patch.source(document).written(tag) : name;
}

/** For Salt's own restart on macOS, whether or not the job waits for it. */
export function replaceRestartOnMac(target: FixTarget, effect: StateEffect): (Plan | undefined)[] {
  const onMacs: FixTarget = { ...target, hosts: ["MacOS"] };
  return effect.command ? replaceWithRestart(onMacs, "salt-minion", effect) : detachRestart(onMacs, "salt-minion");
}

/** For a stop and a start that, together, were meant as a restart. */
export function replaceStopWithRestart(target: FixTarget): (Plan | undefined)[] {
  const { step } = target;
  const [stop] = step.effects;
  const starts = ({ effects }: Step): boolean =>
    effects.some(({ lifeline, action }) => lifeline === "salt-minion" && action === "start");
  if (!stop) return [];
  if (step.isLoneJob) return [LONE_JOB];
  if (starts(step)) return replaceWithRestart(target, "salt-minion", stop);
  // States between a stop and its start count on the minion being down.
  const [next] = step.later;
  const isPair = next !== undefined && starts(next) && isGuarded(step.state) && !isTrue(step.state, "bg");
  return isPair && !step.state.requisites.some(({ kind }) => kind === "watch")
    ? replaceWithRestart(target, "salt-minion", stop)
    : [{ reason: "Belay can't tell that the stop is meant as a part of a restart." }];
}
