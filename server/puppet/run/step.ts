import type { Span } from "../../base/text/span.ts";
import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import type { Action, Effect, Lifeline, PackageFormat, Timing } from "../../model/effect.ts";
import type { Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";
import { packageRequest } from "../../syntax/commands/programs/packages.ts";
import { type Command, type Dialect, type ReadOptions, readScript, readWords } from "../../syntax/commands/read.ts";
import { installerOf } from "../../syntax/commands/words/installers.ts";
import { lifelineOfPackage, lifelineOfService, lifelineOnWindows } from "../../syntax/commands/words/names.ts";
import { fileName } from "../../syntax/commands/words/paths.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { flatten, isHash, isList, textOf } from "../evaluate/values.ts";
import type { Run } from "./run.ts";

export interface StepEffect extends Effect {
  /** The attribute that causes it. */
  readonly attribute: string;
  readonly command?: Command;
}

export interface StepCommand {
  readonly attribute: string;
  readonly command: Command;
}

const PROVIDER_DIALECTS: Readonly<Record<string, Dialect>> = {
  powershell: "powershell",
  pwsh: "powershell",
  shell: "sh",
};
const PROVIDER_FORMATS: Readonly<Record<string, PackageFormat>> = { windows: "msi", chocolatey: "chocolatey" };
/** A `puppet` from these is a library, and not the agent that is running. */
const LIBRARY_PROVIDERS = /gem$|^pip|^npm$/;
const NEW_VERSION = /^(latest$|[<>=~ ]*\d)/;

/** A resource that is applied, and what it does to lifelines. */
export class Step {
  readonly effects: StepEffect[] = [];
  readonly commands: StepCommand[] = [];
  /** Its command lines, and the scripts that they run. */
  readonly texts: string[] = [];
  /** The note for a limit that kept a part of a command from being read. */
  limit: Problem | undefined;
  private named: readonly (Lifeline | undefined)[] | undefined;

  constructor(
    readonly resource: Resource,
    private readonly run: Run,
  ) {
    if (resource.type === "exec") this.readExec();
    else if (resource.type === "package") this.readPackage();
    else if (resource.type === "service") this.readService();
    else if (resource.type === "scheduled_task") this.readTask();
  }

  get at(): Span {
    return this.resource.at;
  }

  get label(): string {
    return this.resource.label;
  }

  /** The steps that are sure to be applied after it, in order. */
  get later(): Step[] {
    return this.run.stepsAfter(this.resource);
  }

  /** Nothing unknown could move it. Otherwise only the steps that edges put after it are `later`. */
  get isSettled(): boolean {
    return this.run.graph.isSettled(this.resource);
  }

  /** It is of a type that runs commands, or that changes packages or services. */
  get acts(): boolean {
    return ["exec", "package", "service", "scheduled_task"].includes(this.resource.type);
  }

  /** Whether it acts on a lifeline, or could with other values for its attributes and for what is unknown. */
  mayActOn(lifeline: Lifeline): boolean {
    if (!this.acts) return false;
    const { resource, effects, commands } = this;
    if (!this.named) {
      const open = commands.filter(({ command }) => command.words.some(hasUnknown));
      const words = open.flatMap(({ command }) => command.words);
      if (resource.type === "package" || resource.type === "service")
        words.push(resource.subject, ...resource.texts("source"));
      this.named = words.flatMap(lifelinesNamedBy);
    }
    return this.named.includes(lifeline) || effects.some((it) => it.lifeline === lifeline);
  }

  effectsOn(lifeline: Lifeline, ...actions: Action[]): StepEffect[] {
    return this.effects.filter((effect) => effect.lifeline === lifeline && actions.includes(effect.action));
  }

  private readPackage(): void {
    const { resource } = this;
    const provider = resource.text("provider") ?? "";
    if (!NEW_VERSION.test(resource.text("ensure") ?? "") || LIBRARY_PROVIDERS.test(provider)) return;
    const source = resource.text("source") ?? "";
    const installer = installerOf(source) ?? installerOf(this.run.files.sourceOf(source) ?? "");
    const name =
      /\.(deb|rpm)$/.test(source) && !lifelineOfPackage(resource.subject)
        ? packageRequest(source).name
        : resource.subject;
    const listed = lifelineOnWindows("package", resource.subject);
    const named = listed ?? lifelineOfPackage(name)?.lifeline;
    const lifeline = installer?.lifeline ?? named;
    const format = installer?.format ?? (listed || /\.msi$/i.test(source) ? "msi" : PROVIDER_FORMATS[provider]);
    const platform = format && "windows";
    if (lifeline)
      this.effects.push({ lifeline, action: "upgrade", attachment: "inline", format, platform, attribute: "ensure" });
  }

  private readService(): void {
    const { resource } = this;
    const lifeline = lifelineOfService(resource.subject);
    const stops = ["stopped", "false"].includes(resource.text("ensure") ?? "");
    const hasOwnCommands = ["stop", "restart"].some((it) => resource.value(it) !== undefined);
    if (!(lifeline || hasOwnCommands) || !(stops || this.run.mayRefresh(resource))) return;
    const action = stops ? "stop" : "restart";
    const hasNoRestart = resource.text("hasrestart") === "false" && resource.value("restart") === undefined;
    const attribute = hasNoRestart ? "stop" : action;
    if (resource.value(attribute) !== undefined) this.readAttribute(attribute);
    else if (lifeline) this.effects.push({ lifeline, action, attachment: "inline", attribute });
  }

  private readExec(): void {
    const isAlways = (guard: string, program: string): boolean =>
      this.resource.texts(guard).some((line) => line.replace(/^(\/usr)?\/bin\//, "") === program);
    const neverRuns = isAlways("onlyif", "false") || isAlways("unless", "true");
    for (const it of neverRuns ? [] : ["onlyif", "unless", "command", "refresh"]) this.readAttribute(it);
  }

  /** A task that recurs is like a cron entry, and no part of this run. */
  private readTask(): void {
    const { resource } = this;
    const runsOnce = flatten(resource.value("trigger")).some((it) => isHash(it) && it.get("schedule") === "once");
    if (!runsOnce || resource.text("ensure") === "absent" || resource.text("enabled") === "false") return;
    const line = `"${resource.text("command") ?? ""}" ${resource.text("arguments") ?? ""}`;
    this.read("command", line, "cmd", { attachment: "scheduled", scheduler: "task", atClockTime: true });
  }

  private readAttribute(attribute: string): void {
    const { resource } = this;
    const value = resource.value(attribute) ?? (attribute === "command" ? resource.title : undefined);
    const dialect = PROVIDER_DIALECTS[resource.text("provider") ?? ""];
    // A list is one command's words, except in a guard, where it holds several commands.
    const isGuard = attribute === "onlyif" || attribute === "unless";
    for (const line of isGuard && isList(value) ? value : [value]) {
      if (typeof line === "string") this.read(attribute, line, dialect);
      else if (isList(line)) this.read(attribute, line.map(textOf), dialect);
    }
  }

  private read(attribute: string, line: string | string[], dialect: Dialect | undefined, timing?: Timing): void {
    const options: ReadOptions = {
      dialect,
      timing,
      directory: this.resource.text("cwd"),
      sourceOf: (path) => this.run.files.sourceOf(path),
      findScript: (path) => {
        const script = this.run.files.scriptAt(path);
        if (script) this.texts.push(script.text);
        return script;
      },
    };
    this.texts.push(String(line));
    const { commands, effects, limit } =
      typeof line === "string" ? readScript(line, options) : readWords(line, options);
    this.limit ??= limit && pastLimit(this.resource.spanOf(attribute), limit.excess, limit.limit);
    for (const command of commands) {
      this.commands.push({ attribute, command });
      const lifeline = killedOnWindows(command);
      if (lifeline) this.effects.push({ ...command.timing, lifeline, action: "kill", attribute, command });
    }
    for (const effect of effects) if (effect.format !== "gem") this.effects.push({ ...effect, attribute });
  }
}

/** The lifelines that a word names in any sense. A part of it that is unknown may be empty, or its version. */
function lifelinesNamedBy(word: string): (Lifeline | undefined)[] {
  return (hasUnknown(word) ? ["", "1"] : [""]).flatMap((filler) => {
    const name = fileName(word.replaceAll(UNKNOWN, filler));
    const files = [lifelineOfPackage(packageRequest(name).name), installerOf(name)];
    return [lifelineOfService(name), lifelineOnWindows("package", name), ...files.map((it) => it?.lifeline)];
  });
}

/** The lifeline whose interpreter a command kills by name. A filter may spare it. */
function killedOnWindows({ program, words }: Command): Lifeline | undefined {
  if (!/^(taskkill|stop-process)$/.test(program) || words.some((word) => /^[-/](fi|s|whatif)$/i.test(word)))
    return undefined;
  return words.map((word) => lifelineOnWindows("process", word)).find(Boolean);
}
