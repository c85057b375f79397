import { contains } from "../../../base/text/span.ts";
import { type Command, readScript } from "../../../syntax/commands/read.ts";
import { itemsOf, textOf } from "../../../syntax/yaml/node.ts";
import type { State } from "../../compile/model.ts";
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
  const { state } = target.step;
  const { declaration } = state;
  const command = orRefuse(effect.command);
  refuseUnless(!state.fun.endsWith("script") && state.namesIndex === 0 && canOutliveJob(target));
  refuseIfArgumentsVary(sameCommand(target), (name) => ["shell", "cwd", "env", "bg"].includes(name));
  refuseUnless(!command.script || !state.name.includes("salt://"));
  const foreground = (text: string): string => text.trimEnd().replace(/\s*(?<![&>\\])&\s*(disown.*)?$/, "");
  // A unit ends with its main process, so nothing may be left in the background.
  refuseUnless(
    effect.attachment === "inline" ||
      readScript(foreground(state.name)).commands.every(({ timing }) => timing.attachment === "inline"),
  );
  const typed = foreground(patch.source(state.nameDocument).valueOf(state.nameNode)).replace(`${AFTER_JOB}; `, "");
  // In a unit the parent is systemd, and a quote that Jinja prints would end the unit's own.
  refuseUnless(!/\$\{?PPID/.test(typed) && !printsQuotes(state));
  const names = (effect.packages ?? []).map(({ name }) => name);
  const others = names.filter((name) => !SALT_PACKAGE.test(name) && effect.name !== name);
  const isSplit = others.length > 0 && effect.attachment === "inline";
  const isAlone = target.step.commands.every((each) => each === command || isRefresh(each));
  refuseUnless(!isSplit || (isAlone && !/\n|;$|\s#/.test(typed)));
  const detached = isSplit ? without(typed, others) : typed;
  const due = isGuarded(state) || isSplit || !onlyUpgrades(target.step, command, effect) ? undefined : dueTest(effect);
  const lines = inUnit(target.step, daemon, detached.split("\n"), {
    flags: inheritedSettings(target),
    shell: textArgument(state, "shell"),
    // With no guard the unit runs every time, and must not restart a daemon that it left alone.
    verb: due || isGuarded(state) ? "restart" : "start",
  });
  const inline = isSplit
    ? [
        `${without(
          typed,
          names.filter((name) => !others.includes(name)),
        )} &&`,
      ]
    : [];
  const name = argumentFor("name", [...inline, ...lines].join("\n"));
  const present = declaration.arguments.find((argument) => argument.name === "name");
  const guard = due ? argumentFor("onlyif", due(typed)) : [];
  // Where Jinja chooses among commands, each has a test of its own.
  const isChosen = present && patch.conditionsOf(declaration, present.item).open.length > 0;
  if (present) patch.replaceArgument(present, isChosen ? [...name, ...guard] : name);
  else patch.addArguments(declaration, name);
  for (const argument of declaration.arguments) if (argument.name === "bg") patch.removeArgument(argument);
  if (!isChosen) patch.addArguments(declaration, guard);
  if (!isSplit) patch.setArgument(declaration, "order", "last");
  keepRequisites(patch, target);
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
function onlyUpgrades(step: Step, command: Command, { packages = [] }: StateEffect): boolean {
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
      ` +['"]?${name.replace(/\W/g, "\\$&")}(?:[=-](?:\\{\\{.*?\\}\\}|\\d)[^\\s;&|'"]*)?['"]?(?=[\\s;&|]|$)`,
      "g",
    );
    refuseUnless(text.match(word)?.length === 1);
    return text.replace(word, "");
  }, typed);
}

/** A test for whether the command has anything to do, where its packages are spelt out. */
function dueTest({ command, packages = [] }: StateEffect): ((typed: string) => string) | undefined {
  const manager = PACKAGE_MANAGERS.find(({ host }) => host === HOSTS_BY_PROGRAM[command?.program ?? ""]);
  if (
    !manager ||
    packages.length === 0 ||
    command?.script ||
    command?.words.some((word) => /\.(deb|rpm)$|reinstall/.test(word))
  )
    return undefined;
  const specs = packages.map(({ name, version }) => (version ? manager.pin(name, version) : name));
  const test = manager.isDue(
    "",
    specs,
    packages.every(({ version }) => version),
  );
  return (typed) =>
    orRefuse(specs.every((spec) => withoutTags(typed).includes(spec) && /^[\w.+:=~-]+$/.test(spec)) && test);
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
