// Reads command lines and scripts in sh, PowerShell and cmd, for all three front ends, and says what they do to lifelines.
// Each folder imports only from those before it: words → syntax → shell → programs. firewall/ needs only words.

import { callSaltFunction } from "./programs/salt.ts";
import { KNOWN_PROGRAMS } from "./programs/table.ts";
import { Call } from "./shell/call.ts";
import { Host } from "./shell/host.ts";
import { Interpreter, MAX_DEPTH, TOO_DEEP } from "./shell/interpreter.ts";
import { firstFrame } from "./shell/shell.ts";
import { guessDialect } from "./syntax/dialect.ts";
import type { Dialect, ReadOptions, ScriptAnalysis } from "./words/command.ts";

export type { Command, CommandEffect, Dialect, ReadOptions, Script, ScriptAnalysis, Task } from "./words/command.ts";

/** The commands of a command line or a script, and what they do to lifelines. Nothing is run. */
export function readScript(text: string, options: ReadOptions = {}): ScriptAnalysis {
  const dialect = options.dialect ?? guessDialect(text);
  return read([], dialect, options, (call) => call.runText(text, dialect, call.frame, options.args));
}

/** The same for a program that is started with no shell. */
export function readWords(words: readonly string[], options: ReadOptions = {}): ScriptAnalysis {
  const dialect = options.dialect ?? guessDialect(words[0] ?? "");
  return read(words, dialect, options, (call) => call.perform());
}

/**
 * The same for a function of Salt's, such as `service.restart` or `cmd.run`. Arguments are plain data.
 * What Salt does itself, and not through a shell, has the function's name as its command's `program`.
 */
export function readSaltCall(
  fun: string,
  args: readonly unknown[],
  kwargs: Readonly<Record<string, unknown>>,
  options: ReadOptions = {},
): ScriptAnalysis {
  return read([fun], options.dialect ?? "sh", options, (call) => callSaltFunction(call, fun, args, kwargs));
}

export function effectsOfSaltCall(...call: Parameters<typeof readSaltCall>): ScriptAnalysis["effects"] {
  return readSaltCall(...call).effects;
}

function read(
  words: readonly string[],
  dialect: Dialect,
  options: ReadOptions,
  start: (call: Call) => void,
): ScriptAnalysis {
  const host = new Host(options);
  const frame = firstFrame(dialect, options.timing ?? { attachment: "inline" }, options.directory);
  try {
    start(new Call(new Interpreter(host, KNOWN_PROGRAMS), words, frame));
  } catch (error) {
    // Text can be nested deeper than the stack in more ways than are counted. What was read by then stands.
    if (!(error instanceof RangeError)) throw error;
    host.passLimit(TOO_DEEP, MAX_DEPTH);
  }
  return { commands: host.commands, effects: host.effects, tasks: host.tasks, limit: host.limit };
}
