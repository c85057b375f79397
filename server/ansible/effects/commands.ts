import type { Timing } from "../../model/effect.ts";
import { type ReadOptions, readScript, readWords, type ScriptAnalysis } from "../../syntax/commands/read.ts";
import { dialectOfScript } from "../../syntax/commands/syntax/dialect.ts";
import { wordsOf } from "../tasks/arguments.ts";
import { type Arguments, type PlayTask, perTask } from "../tasks/play-task.ts";
import { textOfData, textsOfData } from "../tasks/templating.ts";
import { sourceText } from "./files.ts";

/** With `async`, the task's work goes on when the connection ends. `poll: 0` alone changes nothing. */
export function isAsync(step: PlayTask): boolean {
  const seconds = textOfData(step.keyword("async"));
  return seconds !== undefined && Number(seconds) !== 0;
}

export function timingOf(step: PlayTask): Timing {
  return { attachment: isAsync(step) ? "child" : "inline", delay: 0 };
}

type Reader = (line: string, options: ReadOptions, step: PlayTask, args: Arguments) => ScriptAnalysis;

const READERS: Readonly<Record<string, Reader>> = {
  shell: (line, options) => readScript(line, { ...options, dialect: "sh" }),
  // It also serves hosts that have no sh.
  raw: (line, options) => readScript(line, options),
  command: (line, options, _, { argv }) =>
    readWords(argv ? textsOfData(argv) : wordsOf(line), { ...options, dialect: "sh" }),
  win_shell: (line, options, _, { executable }) =>
    readScript(line, { ...options, dialect: /cmd/.test(textOfData(executable) ?? "") ? "cmd" : "powershell" }),
  win_command: (line, options) => readScript(line, { ...options, dialect: "cmd" }),
  script: (line, options, step) => {
    const [name = "", ...args] = wordsOf(line);
    const text = sourceText(step, name, "files") ?? "";
    const dialect = dialectOfScript(name, text);
    return readScript(dialect ? text : "", { ...options, dialect, args });
  },
};

/** What each call of a task runs. Empty for a module that takes no command. */
export const readingsOf = perTask((step): readonly ScriptAnalysis[] => {
  const reader = Object.hasOwn(READERS, step.module) ? READERS[step.module] : undefined;
  if (!reader) return [];
  const timing = timingOf(step);
  const readings = step.calls.map((args) =>
    reader(textOfData(args.cmd) ?? "", { timing, directory: textOfData(args.chdir) }, step, args),
  );
  step.results.limit ??= readings.find(({ limit }) => limit)?.limit;
  return readings;
});
