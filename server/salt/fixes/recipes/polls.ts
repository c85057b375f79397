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

const SHORTEST_WAIT = 600;
const PING: Question = { fun: "test.ping", arguments: [] };

/** A call that gives True on a minion that is ready. */
interface Question {
  readonly fun: string;
  readonly arguments: readonly string[];
}

/** Seconds in which a detached effect is sure to have begun. */
const MARGINS = { restart: 15, reboot: 45 };

/** The seconds by which a fix puts a reboot off. */
export const REBOOT_DELAY = 60;

/** Seconds after which the minions that a step takes down are sure to be gone. A poll before then finds them still up. */
export function pauseAfter(cause: Step | undefined): number {
  const pauses = (cause ? disruptionsBy(cause) : []).map((effect) => {
    const delay = Math.ceil(effect.delay ?? 0);
    // A reboot with no delay is about to get one from its own fix.
    return isReboot(effect) ? (delay || REBOOT_DELAY) + MARGINS.reboot : delay + MARGINS.restart;
  });
  return Math.max(MARGINS.restart, ...pauses);
}

/** Arguments as the entries of a mapping under another argument. */
function asEntries(lines: readonly string[]): string[] {
  return lines.map((line) => (line.startsWith("{%") ? line : `    ${line.replace(/^- /, "")}`));
}

/** The arguments of a `loop.until`. Unlike `retry`, that doesn't report each attempt before the last as a failure. */
function untilAllSayYes(question: Question, minions: readonly string[], seconds = 0): string[] {
  return [
    "- name: saltutil.cmd",
    "- m_kwargs:",
    ...asEntries([`- fun: ${question.fun}`, ...question.arguments, ...minions, "- expect_minions: True"]),
    "- condition: m_ret and all(each.get('ret') is True for each in m_ret.values())",
    "- period: 5",
    `- timeout: ${Math.max(seconds || 0, SHORTEST_WAIT)}`,
  ];
}

/** A poll that gives up doesn't say for whom it waited, so this step asks once more. */
function addRollCall(patch: Patch, beside: FixTarget, poll: string, question: Question, minions: string[]): void {
  const call = [`- name: ${question.fun}`, ...question.arguments, ...minions, "- expect_minions: True"];
  patch.addState(beside.step.state.declaration, {
    id: derivedId(patch, beside, "missing").typed,
    fun: "salt.function",
    comment: "Names the minions that the wait gave up on.",
    arguments: [...call, "- onfail:", `  - loop: ${poll}`],
  });
}

/** Gives the new step's id. It runs no command, since under `sudo salt-run` the packaged master's user has no shell. */
function addPause(patch: Patch, beside: FixTarget, seconds: number, requisites: string[], side?: "before"): string {
  const id = derivedId(patch, beside, "pause").typed;
  const lines = ["- name: test.sleep", `- length: ${seconds}`, ...requisites];
  const comment = "Lets the minions go down before they are polled.";
  patch.addState(beside.step.state.declaration, { id, fun: "module.run", comment, arguments: lines }, side);
  return id;
}

function targetOf(patch: Patch, { state, document }: Step): string[] {
  refuseUnless(!isTrue(state, "ssh"), "The step reaches its hosts over salt-ssh, and they need not be minions.");
  refuseUnless(
    !state.arguments.has("subset") && !state.arguments.has("fail_minions"),
    'A poll would wait for every minion of the target, and "subset" or "fail_minions" leaves some out.',
  );
  const source = patch.source(document);
  const { key, value } = state.declaration.idEntry;
  const { start, end } = source.block(key, value);
  const depth = source.enclosing(start + 1).length;
  const typed = [...source.text.slice(start, end).matchAll(/\btgt(_type)?:/g)];
  refuseUnless(
    typed.every(({ index }) => source.enclosing(start + index).length === depth),
    "A branch of Jinja picks the step's target, so there is no one target to poll.",
  );
  refuseUnless(!state.arguments.has("expr_form"), 'Salt no longer reads "expr_form": write "tgt_type" first.');
  const type = state.arguments.get("tgt_type");
  const target = orRefuse(state.arguments.get("tgt"), "The step has no target to poll.");
  return [...patch.copyOf(target), ...(type ? patch.copyOf(type) : [])];
}

function around(step: Step): FixTarget {
  return { step, everywhere: [step], hosts: step.run.hosts };
}

