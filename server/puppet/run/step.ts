import type { Action, Effect, Lifeline, PackageFormat, Timing } from "../../model/effect.ts";
import { packageRequest } from "../../syntax/commands/programs/packages.ts";
import { type Command, type Dialect, type ReadOptions, readScript, readWords } from "../../syntax/commands/read.ts";
import { installerOf } from "../../syntax/commands/words/installers.ts";
import { lifelineOfPackage, lifelineOfService } from "../../syntax/commands/words/names.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { flatten, isHash, isList, textOf } from "../evaluate/values.ts";
import type { HostFiles } from "./files.ts";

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

  constructor(
    readonly resource: Resource,
    private readonly files: HostFiles,
    isRefreshed: () => boolean,
  ) {
    if (resource.type === "exec") for (const it of ["onlyif", "unless", "command", "refresh"]) this.readAttribute(it);
    else if (resource.type === "package") this.readPackage();
    else if (resource.type === "service") this.readService(isRefreshed);
    else if (resource.type === "scheduled_task") this.readTask();
  }

  effectsOn(lifeline: Lifeline, ...actions: Action[]): StepEffect[] {
    return this.effects.filter((effect) => effect.lifeline === lifeline && actions.includes(effect.action));
  }

  private readPackage(): void {
    const { resource } = this;
    const provider = resource.text("provider") ?? "";
    if (!NEW_VERSION.test(resource.text("ensure") ?? "") || LIBRARY_PROVIDERS.test(provider)) return;
    const source = resource.text("source") ?? "";
    const installer = installerOf(source) ?? installerOf(this.files.sourceOf(source) ?? "");
    const name =
      /\.(deb|rpm)$/.test(source) && !lifelineOfPackage(resource.subject)
        ? packageRequest(source).name
        : resource.subject;
    // Windows lists the agent by its display name.
    const isListed = /^(puppet|openvox) agent\b/i.test(resource.subject);
    const named = isListed ? "puppet-agent" : lifelineOfPackage(name)?.lifeline;
    const lifeline = installer?.lifeline ?? named;
    const format = installer?.format ?? (isListed || /\.msi$/i.test(source) ? "msi" : PROVIDER_FORMATS[provider]);
    const platform = format && "windows";
    if (lifeline)
      this.effects.push({ lifeline, action: "upgrade", attachment: "inline", format, platform, attribute: "ensure" });
  }

  private readService(isRefreshed: () => boolean): void {
    const { resource } = this;
    const lifeline = lifelineOfService(resource.subject);
    const stops = ["stopped", "false"].includes(resource.text("ensure") ?? "");
    const hasOwnCommands = ["stop", "restart"].some((it) => resource.value(it) !== undefined);
    if (!(lifeline || hasOwnCommands) || !(stops || isRefreshed())) return;
    const action = stops ? "stop" : "restart";
    const hasNoRestart = resource.text("hasrestart") === "false" && resource.value("restart") === undefined;
    const attribute = hasNoRestart ? "stop" : action;
    if (resource.value(attribute) !== undefined) this.readAttribute(attribute);
    else if (lifeline) this.effects.push({ lifeline, action, attachment: "inline", attribute });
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
      sourceOf: (path) => this.files.sourceOf(path),
      findScript: (path) => {
        const script = this.files.scriptAt(path);
        if (script) this.texts.push(script.text);
        return script;
      },
    };
    this.texts.push(String(line));
    const { commands, effects } = typeof line === "string" ? readScript(line, options) : readWords(line, options);
    for (const command of commands) {
      this.commands.push({ attribute, command });
      if (killsEveryRuby(command))
        this.effects.push({ ...command.timing, lifeline: "puppet-agent", action: "kill", attribute, command });
    }
    for (const effect of effects) if (effect.format !== "gem") this.effects.push({ ...effect, attribute });
  }
}

/** On Windows that is the name of the agent's process. A filter may spare it. */
function killsEveryRuby({ program, words }: Command): boolean {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  return /^(taskkill|stop-process)$/.test(program) && has(/^ruby(\.exe)?$/i) && !has(/^[-/](fi|s|whatif)$/i);
}
