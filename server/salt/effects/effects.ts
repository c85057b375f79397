// What a state does to lifelines and to the files of its host. A state becomes calls of Salt's functions (calls.ts),
// whose commands and scripts are read (script-analyses.ts). Rules see the result through `Step`.

import type { Effect } from "../../model/effect.ts";
import type { Command, ScriptAnalysis } from "../../syntax/commands/read.ts";
import { effectsOfPackages } from "../../syntax/commands/words/names.ts";
import type { State } from "../compile/model.ts";
import type { SaltCall } from "./calls.ts";
import type { DeliveredFiles } from "./deliveries.ts";
import { effectsOfFormula, formulaVersionOf } from "./formula.ts";
import { effectsOfPackageState } from "./packages.ts";
import { saltNamedByPillar } from "./pillar-names.ts";
import { analysesOf } from "./script-analyses.ts";

export interface StateEffect extends Effect {
  /** The shell command that does it; `undefined` where Salt's own code does. */
  readonly command?: Command;
}

export interface StateBehaviour {
  readonly effects: readonly StateEffect[];
  /** Shell commands, those of delivered scripts among them, and calls of Salt's functions under their dotted names. */
  readonly commands: readonly Command[];
  readonly limit?: ScriptAnalysis["limit"];
}

const HARMLESS: StateBehaviour = { effects: [], commands: [] };

/** What a state does in a run, which decides its triggers and the scripts that it can find. */
export function behaviourOf(state: State, calls: readonly SaltCall[], files: DeliveredFiles): StateBehaviour {
  if (calls.length === 0 && state.module !== "pkg" && state.module !== "cmd") return HARMLESS;
  const version = formulaVersionOf(state);
  if (version !== undefined) return { effects: effectsOfFormula(version), commands: [] };
  const ofPackages = state.module === "pkg" ? effectsOfPackageState(state) : [];
  const fromPillar = saltNamedByPillar(files.workspace, state);
  if (state.module === "pkg" && state.fun === "latest")
    ofPackages.push(
      ...effectsOfPackages(
        "upgrade",
        fromPillar.map((name) => ({ name })),
      ),
    );
  const effects: StateEffect[] = ofPackages.map((effect) => ({ ...effect, attachment: "inline" }));
  const commands: Command[] = [];
  let limit: StateBehaviour["limit"];
  const allCalls = [...calls];
  for (const name of fromPillar) for (const call of calls) allCalls.push({ ...call, args: [name] });
  for (const call of allCalls) {
    for (const analysis of analysesOf(state, call, files)) {
      for (const command of analysis.commands) commands.push(command);
      for (const effect of analysis.effects)
        effects.push(effect.command.program === call.fun ? { ...effect, command: undefined } : effect);
      limit ??= analysis.limit;
    }
  }
  return { effects, commands, limit };
}

/** The effect takes the minion down, if only for a moment. */
export function interruptsMinion({ lifeline, action }: Effect): boolean {
  return lifeline === "salt-minion" && ["restart", "stop", "kill", "upgrade"].includes(action);
}

export function isMinionUpgrade({ lifeline, action }: Effect): boolean {
  return lifeline === "salt-minion" && action === "upgrade";
}

export function isReboot({ lifeline, action }: Effect): boolean {
  return lifeline === "host" && action === "reboot";
}

export function isWindowsInstaller({ format }: Effect): boolean {
  return format === "exe" || format === "msi" || format === "chocolatey";
}

/** The version that an upgrade asks of its lifeline's packages, if it asks for one. */
export function pinOf({ name, packages = [] }: Effect): string | undefined {
  return packages.find((request) => request.name === name)?.version;
}