/** Puts a pause and a bounded poll between a step that restarts minions and the next one for them. */
export function insertPoll({ step }: FixTarget, cause: Step | undefined): Plan {
  return attempt(step.workspace, "Poll until the minions answer again", (patch) => {
    const restart = orRefuse(
      cause?.state.id !== step.state.id && cause,
      "Both steps have one id, so no poll can go between them.",
    );
    const source = patch.source(step.document);
    const scopeOf = ({ state }: Step): unknown =>
      source.enclosing(source.rangeOf(state.declaration.idEntry.key).start).at(-1);
    // The later step can be named only where it is rendered along with the restart.
    const isNamed = restart.document === step.document && scopeOf(restart) === scopeOf(step);
    const minions = targetOf(patch, restart);
    const beside = around(restart);
    const pause = addPause(patch, beside, pauseAfter(restart), ["- require:", `  - salt: ${typedId(patch, restart)}`]);
    const id = derivedId(patch, beside, "wait").typed;
    const blocks = isNamed ? ["- require_in:", `  - salt: ${typedId(patch, step)}`] : [];
    patch.addState(restart.state.declaration, {
      id,
      fun: "loop.until",
      arguments: [...untilAllSayYes(PING, minions), "- require:", `  - module: ${pause}`, ...blocks],
    });
    addRollCall(patch, beside, id, PING, minions);
  });
}

/** Makes a wait for a start event a bounded poll of the same minions. */
export function replaceWaitWithPoll(target: FixTarget, cause: Step | undefined): Plan {
  const { step } = target;
  return attempt(step.workspace, "Poll until the minions answer, with a limit", (patch) => {
    const minions =
      awaitedMinions(patch, step) ??
      targetOf(
        patch,
        orRefuse(cause?.document === step.document && cause, "Belay can't tell which minions it awaits."),
      );
    refuseUnless(!step.state.arguments.has("retry"), 'Its "retry" would repeat the whole poll.');
    const required = step.state.arguments.get("require");
    const pause = addPause(patch, target, pauseAfter(cause), required ? patch.copyOf(required) : [], "before");
    recast(patch, target, "loop.until", untilAllSayYes(PING, minions, Number(textArgument(step.state, "timeout"))));
    if (required) patch.addItems(required, [`module: ${pause}`]);
    else patch.addArguments(step.state.declaration, ["- require:", `  - module: ${pause}`]);
    addRollCall(patch, target, typedId(patch, step), PING, minions);
  });
}

function awaitedMinions(patch: Patch, { state, document }: Step): string[] | undefined {
  const source = patch.source(document);
  const ids = state.arguments.get("id_list");
  const tag = state.fun === "wait_for_event" ? state.nameNode : argumentOf(state, "tagmatch");
  const [, minion = ""] = orRefuse(
    tag && /^salt\/minion\/(.+)\/start$/.exec(source.valueOf(tag)),
    "It awaits another event than a minion's start, and a poll can't stand in for that.",
  );
  if (!ids) return minion === "*" ? undefined : [`- tgt: ${scalarFor(minion)}`];
  const texts = itemsOf(ids.value).map((item) => textOf(item) ?? "");
  if (texts.some((text) => /[*?[]/.test(text))) {
    const only = orRefuse(texts.length === 1 && itemsOf(ids.value)[0], "No one target covers its several patterns.");
    return [`- tgt: ${source.written(only)}`];
  }
  return [...patch.copyOf(ids).map((line) => line.replace(/^- id_list:/, "- tgt:")), "- tgt_type: list"];
}

/** Adds a bounded poll for the version that an upgrade pins. */
export function pollForVersion(target: FixTarget): Plan {
  const { step } = target;
  return attempt(step.workspace, "Poll until the minions run the new version", (patch) => {
    const versions = new Set(disruptionsBy(step).filter(isMinionUpgrade).map(pinOf));
    const [version] = versions;
    refuseUnless(
      versions.size === 1 &&
        version !== undefined &&
        !hasUnknown(version) &&
        /^\d+(\.\d+)*$/.test(version) &&
        isSpeltOut(step, version),
      "The upgrade spells out no one version to poll for.",
    );
    const question = { fun: "match.grain", arguments: [`- arg: ['saltversion:${version}']`] };
    const minions = targetOf(patch, step);
    const id = derivedId(patch, target, "verify").typed;
    patch.addState(step.state.declaration, {
      id,
      fun: "loop.until",
      comment: "The upgrade goes on after its step has ended, so this waits for the new version.",
      arguments: [...untilAllSayYes(question, minions), "- require:", `  - salt: ${typedId(patch, step)}`],
    });
    addRollCall(patch, target, id, question, minions);
  });
}

/** A version that pillar can change must not be written down in the poll. */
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
