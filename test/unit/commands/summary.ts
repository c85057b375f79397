import { expect, test } from "vitest";
import { UNKNOWN } from "../../../server/base/text/unknown.ts";
import { type CommandEffect, type ReadOptions, readScript } from "../../../server/syntax/commands/read.ts";

/** `restart salt-minion`, then whatever is not the default: `child`, the scheduler, `+30`, `+?`, `waits`, `clock`. */
export function summary(effects: readonly CommandEffect[]): string {
  return effects
    .map((effect) =>
      [
        effect.action,
        effect.lifeline,
        effect.attachment === "scheduled"
          ? (effect.scheduler ?? "scheduled")
          : effect.attachment === "child" && "child",
        effect.atClockTime ? "clock" : effect.delay !== 0 && `+${effect.delay ?? "?"}`,
        effect.waitsForJob && "waits",
        effect.lacksAccount && "no-account",
      ]
        .filter(Boolean)
        .join(" "),
    )
    .join(", ");
}

/** One test for each line of `command => summary`. `¿` is an unknown value, and `⏎` a line end. */
export function checkEffects(table: string, options: ReadOptions = {}): void {
  for (const line of table.trim().split("\n")) {
    const [, text = "", expected] = /^\s*(.*?)\s+=>\s*(.*)$/.exec(line) ?? [];
    test(text, () => {
      const script = text.replaceAll("¿", UNKNOWN).replaceAll("⏎", "\n");
      expect(summary(readScript(script, options).effects) || "none").toBe(expected);
    });
  }
}
