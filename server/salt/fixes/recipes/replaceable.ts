import type { Command } from "../../../syntax/commands/read.ts";
import { CONTROL } from "../../effects/arguments.ts";
import type { StateBehaviour } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import type { Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";

/** Commands that may just as well wait for the job's end with a restart. */
const INCIDENTAL =
  /^(sleep|start-sleep|timeout|ping|echo|printf|logger|wall|date|true|:|exec|exit|disown|sync|set|cd|get-service|write-host|write-output)$/;

/** The step does nothing that the rest of the run could be waiting for. */
export function doesNothingElse({ commands, effects }: StateBehaviour): boolean {
  return commands.every(
    (command) =>
      !command.script &&
      (INCIDENTAL.test(command.program) ||
        command.program.startsWith("cmd.") ||
        command.timing.attachment !== "inline" ||
        command.words.includes("daemon-reload") ||
        effects.some((effect) => effect.lifeline !== "network" && (effect.command ?? command) === command)),
  );
}

export const DOES_MORE = "The state also does other work, which the new command would lose.";

/** Nothing is lost if its command goes: no test, no message, no file that it writes and no other service. */
export function isReplaceable(step: Step): boolean {
  const { commands, effects } = step;
  const isIdle = ({ program, words }: Command): boolean =>
    (INCIDENTAL.test(program) && !/^(logger|wall)$/.test(program)) ||
    program.includes(".") ||
    // Salt's own restart reloads a unit that has changed.
    words.includes("daemon-reload");
  const acts = (command: Command): boolean => effects.some((effect) => (effect.command ?? command) === command);
  return (
    doesNothingElse(step) &&
    effects.every(({ withOthers, command }) => !withOthers && !command?.conditional) &&
    commands.every((command) => (acts(command) || isIdle(command)) && command.redirects.every(isLog))
  );
}

function isLog(path: string): boolean {
  return /\.(log|out)$|[\\/]logs?[\\/]/i.test(path);
}

/** What pillar may set otherwise must go into the new arguments as it was typed. */
export function refuseIfPillarValueIsLost(patch: Patch, { state, document }: Step, kept: string): void {
  const acting = state.declaration.arguments.filter(({ name }) => !CONTROL.test(name));
  const { text, path } = patch.source(document);
  for (const { start, end, tag } of document.rendering.map.guessedValues) {
    if (acting.some(({ key, value }) => key.start <= start && end <= value.end))
      refuseUnless(
        tag.path === path && kept.includes(text.slice(tag.start, tag.end)),
        "Pillar can change one of its arguments, and the new command would lose that.",
      );
  }
}
