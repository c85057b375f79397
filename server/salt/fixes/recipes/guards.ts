import type { Argument, State } from "../../compile/model.ts";
import { textArgument } from "../../effects/arguments.ts";
import type { Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { argumentFor } from "../edit/scalars.ts";

/** Salt runs `onlyif` and `unless` under these arguments of their state. */
const GUARD_SETTINGS = ["shell", "cwd", "env", "runas", "prepend_path", "umask", "success_retcodes"];

export const GUARD_HAS_SETTINGS =
  'Its "onlyif" or "unless" runs under a shell, folder or user that the new command could not keep.';

export function hasShellGuard(state: State): boolean {
  return state.arguments.has("onlyif") || state.arguments.has("unless");
}

/** The arguments without which a state's guards would test something else. */
export function guardSettingsOf(state: State): Argument[] {
  return hasShellGuard(state) ? GUARD_SETTINGS.flatMap((name) => state.arguments.get(name) ?? []) : [];
}

export function usesPowerShell(state: State): boolean {
  return /powershell|pwsh/i.test(textArgument(state, "shell") ?? "");
}

/** The arguments that run a script in PowerShell, and leave the state's guards in the shell that they were written for. */
export function inPowerShell(state: State, script: string, key = "name"): string[] {
  return hasShellGuard(state) && !usesPowerShell(state)
    ? argumentFor(key, `powershell -NoProfile -Command "${script}"`)
    : [...argumentFor(key, script), "- shell: powershell"];
}

/** Copies of what the guards run under, where the new command can run under that too. */
export function settingsForGuards(patch: Patch, state: State, lines: readonly string[]): string[] {
  const command = lines.join("\n");
  const settings = guardSettingsOf(state).filter(({ name }) => !lines.some((line) => line.startsWith(`- ${name}:`)));
  const shell = textArgument(state, "shell") ?? "";
  const fitsShell = usesPowerShell(state)
    ? !/&&|\$PPID/.test(command)
    : /cmd/i.test(shell) !== command.includes("$PPID") && !command.includes("{%");
  refuseUnless(
    settings.every(({ name }) => state.module === "cmd" && name !== "runas" && (name !== "shell" || fitsShell)),
    GUARD_HAS_SETTINGS,
  );
  return settings.flatMap((argument) => patch.copyOf(argument));
}
