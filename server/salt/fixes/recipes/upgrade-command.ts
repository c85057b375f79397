import escapeRegExp from "escape-string-regexp";
import { contains } from "../../../base/text/span.ts";
import { type Command, readScript } from "../../../syntax/commands/read.ts";
import { itemsOf, textOf } from "../../../syntax/yaml/node.ts";
import type { Declaration, State } from "../../compile/model.ts";
import { argumentOf, isGuarded, textArgument } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { refuseIfArgumentsVary, sameCommand } from "../edit/branches.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { keepRequisites } from "../edit/requisites.ts";
import { argumentFor, withoutTags } from "../edit/scalars.ts";
import type { FixTarget } from "../edit/target.ts";
import { AFTER_JOB, type Daemon, PACKAGE_MANAGERS } from "./commands.ts";
import { canOutliveJob } from "./defer.ts";
import { doesNothingElse } from "./replaceable.ts";
import { inUnit, SALT_PACKAGE } from "./systemd-unit.ts";

const HOSTS_BY_PROGRAM: Readonly<Record<string, string>> = {
  apt: "Debian",
  "apt-get": "Debian",
  yum: "RedHat",
  dnf: "RedHat",
  zypper: "Suse",
};

const PICKS_SOURCE = /^(-[trc]$|--(\w*repo|from|target-release|default-release|disableexcludes|releasever)|downgrade$)/;

/** Runs a state's own command in a unit. Packages that aren't Salt's are still installed in the run. */
export function wrapInUnit(patch: Patch, target: FixTarget, effect: StateEffect, daemon: Daemon): void {
  const { step } = target;
  const { state } = step;
  const typed = commandForUnit(patch, target, effect);
  const unitFor = (script: string, isConditional: boolean): string[] =>
    inUnit(step, daemon, script.split("\n"), {
      flags: inheritedSettings(target),
      shell: textArgument(state, "shell"),
      // With no guard the unit runs every time, and must not restart a daemon that it left alone.
      verb: isConditional ? "restart" : "start",
    });
  const parts = splitByPackages(step, effect, typed);
  if (parts) {
    replaceCommand(patch, state.declaration, [`${parts.others} &&`, ...unitFor(parts.salt, isGuarded(state))]);
  } else {
    const test = !isGuarded(state) && onlyUpgrades(step, effect) ? dueTest(effect, typed) : undefined;
    replaceCommand(patch, state.declaration, unitFor(typed, isGuarded(state) || test !== undefined), test);
    patch.setArgument(state.declaration, "order", "last");
  }
  keepRequisites(patch, target);
}

