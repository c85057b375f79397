import escapeRegExp from "escape-string-regexp";
import type { Command } from "../../../syntax/commands/read.ts";
import type { State } from "../../compile/model.ts";
import { keywordsOf } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { indented } from "../edit/layout.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { withoutTags } from "../edit/scalars.ts";
import { recast } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { COMMENT, callOf, IMPORT, MINION_PACKAGE, SALT_PACKAGE, type Version } from "./formula.ts";
import { guardSettingsOf } from "./guards.ts";

/** Words that choose a source, waive a signature or ask for something else than an upgrade. */
const SPECIAL =
  /^(-[trc]$|--(\w*repo|from|target-release|default-release|disableexcludes|releasever|reinstall|nogpgcheck|no-gpg-checks|allow-unauthenticated)|(downgrade|reinstall)$)/;
/** They only start the upgrade, or put it off. */
const IDLE = /^(sleep|exec|disown|set|export|true|:|cmd\.run\w*)$/;
const UPGRADES_ONLY = /^(--only-upgrade|up|update|upgrade)$/;

/** Makes a command or a `module.run` that does nothing but upgrade Salt a call of the formula. */
export function replaceWithFormula(patch: Patch, target: FixTarget, effect: StateEffect): void {
  const { step } = target;
  const { state, document } = step;
  const { declaration } = state;
  refuseUnless(
    target.everywhere.every(({ at }) => at.start === step.at.start),
    "Jinja chooses among several commands for this state, and one call of the upgrade formula can't stand for them all.",
  );
  refuseIfMoreIsDone(step, effect);
  refuseUnless(
    guardSettingsOf(state).length === 0 && !state.arguments.has("runas") && !setsProxy(state),
    "The state runs under a user, a shell or an environment of its own, which the upgrade formula would lose.",
  );
  const source = patch.source(document);
  const isCommand = state.module === "cmd";
  const typed = isCommand ? source.valueOf(state.nameNode) : source.written(orRefuse(declaration.moduleEntry).value);
  const words = effect.command?.words ?? [];
  refuseUnless(
    !words.some((word) => SPECIAL.test(word)) && (isCommand || !/sources|repo:|skip_verify|reinstall/.test(typed)),
    "The upgrade formula takes the host's package sources as they are, and this state has options that it would lose.",
  );
  const version = versionIn(typed, effect);
  refuseUnless(
    !(
      isCommand &&
      withoutTags(typed.replaceAll(version?.typed ?? "", "")) !== typed.replaceAll(version?.typed ?? "", "")
    ),
    "Jinja writes a part of the command other than the version, and the upgrade formula would lose that.",
  );
  recast(patch, target, state.fun.startsWith("wa") ? "cmd.wait" : "cmd.run", [callOf(declaration, version)]);
  patch.allow(declaration, "change wholly");
  // The formula sets it.
  for (const argument of declaration.arguments) if (argument.name === "order") patch.removeArgument(argument);
  const { start, indent } = source.block(declaration.idEntry.key, declaration.idEntry.value);
  patch.write(source.path, { start, end: start }, `${indented([IMPORT, `# ${COMMENT}`], indent).join("\n")}\n`);
}

/** The formula refreshes the indexes and restarts Salt's services too, but installs no package that is missing. */
function refuseIfMoreIsDone(step: Step, { command, packages = [] }: StateEffect): void {
  const isOnSalt = ({ lifeline, action, command: own, withOthers }: StateEffect): boolean =>
    lifeline.startsWith("salt-") &&
    !withOthers &&
    (action === "upgrade" ? own === command : /^(re)?start$|^stop$/.test(action));
  const isCovered = (each: Command): boolean =>
    !each.script &&
    (IDLE.test(each.program) || isRefresh(each) || step.effects.some((effect) => (effect.command ?? each) === each));
  refuseUnless(
    step.effects.every(isOnSalt) && step.commands.every(isCovered) && step.calls.length === 1 && !step.limit,
    "The command does more than upgrade Salt, and the upgrade formula would not do the rest.",
  );
  const allowed = command?.words.some((word) => UPGRADES_ONLY.test(word)) ? SALT_PACKAGE : MINION_PACKAGE;
  const other = packages.find(({ name }) => !allowed.test(name.replace(/-?\*$/, "")));
  refuseUnless(
    !other,
    `The command installs ${other?.name}, which the upgrade formula would not: give that a pkg state of its own.`,
  );
}

function isRefresh({ program, words }: Command): boolean {
  const verbs = /^apt/.test(program) ? /^(update|clean)$/ : /^(clean|makecache|refresh|ref)$/;
  return /^(apt(-get|itude)?|yum|dnf|zypper)$/.test(program) && words.some((word) => verbs.test(word));
}

function versionIn(typed: string, { packages = [] }: StateEffect): Version | undefined {
  const pinned = packages.find(({ version }) => version);
  if (!pinned?.version) return undefined;
  const after = new RegExp(
    `(?:${escapeRegExp(pinned.name)}(?:[=-]|: *)|version: *)['"]?((?:\\{\\{.*?\\}\\}|[^\\s;&|'",)\\]}])+)`,
  );
  return {
    rendered: pinned.version,
    typed: orRefuse(after.exec(typed)?.[1], "Belay can't tell where the version is written."),
  };
}

/** Other variables only keep a package manager from asking questions. */
function setsProxy(state: State): boolean {
  return /proxy/i.test(JSON.stringify(keywordsOf(state).env ?? "") + state.name);
}
