import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Plan } from "../../../model/fix.ts";
import { itemsOf, textOf } from "../../../syntax/yaml/node.ts";
import { argumentOf, isTrue, textArgument } from "../../effects/arguments.ts";
import { isMinionUpgrade, isReboot, pinOf } from "../../effects/effects.ts";
import { disruptionsBy } from "../../effects/orchestration.ts";
import type { Step } from "../../effects/step.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { scalarFor, withoutTags } from "../edit/scalars.ts";
import { derivedId, recast, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";

const INTERVAL = 5;
const SHORTEST_WAIT = 300;
const PING = "- name: test.ping";
/** Under `sudo salt-run`, the default is the shell of the packaged master's user: nologin. */
const SHELL = "- shell: /bin/sh";

/** Seconds in which a detached effect is sure to have begun. */
const MARGINS = { restart: 15, reboot: 45 };

function untilAllAnswer(seconds = 0): string[] {
  const attempts = Math.ceil(Math.max(seconds || 0, SHORTEST_WAIT) / INTERVAL);
  return ["- expect_minions: True", "- retry:", `    attempts: ${attempts}`, `    interval: ${INTERVAL}`];
}

function targetOf(patch: Patch, { state, document }: Step): string[] {
  // A poll would wait for every minion of the target, and a roster's hosts need not be minions.
  refuseUnless(!isTrue(state, "ssh") && !state.arguments.has("subset") && !state.arguments.has("fail_minions"));
  const source = patch.source(document);
  const { key, value } = state.declaration.idEntry;
  const { start, end } = source.block(key, value);
  const depth = source.enclosing(start + 1).length;
  // Another rendering would have another target.
  const typed = [...source.text.slice(start, end).matchAll(/\btgt(_type)?:/g)];
  refuseUnless(typed.every(({ index }) => source.enclosing(start + index).length === depth));
  return ["tgt", "tgt_type"].flatMap((name) => {
    const argument = state.arguments.get(name);
    return argument ? patch.copyOf(argument) : [];
  });
}

/** A poll that starts at once would be answered by the minion that is about to go down. Gives the new step's id. */
function addPause(patch: Patch, beside: FixTarget, cause: Step | undefined, side: "before" | "after"): string {
  const effects = cause ? disruptionsBy(cause) : [];
  const seconds = Math.max(
    MARGINS.restart,
    ...effects.map((effect) => Math.ceil(effect.delay ?? 0) + MARGINS[isReboot(effect) ? "reboot" : "restart"]),
  );
  const id = derivedId(patch, beside, "pause").typed;
  const after = cause && side === "after" ? ["- require:", `  - salt: ${typedId(patch, cause)}`] : [];
  const own = beside.step.state.declaration.arguments.filter(({ name }) => side === "before" && name === "require");
  const lines = [`- name: sleep ${seconds}`, SHELL, ...after, ...own.flatMap((argument) => patch.copyOf(argument))];
  patch.addState(
    beside.step.state.declaration,
    { id, fun: "cmd.run", comment: "Lets the minions go down before they are polled.", arguments: lines },
    side,
  );
  return id;
}

function around(step: Step): FixTarget {
  return { step, everywhere: [step], hosts: step.run.hosts };
}

/** Puts a pause and a bounded poll between a step that restarts minions and the next one for them. */
export function insertPoll({ step }: FixTarget, cause: Step | undefined): Plan {
  return attempt(step.workspace, "Poll until the minions answer again", (patch) => {
    const restart = orRefuse(cause?.state.id !== step.state.id && cause);
    const source = patch.source(step.document);
    const scopeOf = ({ state }: Step): unknown =>
      source.enclosing(source.rangeOf(state.declaration.idEntry.key).start).at(-1);
    const pause = addPause(patch, around(restart), restart, "after");
    // The later step can be named only where it is rendered along with the restart.
    const isNamed = restart.document === step.document && scopeOf(restart) === scopeOf(step);
    const blocks = isNamed ? ["- require_in:", `  - salt: ${typedId(patch, step)}`] : [];
    const lines = [
      PING,
      ...targetOf(patch, restart),
      ...untilAllAnswer(),
      "- require:",
      `  - cmd: ${pause}`,
      ...blocks,
    ];
    patch.addState(restart.state.declaration, {
      id: derivedId(patch, around(restart), "wait").typed,
      fun: "salt.function",
      arguments: lines,
    });
  });
}

/** Makes a wait for a start event a bounded poll of the same minions. */
export function replaceWaitWithPoll(target: FixTarget, cause: Step | undefined): Plan {
  const { step } = target;
  return attempt(step.workspace, "Poll until the minions answer, with a limit", (patch) => {
    const minions =
      awaitedMinions(patch, step) ?? targetOf(patch, orRefuse(cause?.document === step.document && cause));
    refuseUnless(!step.state.arguments.has("retry"));
    const pause = addPause(patch, target, cause, "before");
    const required = step.state.arguments.get("require");
    recast(patch, target, "salt.function", [
      PING,
      ...minions,
      ...untilAllAnswer(Number(textArgument(step.state, "timeout"))),
    ]);
    if (required) patch.addItems(required, [`cmd: ${pause}`]);
    else patch.addArguments(step.state.declaration, ["- require:", `  - cmd: ${pause}`]);
  });
}

function awaitedMinions(patch: Patch, { state, document }: Step): string[] | undefined {
  const source = patch.source(document);
  const ids = state.arguments.get("id_list");
  const tag = state.fun === "wait_for_event" ? state.nameNode : orRefuse(argumentOf(state, "tagmatch"));
  const minion = orRefuse(/^salt\/minion\/(.+)\/start$/.exec(source.valueOf(tag)))[1];
  if (!ids) return minion === "*" ? undefined : [`- tgt: ${scalarFor(orRefuse(minion))}`];
  const texts = itemsOf(ids.value).map((item) => textOf(item) ?? "");
  const isPattern = texts.some((text) => /[*?[]/.test(text));
  if (isPattern) return [`- tgt: ${source.written(orRefuse(texts.length === 1 && itemsOf(ids.value)[0]))}`];
  return [...patch.copyOf(ids).map((line) => line.replace(/^- id_list:/, "- tgt:")), "- tgt_type: list"];
}

/** Adds a bounded poll for the version that an upgrade pins. */
export function pollForVersion(target: FixTarget): Plan {
  const { step } = target;
  return attempt(step.workspace, "Poll until the minions run the new version", (patch) => {
    const versions = new Set(disruptionsBy(step).filter(isMinionUpgrade).map(pinOf));
    const [version] = versions;
    // A version that pillar can change must not be written down here.
    refuseUnless(
      versions.size === 1 &&
        version !== undefined &&
        !hasUnknown(version) &&
        /^\d+(\.\d+)*$/.test(version) &&
        isSpeltOut(step, version),
    );
    const check = [
      "- name: match.grain",
      `- arg: ['saltversion:${version}']`,
      ...targetOf(patch, step),
      ...untilAllAnswer(),
    ];
    const lines = [...check, "- require:", `  - salt: ${typedId(patch, step)}`];
    patch.addState(step.state.declaration, {
      id: derivedId(patch, target, "verify").typed,
      fun: "salt.function",
      arguments: lines,
    });
  });
}

function isSpeltOut(step: Step, version: string): boolean {
  const upgrades = [step, ...step.applied].filter(({ effects }) => effects.some(isMinionUpgrade));
  return upgrades.every(({ document, state }) => {
    const { start, end } = document.rendering.map.locate(state.declaration.idEntry.value);
    return withoutTags(step.workspace.file(document.path)?.text.slice(start, end) ?? "").includes(version);
  });
}

export function expectMinions({ step }: FixTarget): Plan {
  return attempt(step.workspace, "Fail the step if a minion doesn't answer", (patch) =>
    patch.setArgument(step.state.declaration, "expect_minions", "True"),
  );
}
