import { overlaps } from "../../base/text/span.ts";
import type { Fix } from "../../model/finding.ts";
import { lifelineOfService } from "../../syntax/commands/names.ts";
import { CONTROL, isGuarded, isTrue } from "../effects/arguments.ts";
import type { StateEffect } from "../effects/effects.ts";
import type { Step } from "../effects/step.ts";
import type { Fault } from "../rules/step-rule.ts";
import { needsNoFollowers, needsOwnSource } from "./bystanders.ts";
import { deferCommand, isForWindows, recastAsCommand, waitBefore } from "./defer.ts";
import { type Forms, fixesByPlatform, isFollowedWhenLast } from "./forms.ts";
import { inPowerShell } from "./guards.ts";
import { attempt, type Patch } from "./patch.ts";
import { AFTER_JOB_IN_POWERSHELL, DAEMON_NAMES, type Daemon } from "./remedies.ts";
import { isReplaceable } from "./replaceable.ts";
import { argumentFor } from "./scalars.ts";
import { areExclusive, need } from "./source.ts";
import { moveTriggers } from "./triggers.ts";

function titleFor(daemon: Daemon): string {
  return `Restart the ${DAEMON_NAMES[daemon]} once the job has ended`;
}

/** The arguments of a detached restart. On Windows, Salt's own function makes a task for it. */
function restartForms({ step, everywhere }: Fault, daemon: Daemon, service: string, isNew: boolean): Forms {
  const names = everywhere.flatMap(({ effects }) => effects.flatMap(({ name }) => name ?? []));
  const isBundle = /\{\{/.test(service) ? names.length > 0 && names.every(inBundle) : inBundle(service);
  const saltCall = isBundle ? "venv-salt-call" : "salt-call";
  const restart = `${saltCall} --local service.restart ${service}`;
  const windows = isFollowedWhenLast(everywhere, !isNew)
    ? inPowerShell(step.state, `${AFTER_JOB_IN_POWERSHELL}; ${restart}`)
    : argumentFor("name", restart);
  return {
    unix: argumentFor("name", `${waitBefore({ lifeline: daemon, action: "restart" }, everywhere)}; ${restart}`),
    windows,
  };
}

function inBundle(service: string): boolean {
  return service.startsWith("venv-");
}

/** For a restart that the job waits for. */
export function detachRestart(fault: Fault, daemon: Daemon): (Fix | undefined)[] {
  const { step } = fault;
  const effect = step.effects.find(
    ({ lifeline, action, attachment }) => lifeline === daemon && action === "restart" && attachment === "inline",
  );
  if (!effect || step.isLoneJob) return [];
  if (step.state.module === "service") {
    return fixesByPlatform(fault, titleFor(daemon), (patch, choose) => {
      if (daemon === "salt-master") needsNoFollowers(fault);
      const command = (service: string): string[] => choose(restartForms(fault, daemon, service, true));
      moveTriggers(patch, fault, [...forEachName(patch, fault, daemon, command), "- bg: True", "- order: last"]);
    });
  }
  if (!effect.command || isForWindows(step, effect)) return replaceWithRestart(fault, daemon, effect);
  return [
    attempt(step.workspace, titleFor(daemon), (patch) => {
      needsOwnSource(patch, fault);
      deferCommand(patch, fault, effect);
    }),
  ];
}

/** Where Jinja chooses among names for the daemon's service, each name's lines go under its own conditions. */
function forEachName(
  patch: Patch,
  { everywhere }: Fault,
  daemon: Daemon,
  linesFor: (name: string) => string[],
): string[] {
  const states = everywhere.flatMap(({ state }) => (lifelineOfService(state.name) === daemon ? state : []));
  const byName = new Map(states.map((state) => [patch.source(state.nameDocument).valueOf(state.nameNode), state]));
  if (byName.size === 1) return [...byName.keys()].flatMap(linesFor);
  const branches = [...byName].map(([name, { declaration, nameNode, nameDocument }]) => {
    need(nameDocument === declaration.document);
    return { name, ...patch.conditionsOf(declaration, nameNode) };
  });
  need(branches.length > 0 && areExclusive(branches));
  return branches.flatMap(({ name, open, close }) => [...open, ...linesFor(name), ...close]);
}

/** Makes the whole state a detached restart. It must do nothing else, and name its service the same way everywhere. */
export function replaceWithRestart(fault: Fault, daemon: Daemon, effect: StateEffect): (Fix | undefined)[] {
  const { step, everywhere } = fault;
  const isWindows = isForWindows(step, effect);
  const hosts = fault.hosts.filter((host) =>
    isWindows ? host === "Windows" : host !== "Windows" || effect.platform !== "unix",
  );
  return fixesByPlatform(
    { ...fault, hosts: hosts.length > 0 ? hosts : ["Windows"] },
    titleFor(daemon),
    (patch, choose) => {
      needsOwnSource(patch, fault);
      const all = everywhere.flatMap(({ effects }) => effects);
      need(step.state.module !== "supervisord" && isReplaceable(step));
      need(
        all.every(
          ({ lifeline, action, name }) =>
            lifeline === daemon && ["restart", "stop", "start", "kill"].includes(action) && name === effect.name,
        ),
      );
      recastAsCommand(patch, fault, [
        ...choose(restartForms(fault, daemon, asTyped(patch, step, effect.name ?? daemon), false)),
        "- bg: True",
      ]);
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

/** For a stop and a start that, together, were meant as a restart. */
export function replaceStopWithRestart(fault: Fault): (Fix | undefined)[] {
  const { step } = fault;
  const [stop] = step.effects;
  const starts = ({ effects }: Step): boolean =>
    effects.some(({ lifeline, action }) => lifeline === "salt-minion" && action === "start");
  if (!stop || step.isLoneJob) return [];
  if (starts(step)) return replaceWithRestart(fault, "salt-minion", stop);
  // States between a stop and its start count on the minion being down.
  const [next] = step.later;
  const isPair = next !== undefined && starts(next) && isGuarded(step.state) && !isTrue(step.state, "bg");
  return isPair && !step.state.requisites.some(({ kind }) => kind === "watch")
    ? replaceWithRestart(fault, "salt-minion", stop)
    : [];
}
