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
import { refuseIfTextIsShared } from "../edit/shared-text.ts";
import { hostsToServe, recast } from "../edit/states.ts";
import type { FixTarget, WrittenState } from "../edit/target.ts";
import { AFTER_JOB, AFTER_JOB_IN_POWERSHELL, PAUSES, yieldToUpgrade } from "./commands.ts";
import { hasShellGuard, settingsForGuards, usesPowerShell } from "./guards.ts";
import { isFollowedWhenLast } from "./platforms.ts";
import { doesNothingElse, refuseIfPillarValueIsLost } from "./replaceable.ts";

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
    effects.some((effect) => effect.lifeline === lifeline && effect.action === "upgrade");
  const meetsUpgrade = everywhere.some((step) => step.all.some((other) => other !== step && upgrades(other)));
  return [
    AFTER_JOB,
    ...PAUSES[lifeline],
    ...(action === "restart" && meetsUpgrade ? [yieldToUpgrade(lifeline)] : []),
  ].join("; ");
}

/** Has a Unix command wait for the job to end: as a whole if it does nothing else, or else only the part with the effect. */
export function deferCommand(patch: Patch, target: WrittenState, effect: StateEffect): void {
  const wait = waitBefore(effect, target.everywhere);
  const { state } = target.step;
  refuseUnless(
    canOutliveJob(target) &&
      state.namesIndex === 0 &&
      /(^|\/)(ba|da|z|k)?sh$/.test(textArgument(state, "shell") ?? "sh"),
  );
  refuseIfArgumentsVary(sameCommand(target), (name) => name === "shell");
  if (state.module !== "cmd") {
    recastAsCommand(patch, target, [
      ...argumentFor("name", `${wait}; ${commandOfModule(patch, target.step)}`),
      "- bg: True",
    ]);
    return;
  }
  if (isTrue(state, "bg") || doesNothingElse(target.step)) {
    spliceCommand(patch, target, [{ start: 0, end: 0, text: `${wait}; ` }]);
    setForCommand(patch, target.step, "bg", "True");
    patch.setArgument(state.declaration, "order", "last");
    return;
  }
  const { range, script } = orRefuse(effect.command);
  const [open, close] = [`( (${wait}; `, ") & )"];
  const { name } = state;
  const result = name.slice(0, range.start) + open + name.slice(range.start, range.end) + close + name.slice(range.end);
  const isCured = ({ lifeline, action, waitsForJob }: Effect): boolean =>
    lifeline === effect.lifeline && action === effect.action && waitsForJob === true;
  refuseUnless(!script && !/<<|\|\s*$/.test(name.slice(0, range.end)) && readScript(result).effects.some(isCured));
  spliceCommand(patch, target, [
    { start: range.start, end: range.start, text: open },
    { start: range.end, end: range.end, text: close },
  ]);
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
  const node = call
    ? orRefuse(others.length === 0 && items.length === 1 && only)
    : orRefuse(state.arguments.get("cmd")).value;
  return patch.source(document).valueOf(node);
}

/** Makes a state a command that is ordered last, and that acts when the state did. */
export function recastAsCommand(patch: Patch, target: WrittenState, lines: readonly string[]): void {
  const { state } = target.step;
  refuseUnless(!sameCommand(target).some((step) => isTrue(step.state, "parallel")));
  refuseUnless(target.step.commands.filter(({ program }) => /^\w+\.\w+$/.test(program)).length <= 1);
  const all = [...lines, ...settingsForGuards(patch, state, lines)];
  refuseIfPillarValueIsLost(patch, target.step, all.join("\n"));
  recast(patch, target, state.fun.startsWith("wa") ? "cmd.wait" : "cmd.run", all);
  patch.setArgument(state.declaration, "order", "last");
}

/** For an effect that is detached already, but can come too early. */
export function deferToEnd(target: FixTarget, effect: StateEffect | undefined): (Plan | undefined)[] {
  if (!effect) return [];
  const { step, everywhere } = target;
  const { state, workspace } = step;
  const last = attempt(workspace, "Run it as the last state", (patch) => {
    refuseIfTextIsShared(patch, target);
    refuseUnless(!isFollowedWhenLast(everywhere));
    patch.setArgument(state.declaration, "order", "last");
  });
  const waiting = attempt(workspace, "Wait for the job to end first", (patch) => {
    refuseIfTextIsShared(patch, target);
    if (!isForWindows(step, effect)) deferCommand(patch, target, effect);
    else {
      refuseUnless(effect.command?.dialect === "powershell" || effect.command?.program === "salt-call");
      refuseUnless(doesNothingElse(step) && (usesPowerShell(state) || !hasShellGuard(state)));
      spliceCommand(patch, target, [{ start: 0, end: 0, text: `${AFTER_JOB_IN_POWERSHELL}; ` }]);
      setForCommand(patch, step, "shell", "powershell");
      setForCommand(patch, step, "bg", "True");
      patch.setArgument(state.declaration, "order", "last");
    }
  });
  // A scheduler's own errors show only while it is called in the foreground, and a shell loop is no use on Windows.
  const mayMeetWindows = effect.platform === undefined && hostsToServe(target).includes("Windows");
  const prefersLast =
    effect.attachment === "scheduled" || state.module !== "cmd" || isForWindows(step, effect) || mayMeetWindows;
  return prefersLast ? [last, waiting] : [waiting, last];
}
