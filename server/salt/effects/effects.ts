import { getOrAdd } from "../../base/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Effect } from "../../model/effect.ts";
import type { Command, ScriptAnalysis } from "../../syntax/commands/read.ts";
import type { Run, State } from "../compile/model.ts";
import { callsOf } from "./calls.ts";
import { effectsOfPackageState } from "./packages.ts";
import { analysesOf } from "./script-analyses.ts";

export interface StateEffect extends Effect {
  /** The shell command that does it; `undefined` where Salt's own code does. */
  readonly command?: Command;
}

export interface StateBehaviour {
  readonly effects: readonly StateEffect[];
  /** Shell commands, those of delivered scripts among them, and calls of Salt's functions under their dotted names. */
  readonly commands: readonly Command[];
}

const NOTHING: StateBehaviour = { effects: [], commands: [] };
const ofPackageStates = new WeakMap<State["arguments"], StateBehaviour>();
const ofAnalyses = new WeakMap<ScriptAnalysis, StateBehaviour>();

/** What a state does in a run, which decides its triggers and the scripts that it can find. */
export function behaviourOf(workspace: Workspace, state: State, run: Run): StateBehaviour {
  if (state.module === "pkg" && state.fun !== "uptodate") {
    return getOrAdd(ofPackageStates, state.arguments, () => ({
      effects: effectsOfPackageState(state).map((effect) => ({ ...effect, attachment: "inline" })),
      commands: [],
    }));
  }
  const calls = callsOf(state, run.isIsolated);
  if (calls.length === 0) return NOTHING;
  const parts = calls.flatMap((call) =>
    analysesOf(workspace, state, run, call).map((analysis) =>
      getOrAdd(ofAnalyses, analysis, ({ commands, effects }) => ({
        commands,
        effects: effects.map((effect) =>
          effect.command.program === call.fun ? { ...effect, command: undefined } : effect,
        ),
      })),
    ),
  );
  if (parts.length === 1) return parts[0] ?? NOTHING;
  return { effects: parts.flatMap(({ effects }) => effects), commands: parts.flatMap(({ commands }) => commands) };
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
