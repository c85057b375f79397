import type { Step } from "../../effects/step.ts";
import { outsideTags } from "../edit/scalars.ts";
import { AFTER_JOB_IN_UNIT, type Daemon, PAUSES, upgradeUnit } from "./commands.ts";

export const SALT_PACKAGE = /^(salt|(venv-)?salt-(minion|master|common|api|syndic|ssh|cloud|proxy)|python3-salt)$/;

/**
 * The lines of a command that runs `script` in a unit of its own, once the job has ended. The unit is not collected, so
 * that a failure stays to be seen. Whatever happens, it ends by bringing the daemon up on the files that are there.
 */
export function inUnit(
  { effects }: Step,
  daemon: Daemon,
  script: readonly string[],
  options: { flags?: readonly string[]; shell?: string; verb?: string } = {},
): string[] {
  // systemd expands "${NAME}" itself unless the dollar is doubled.
  const escaped = (line: string): string =>
    outsideTags(line, (piece) => piece.replace(/["$`\\]/g, "\\$&").replaceAll("\\${", () => "\\$\\${"));
  const bundle = effects.find(({ name }) => name === `venv-${daemon}`)?.name;
  const pauses = PAUSES[script.some((line) => line.includes("salt-master")) ? "salt-master" : daemon];
  const lines = [
    `${["systemd-run", "--unit", upgradeUnit(daemon), ...(options.flags ?? []), options.shell ?? "sh"].join(" ")} -c "`,
    `${[AFTER_JOB_IN_UNIT, ...pauses].join("; ")};`,
    `trap 'systemctl ${options.verb ?? "restart"} ${bundle ?? daemon}' EXIT;`,
    ...script.map(escaped),
  ];
  return lines.with(-1, `${lines.at(-1)}"`);
}
