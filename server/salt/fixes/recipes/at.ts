import type { Plan } from "../../../model/fix.ts";
import type { FixTarget } from "../edit/target.ts";
import { replaceWithRestart } from "./restart.ts";

/** A job of hours away was meant to be late, so only a short delay counts as a way to outlive the run. */
const SHORT_DELAY = 600;

export function replaceAt(target: FixTarget): (Plan | undefined)[] {
  const { effects, isLoneJob } = target.step;
  const restart = effects.find(
    ({ action, delay }) => action === "restart" && delay !== undefined && delay <= SHORT_DELAY,
  );
  return restart && !isLoneJob
    ? replaceWithRestart(target, "salt-minion", restart)
    : [{ reason: "The fix replaces only a state that restarts the minion within ten minutes." }];
}
