import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Timing, UntimedEffect } from "../../../model/effect.ts";
import { dialectOfScript, PARSERS } from "../syntax/dialect.ts";
import type { Command, Dialect } from "../words/command.ts";
import { fileName, hostPath, onSearchPath, programName } from "../words/paths.ts";
import { inBackground, scheduled } from "../words/timing.ts";
import { detailOf } from "../words/values.ts";
import type { Host } from "./host.ts";
import type { Interpreter } from "./interpreter.ts";
import { childShell, entering, type Frame, type Shell, setArguments, subshell } from "./shell.ts";

/** What a program does when it is called. It gives its output, where that is known. */
export type Program = (call: Call) => unknown;

/** Programs by their names, which are separated by spaces. */
export type Programs = Readonly<Record<string, Program>>;

/** All that is known of programs. */
export interface KnownPrograms {
  named(name: string, dialect: Dialect): Program | undefined;
  /** Runs a file that is known by its name or its source. False for any other. */
  runFile(call: Call, path: string): boolean;
}

const MAX_WRAPPERS = 50;

/** One call of a program, and all that the program can do in turn. */
export class Call {
  readonly program: string;
  readonly args: readonly string[];
  private command: Command | undefined;
  /** It ran something else, which is listed in its place. */
  private peeled = false;

  constructor(
    private readonly interpreter: Interpreter,
    readonly words: readonly string[],
    readonly frame: Frame,
  ) {
    this.program = programName(words[0] ?? "");
    this.args = words.slice(1);
  }

  static inBackground(frame: Frame): Frame {
    const { timing } = frame.shell.clock;
    const detached = frame.outsideUnit ? scheduled(timing, "systemd-run", 0) : inBackground(timing);
    return { ...frame, shell: subshell(frame.shell, detached), statusUsed: false, childOfJob: false };
  }

  get host(): Host {
    return this.interpreter.host;
  }

  get shell(): Shell {
    return this.frame.shell;
  }

  get timing(): Timing {
    return this.shell.clock.timing;
  }

  set timing(timing: Timing) {
    this.shell.clock.timing = timing;
  }

  get onWindows(): boolean {
    return this.frame.platform === "windows";
  }

  perform(program = this.interpreter.programs.named(this.program, this.shell.dialect)): string | undefined {
    if (this.words.length === 0) return undefined;
    if (this.frame.wrappers.length > MAX_WRAPPERS)
      return void this.host.passLimit("This runs a command through more than # others", MAX_WRAPPERS);
    const { timing } = this;
    const output = program ? program(this) : this.runFile();
    if (!this.peeled) this.record(timing);
    return typeof output === "string" ? output : undefined;
  }

  does(effect: UntimedEffect, timing = this.timing): void {
    const platform = effect.platform ?? this.frame.platform;
    this.host.effects.push({ ...timing, ...effect, platform, command: this.record(this.timing) });
  }

  path(written: string): string {
    return hostPath(this.shell.directory, written);
  }

  /** The frame of a process that is started for this one, and that it does not wait for. */
  handedOver(timing: Timing, platform = this.frame.platform): Frame {
    return { ...Call.inBackground(this.frame), shell: subshell(this.shell, timing), platform, input: undefined };
  }

  run(words: readonly string[], frame = this.frame): string | undefined {
    return words.length > 0 ? new Call(this.interpreter, words, this.peel(frame)).perform() : undefined;
  }

  /** Runs a file as a script, whatever its name. */
  runScript(words: readonly string[], dialect: Dialect, frame = this.frame, inSameShell = false): string | undefined {
    const call = new Call(this.interpreter, words, this.peel(frame));
    return call.perform(() => call.runFile(dialect, inSameShell));
  }

  /** Runs text in a new shell. */
  runText(text: string, dialect: Dialect, frame = this.frame, args?: readonly string[]): string | undefined {
    const url = detailOf("download", text);
    if (url) return this.runScript([url, ...(args ?? [])], dialect, frame);
    const shell = childShell(frame, dialect);
    if (args) setArguments(shell, args);
    shell.exitsOnError =
      /^#![^\n]* -\w*e/.test(text) || (this.program.endsWith("sh") && /^-\w*e/.test(this.args[0] ?? ""));
    const platform = dialect === "sh" ? frame.platform : "windows";
    const output = this.evaluate(text, { ...frame, shell, platform, environment: [], input: undefined });
    for (const trap of shell.traps.splice(0)) trap();
    return output;
  }

  /** Runs text in the shell of the frame. */
  evaluate(text: string, frame = this.frame): string | undefined {
    if (!this.host.spend(text.length >> 6)) return undefined;
    return this.interpreter.run(PARSERS[frame.shell.dialect](text.replaceAll("\r\n", "\n")), this.peel(frame));
  }

  private runFile(dialect?: Dialect, inSameShell = false): string | undefined {
    const [written = ""] = this.words;
    const named = detailOf("download", written) ?? written;
    const searched = !dialect && !this.onWindows && fileName(named) === named;
    for (const path of searched ? onSearchPath(named) : [this.path(named)]) {
      if (this.interpreter.programs.runFile(this, path)) return undefined;
      const script = hasUnknown(fileName(path)) ? undefined : this.host.scriptAt(path);
      if (!script || detailOf("download", script.text)) continue;
      const language = dialect ?? script.dialect ?? dialectOfScript(path, script.text);
      const entered = entering(this.frame, path, this.args);
      if (!language || !entered) return undefined;
      const { place, environment } = entered;
      const folder = path.slice(0, -fileName(path).length);
      const frame: Frame = {
        ...entered,
        place: script.path ? { range: place.range, script: { path: script.path, locate: script.locate } } : place,
        environment: [...environment, ["0", path], ["~dp0", folder], ["psscriptroot", folder.slice(0, -1)]],
      };
      return inSameShell ? this.evaluate(script.text, frame) : this.runText(script.text, language, frame, this.args);
    }
    return undefined;
  }

  private peel(frame: Frame): Frame {
    this.peeled = true;
    return this.program ? { ...frame, wrappers: [...frame.wrappers, this.program] } : frame;
  }

  private record(timing: Timing): Command {
    if (this.command) return this.command;
    const { place, shell, conditional, statusUsed, redirects, input, wrappers } = this.frame;
    const range = place.range ?? { start: 0, end: 0 };
    this.command = {
      program: this.program,
      words: this.words,
      redirects,
      input,
      wrappers,
      dialect: shell.dialect,
      directory: shell.directory,
      timing,
      conditional: conditional || shell.mayHaveExited,
      statusUsed,
      range,
      script: place.script && { path: place.script.path, range: place.script.range ?? range },
    };
    this.host.commands.push(this.command);
    return this.command;
  }
}
