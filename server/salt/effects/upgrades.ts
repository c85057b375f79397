import { hasUnknown } from "../../base/text/unknown.ts";
import { releaseOf, sameVersion } from "../../base/versions/version.ts";
import type { Lifeline } from "../../model/effect.ts";
import { readScript } from "../../syntax/commands/read.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import { pillarPrintedIn } from "../tree/pillar.ts";
import { textsArgument } from "./arguments.ts";
import { pinOf, type StateEffect } from "./effects.ts";
import type { Step } from "./step.ts";

/** The package that Salt's Windows repository installs, through a task. */
const WINREPO_PACKAGE = /^salt-minion-py[23]$/;
const PRESENCE_TESTS = new Set(["which", "command", "type", "hash", "test", "[", "dpkg", "dpkg-query", "rpm", "ls"]);

/** The step's upgrades of a lifeline that can really change what is running. */
export function upgradesIn(step: Step, lifeline: Lifeline = "salt-minion"): StateEffect[] {
  const upgrades = step.effects.filter((effect) => effect.lifeline === lifeline && effect.action === "upgrade");
  if (upgrades.length === 0 || isFirstInstall(step)) return [];
  const running = step.settings.saltVersion ?? step.workspace.options.grains?.saltversion;
  return upgrades.filter((effect) => {
    const pin = pinOf(effect);
    if (pin === undefined) return true;
    return (hasUnknown(pin) ? versionsInPillar(step) : [pin]).some((version) => !isMet(version, running));
  });
}

/** Salt's package module on Windows runs the installer as the repository's definition says, which is judged there. */
export function goesThroughWinrepo(step: Step, { command, name = "", format }: StateEffect): boolean {
  return !command && !format && (step.isOnWindows || WINREPO_PACKAGE.test(name));
}

/** The versions of Salt that the tree's own pillar gives to a state. */
function versionsInPillar({ workspace, state: { declaration } }: Step): string[] {
  return pillarPrintedIn(workspace, declaration.document, declaration.idEntry.value)
    .map((value) => textOf(value) ?? "")
    .filter((text) => /^\d{4}\.\d/.test(text) && !hasUnknown(text));
}

function isMet(pin: string, running: unknown): boolean {
  return typeof running === "string" && sameVersion(releaseOf(pin.replace(/^==?/, "")), releaseOf(running));
}

/** The state runs only where Salt is absent, so no minion can be its parent. */
function isFirstInstall({ state }: Step): boolean {
  const namesSalt = (text: string): boolean => /salt-(minion|call|master)(\.exe|\.bat)?$/i.test(text);
  const testsPresence = (test: string): boolean => {
    const [command, ...others] = readScript(test).commands;
    return (
      command !== undefined &&
      others.length === 0 &&
      PRESENCE_TESTS.has(command.program) &&
      namesSalt(command.words.filter((word) => word !== "]").at(-1) ?? "")
    );
  };
  const unless = textsArgument(state, "unless");
  return textsArgument(state, "creates").some(namesSalt) || (unless.length > 0 && unless.every(testsPresence));
}
