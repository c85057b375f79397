import type { Effect } from "../../../model/effect.ts";
import type { Plan } from "../../../model/fix.ts";
import { readScript } from "../../../syntax/commands/read.ts";
import { isTrue, textArgument } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { refuseIfArgumentsVary, sameCommand } from "../edit/branches.ts";
import { spliceCommand } from "../edit/command-text.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { argumentFor } from "../edit/scalars.ts";
import { hostsToServe, recast } from "../edit/states.ts";
import type { FixTarget, WrittenState } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import {
  AFTER_JOB,
  AFTER_JOB_IN_POWERSHELL,
  AFTER_UPGRADE,
  backgroundCall,
  PAUSES,
  RESTART_ON_MAC,
} from "./commands.ts";
import { GUARD_HAS_SETTINGS, hasShellGuard, settingsForGuards, usesPowerShell } from "./guards.ts";
import { isFollowedWhenLast, isLastPlaceFree, STILL_FOLLOWED, servesMacs } from "./platforms.ts";
import { DOES_MORE, doesNothingElse, refuseIfPillarValueIsLost } from "./replaceable.ts";

/**
 * Another user may not signal the job, and so could not tell that it is still there. Under `parallel` a command's parent
 * is not the job, and in the background it gets no input.
 */
export function canOutliveJob(target: WrittenState): boolean {
  return sameCommand(target).every(
    ({ state }) => !state.arguments.has("runas") && !state.arguments.has("stdin") && !isTrue(state, "parallel"),
  );
}

export function isForWindows(step: Step, effect: StateEffect): boolean {
  return (
    effect.platform === "windows" ||
    step.isOnWindows ||
    (effect.command !== undefined && effect.command.dialect !== "sh")
  );
}

/** What comes before a deferred effect, as commands joined by `; `. */
export function waitBefore(
  { lifeline, action }: Pick<Effect, "lifeline" | "action">,
  everywhere: readonly Step[],
): string {
  if (lifeline !== "salt-minion" && lifeline !== "salt-master") return AFTER_JOB;
  const upgrades = ({ effects }: Step): boolean =>
    effects.some((effect) => effect.lifeline.startsWith("salt-") && effect.action === "upgrade");
  const meetsUpgrade = everywhere.some((step) => step.all.some((other) => other !== step && upgrades(other)));
  return [AFTER_JOB, ...PAUSES[lifeline], ...(action === "restart" && meetsUpgrade ? [AFTER_UPGRADE] : [])].join("; ");
}

const WHY_WAIT = "Waits for the job to end first, so that the run is not cut off.";

/** Has a Unix command wait for the job to end: as a whole if it does nothing else, or else only the part with the effect. */
export function deferCommand(patch: Patch, target: WrittenState, effect: StateEffect): void {
  const wait = waitBefore(effect, target.everywhere);
  const { state } = target.step;
  refuseUnless(canOutliveJob(target), 'With "runas", "stdin" or "parallel", a command can\'t wait for its job to end.');
  refuseUnless(state.namesIndex === 0, 'Give the command a state of its own first, apart from the other "names".');
  refuseUnless(
    /(^|\/)(ba|da|z|k)?sh$/.test(textArgument(state, "shell") ?? "sh"),
    "The wait for the job needs a POSIX shell, and the state names another.",
  );
  refuseIfArgumentsVary(sameCommand(target), (name) => name === "shell");
  if (state.module !== "cmd") {
    const command = commandOfModule(patch, target.step);
    recastInBackground(patch, target, WHY_WAIT, (key) => argumentFor(key, `${wait}; ${command}`));
    return;
  }
  commentOnCommand(patch, target.step, WHY_WAIT);
  if (isTrue(state, "bg") || doesNothingElse(target.step)) {
    const onMac = isSaltsOwnRestart(target.step, effect) && servesMacs(target) ? `${RESTART_ON_MAC} || ` : "";
    spliceCommand(patch, target, [{ start: 0, end: 0, text: `${wait}; ${onMac}` }]);
    setForCommand(patch, target.step, "bg", "True");
    orderLast(patch, target);
    return;
  }
  const { range, script } = orRefuse(effect.command, DOES_MORE);
  const [open, close] = [`( (${wait}; `, ") & )"];
  const { name } = state;
  const result = name.slice(0, range.start) + open + name.slice(range.start, range.end) + close + name.slice(range.end);
  const isCured = ({ lifeline, action, waitsForJob }: Effect): boolean =>
    lifeline === effect.lifeline && action === effect.action && waitsForJob === true;
  refuseUnless(!script, "A script does it, among other work. Move that line to a state of its own.");
  refuseUnless(
    !/<<|\|\s*$/.test(name.slice(0, range.end)) && readScript(result).effects.some(isCured),
    "That part of the command can't go into the background without the rest.",
  );
  spliceCommand(patch, target, [
    { start: range.start, end: range.start, text: open },
    { start: range.end, end: range.end, text: close },
  ]);
}

function isSaltsOwnRestart({ state }: Step, { lifeline }: StateEffect): boolean {
  return lifeline === "salt-minion" && /^\S*salt-call [^;&|\n]*service\.restart [^;&|\n]*$/.test(state.name.trim());
}

/** For a state that waits for the job to end. */
function orderLast(patch: Patch, { step, everywhere }: WrittenState): void {
  if (isLastPlaceFree(everywhere)) patch.setArgument(step.state.declaration, "order", "last");
}