/** The command as it was typed, less what put it in the background, if it does the same in a unit. */
function commandForUnit(patch: Patch, target: FixTarget, effect: StateEffect): string {
  const { state } = target.step;
  refuseUnless(!state.fun.endsWith("script") && state.namesIndex === 0 && canOutliveJob(target));
  refuseIfArgumentsVary(sameCommand(target), (name) => ["shell", "cwd", "env", "bg"].includes(name));
  refuseUnless(!orRefuse(effect.command).script || !state.name.includes("salt://"));
  // A unit ends with its main process, so nothing may be left in the background.
  refuseUnless(
    effect.attachment === "inline" ||
      readScript(inForeground(state.name)).commands.every(({ timing }) => timing.attachment === "inline"),
  );
  const typed = inForeground(patch.source(state.nameDocument).valueOf(state.nameNode)).replace(`${AFTER_JOB}; `, "");
  // In a unit the parent is systemd, and a quote that Jinja prints would end the unit's own.
  refuseUnless(!/\$\{?PPID/.test(typed) && !printsQuotes(state));
  return typed;
}

function inForeground(command: string): string {
  return command.trimEnd().replace(/\s*(?<![&>\\])&\s*(disown.*)?$/, "");
}

/** Where the run waits for other packages too: the command for those, and the command for Salt's. */
function splitByPackages(step: Step, effect: StateEffect, typed: string): { others: string; salt: string } | undefined {
  const names = (effect.packages ?? []).map(({ name }) => name);
  const salt = names.filter((name) => SALT_PACKAGE.test(name) || name === effect.name);
  const others = names.filter((name) => !salt.includes(name));
  if (others.length === 0 || effect.attachment !== "inline") return undefined;
  // It will run twice, and with "&&" after it.
  refuseUnless(step.commands.every((each) => each === effect.command || isRefresh(each)) && !/\n|;$|\s#/.test(typed));
  return { others: without(typed, salt), salt: without(typed, others) };
}

/** Gives a state another command, in the foreground, and `test` as its `onlyif`. */
function replaceCommand(patch: Patch, declaration: Declaration, lines: readonly string[], test?: string): void {
  const name = argumentFor("name", lines.join("\n"));
  const guard = test === undefined ? [] : argumentFor("onlyif", test);
  const present = declaration.arguments.find((argument) => argument.name === "name");
  if (!present) patch.addArguments(declaration, [...name, ...guard]);
  else if (patch.conditionsOf(declaration, present.item).open.length > 0) {
    // Where Jinja chooses among commands, each has a test of its own.
    patch.replaceArgument(present, [...name, ...guard]);
  } else {
    patch.replaceArgument(present, name);
    patch.addArguments(declaration, guard);
  }
  for (const argument of declaration.arguments) if (argument.name === "bg") patch.removeArgument(argument);
}

function printsQuotes({ nameNode, nameDocument: { rendering } }: State): boolean {
  return rendering.map.segments.some(
    (it) =>
      !it.verbatim &&
      contains(nameNode, it.start) &&
      /["`\\]/.test(rendering.text.slice(Math.max(it.start, nameNode.start + 1), it.end)),
  );
}

function isRefresh({ program, words }: Command): boolean {
  const verbs = /^apt/.test(program) ? /^(update|clean)$/ : /^(clean|makecache|refresh|ref)$/;
  return Object.hasOwn(HOSTS_BY_PROGRAM, program) && words.some((word) => verbs.test(word));
}

/** A test can tell beforehand whether it is due only if it does no other work, and takes the host's sources as they are. */
function onlyUpgrades(step: Step, effect: StateEffect): boolean {
  const command = orRefuse(effect.command);
  const { packages = [] } = effect;
  // The test for a pinned rpm asks no source.
  const asksSources = command.program.startsWith("apt") || packages.some(({ version }) => !version);
  const others = step.commands.filter((each) => !isRefresh(each));
  return (
    !(asksSources && command.words.some((word) => PICKS_SOURCE.test(word))) &&
    doesNothingElse({ commands: others, effects: step.effects }) &&
    others.every((each) => each === command || !Object.hasOwn(HOSTS_BY_PROGRAM, each.program))
  );
}

/** Drops packages from a command line, with their versions. */
function without(typed: string, names: readonly string[]): string {
  return names.reduce((text, name) => {
    const word = new RegExp(
      ` +['"]?${escapeRegExp(name)}(?:[=-](?:\\{\\{.*?\\}\\}|\\d)[^\\s;&|'"]*)?['"]?(?=[\\s;&|]|$)`,
      "g",
    );
    refuseUnless(text.match(word)?.length === 1);
    return text.replace(word, "");
  }, typed);
}

/** A test for whether the command has anything to do, where its packages are spelt out. */
function dueTest({ command, packages = [] }: StateEffect, typed: string): string | undefined {
  const manager = PACKAGE_MANAGERS.find(({ host }) => host === HOSTS_BY_PROGRAM[command?.program ?? ""]);
  const isUntestable = command?.script || command?.words.some((word) => /\.(deb|rpm)$|reinstall/.test(word));
  if (!manager || packages.length === 0 || isUntestable) return undefined;
  const specs = packages.map(({ name, version }) => (version ? manager.pin(name, version) : name));
  refuseUnless(specs.every((spec) => withoutTags(typed).includes(spec) && /^[\w.+:=~-]+$/.test(spec)));
  const isPinned = packages.every(({ version }) => version);
  return manager.isDue("", specs, isPinned);
}

/** A unit starts in `/` with an empty environment. */
function inheritedSettings({ step: { state } }: FixTarget): string[] {
  const maps = itemsOf(argumentOf(state, "env"));
  const names = maps.flatMap((map) =>
    orRefuse(map.kind === "map" && map.entries).map(({ key }) => orRefuse(/^\w+$/.exec(textOf(key) ?? ""))[0]),
  );
  return [
    ...(state.arguments.has("cwd") ? ['-p WorkingDirectory="$PWD"'] : []),
    ...names.map((name) => `--setenv=${name}="$${name}"`),
  ];
}
