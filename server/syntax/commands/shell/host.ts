import type { Command, CommandEffect, ReadOptions, Script, ScriptAnalysis, Task } from "../words/command.ts";
import { pathKey } from "../words/paths.ts";
import { detailOf, tagged } from "../words/values.ts";

/** Ends loops within loops. The bootstrap script, of 9,000 lines, stays well below it. */
const MAX_STEPS = 200_000;

/** The machine that a script runs on: the files and tasks that it has made, and all that it has done so far. */
export class Host {
  commands: Command[] = [];
  effects: CommandEffect[] = [];
  readonly tasks = new Map<string, Task>();
  limit: ScriptAnalysis["limit"];
  private readonly written = new Map<string, string>();
  private steps = 0;

  constructor(private readonly options: ReadOptions) {}

  /** False once the script has taken too many steps. */
  spend(steps = 1): boolean {
    this.steps += steps;
    if (this.steps <= MAX_STEPS) return true;
    this.passLimit("ScriptAnalysis this command takes more than # steps", MAX_STEPS);
    return false;
  }

  passLimit(excess: string, limit: number): void {
    this.limit ??= { excess, limit };
  }

  write(path: string, content: string, appends = false): void {
    const key = pathKey(path);
    if (this.spend(content.length >> 8))
      this.written.set(key, (appends ? (this.written.get(key) ?? "") : "") + content);
  }

  scriptAt(path: string): Script | undefined {
    const text = this.written.get(pathKey(path));
    return text === undefined ? this.options.findScript?.(path) : { text };
  }

  sourceOf(path: string): string | undefined {
    return detailOf("download", this.written.get(pathKey(path))) ?? this.options.sourceOf?.(path);
  }

  contentOf(path: string): string | undefined {
    const source = this.sourceOf(path);
    return this.scriptAt(path)?.text ?? (source && tagged("download", source));
  }

  /** A task with no account is the fault of the step that creates it, and not of one that starts it. */
  taskNamed(name: string): Task | undefined {
    const found = this.tasks.has(name) ? undefined : this.options.findTask?.(name);
    return found ? { ...found, lacksAccount: false } : this.tasks.get(name);
  }

  /** Takes back what a task was to do at its set time. */
  forgetTask(name: string): void {
    this.commands = this.commands.filter(({ timing }) => timing.task !== name);
    this.effects = this.effects.filter(({ task }) => task !== name);
  }
}