/** Puts a comment above a `cmd` state's command, in the same branch. */
function commentOnCommand(patch: Patch, { state: { declaration }, document }: Step, comment: string): void {
  const list = declaration.moduleEntry?.value;
  const item = declaration.arguments.find(({ name }) => name === "name")?.item;
  if (!item) patch.addArguments(declaration, [`# ${comment}`]);
  else if (list?.kind === "list" && !list.flow) {
    const { start, indent } = patch.source(document).block(item, item);
    patch.write(document.path, { start, end: start }, `${" ".repeat(indent)}# ${comment}\n`);
  }
}

/** Where Jinja chooses among commands, an argument that one of them needs goes into that one's branch. */
function setForCommand(patch: Patch, { state, document }: Step, name: string, value: string): void {
  const { declaration } = state;
  const item = declaration.arguments.find((argument) => argument.name === "name")?.item;
  if (!item || state.arguments.has(name) || patch.conditionsOf(declaration, item).open.length === 0) {
    patch.setArgument(declaration, name, value);
    return;
  }
  const { end, indent } = patch.source(document).block(item, item);
  patch.edit(document.path, { start: end, end }, `\n${" ".repeat(indent)}- ${name}: ${value}`);
}

/** The command that `module.run` hands to `cmd.run` or `cmd.run_bg`, as it was typed. */
function commandOfModule(patch: Patch, { state, document }: Step): string {
  const [call, ...others] = [...state.arguments.values()].filter(({ name }) => name.startsWith("cmd."));
  const items = call?.value.kind === "list" ? call.value.items : [];
  const [only] = items.map((item) => (item.kind === "map" ? item.entries[0]?.value : item));
  const node = call ? others.length === 0 && items.length === 1 && only : state.arguments.get("cmd")?.value;
  return patch.source(document).valueOf(orRefuse(node, "Belay can't write the state's call as a command."));
}

/** Gives a state another function and these arguments. It acts when it did before. */
function recastAs(patch: Patch, target: WrittenState, module: string, lines: readonly string[]): void {
  const { state, commands } = target.step;
  refuseUnless(
    !sameCommand(target).some((step) => isTrue(step.state, "parallel")),
    'With "parallel", a command can\'t wait for its job to end.',
  );
  refuseUnless(commands.filter(({ program }) => /^\w+\.\w+$/.test(program)).length <= 1, DOES_MORE);
  const all = [...lines, ...settingsForGuards(patch, state, lines)];
  refuseIfPillarValueIsLost(patch, target.step, all.join("\n"));
  recast(patch, target, `${module}.${state.fun.startsWith("wa") ? "wait" : "run"}`, all);
}

/** Makes a state a command that is ordered last. */
export function recastAsCommand(patch: Patch, target: WrittenState, lines: readonly string[]): void {
  recastAs(patch, target, "cmd", lines);
  patch.setArgument(target.step.state.declaration, "order", "last");
}

/** Makes a state a command in the background. `command` writes that as the argument `key`. A `cmd` state stays one. */
export function recastInBackground(
  patch: Patch,
  target: WrittenState,
  why: string,
  command: (key: string) => string[],
): void {
  if (target.step.state.module === "cmd")
    recastAs(patch, target, "cmd", [`# ${why}`, ...command("name"), "- bg: True"]);
  else recastAs(patch, target, "module", [`# ${why}`, ...backgroundCall(command("cmd"))]);
  orderLast(patch, target);
}

/** For an effect that is detached already, but can come too early. */
export function deferToEnd(target: FixTarget, effect: StateEffect | undefined): (Plan | undefined)[] {
  if (!effect) return [];
  const { step, everywhere } = target;
  const { state, workspace } = step;
  const last = attempt(workspace, "Run it as the last state", (patch) => {
    refuseInUnknownLoop(patch, target);
    refuseUnless(!isFollowedWhenLast(everywhere), STILL_FOLLOWED);
    patch.setArgument(state.declaration, "order", "last");
  });
  const waiting = attempt(workspace, "Wait for the job to end first", (patch) => {
    refuseInUnknownLoop(patch, target);
    if (!isForWindows(step, effect)) deferCommand(patch, target, effect);
    else {
      refuseUnless(
        effect.command?.dialect === "powershell" || effect.command?.program === "salt-call",
        "On Windows the wait for the job needs PowerShell, and this command is written for cmd.",
      );
      refuseUnless(doesNothingElse(step), "The command also does other work, which the run may count on.");
      refuseUnless(usesPowerShell(state) || !hasShellGuard(state), GUARD_HAS_SETTINGS);
      commentOnCommand(patch, step, WHY_WAIT);
      spliceCommand(patch, target, [{ start: 0, end: 0, text: `${AFTER_JOB_IN_POWERSHELL}; ` }]);
      setForCommand(patch, step, "shell", "powershell");
      setForCommand(patch, step, "bg", "True");
      orderLast(patch, target);
    }
  });
  // A scheduler's own errors show only while it is called in the foreground, and a shell loop is no use on Windows.
  const mayMeetWindows = effect.platform === undefined && hostsToServe(target).includes("Windows");
  const prefersLast =
    effect.attachment === "scheduled" || state.module !== "cmd" || isForWindows(step, effect) || mayMeetWindows;
  return prefersLast ? [last, waiting] : [waiting, last];
}
