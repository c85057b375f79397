// The commands that the reader gives, and what their words mean by themselves: options, paths, times, and the names of
// services, packages and installers. Nothing in this folder needs a running shell.

import type { Range } from "../../../base/text/span.ts";
import type { Effect, Timing } from "../../../model/effect.ts";
import type { When } from "./timing.ts";

export type Dialect = "sh" | "powershell" | "cmd";

/** A simple command, with its wrappers peeled off and its variables filled in. */
export interface Command {
  /** The base name, in lower case and without `.exe`, `.bat` or `.cmd`. */
  readonly program: string;
  /** The program as written, then its arguments, all unquoted. */
  readonly words: readonly string[];
  /** The files that its output is redirected to. */
  readonly redirects: readonly string[];
  /** What is piped into it, where that is known. */
  readonly input: string | undefined;
  /** The programs that it is run through, outermost first. */
  readonly wrappers: readonly string[];
  readonly dialect: Dialect;
  readonly directory: string | undefined;
  readonly timing: Timing;
  /** It runs only if some test comes out one way. `sleep 5 && …` is no test. */
  readonly conditional: boolean;
  /** Something depends on its exit status: `if`, `&&`, `$?`, `set -e`, or its being the last command. */
  readonly statusUsed: boolean;
  /** The simple command of the top-level text that is, or leads to, this one. Wrappers are included. */
  readonly range: Range;
  /** The same for the script file that it lies in. */
  readonly script: { readonly path: string; readonly range: Range } | undefined;
}

export interface CommandEffect extends Effect {
  readonly command: Command;
}

/** Commands and effects are in the order written. */
export interface ScriptAnalysis {
  readonly commands: readonly Command[];
  readonly effects: readonly CommandEffect[];
  /** The Windows tasks that it creates, by their names in lower case. */
  readonly tasks: ReadonlyMap<string, Task>;
  /** The first limit that kept a part of it from being read, as `pastLimit` takes it. */
  readonly limit?: { readonly excess: string; readonly limit: number };
}

export interface Script {
  readonly text: string;
  /** Where it lies in the workspace. */
  readonly path?: string;
  readonly dialect?: Dialect;
  /** For a rendered template: where a range of `text` was typed. */
  readonly locate?: (range: Range) => Range;
}

/** A Windows task. */
export interface Task {
  readonly name: string;
  readonly line: string;
  /** `never` for one that recurs or has no trigger: it concerns the run only if the run starts it. */
  readonly when: When | "never";
  readonly lacksAccount?: boolean;
}

export interface ReadOptions {
  /** Guessed from the text when left out. */
  readonly dialect?: Dialect;
  /** What the caller imposes: `bg: True` is `child`. */
  readonly timing?: Timing;
  readonly directory?: string;
  /** The text's own `$1`, `$2` and so on. */
  readonly args?: readonly string[];
  /** The script that the run puts at a path of the host. Compare paths by `pathKey`. */
  readonly findScript?: (path: string) => Script | undefined;
  /** The task of this name, in lower case, that another step of the run creates. */
  readonly findTask?: (name: string) => Task | undefined;
  /** Where the run downloads a file of the host from. */
  readonly sourceOf?: (path: string) => string | undefined;
}
