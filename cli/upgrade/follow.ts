import { commandFor } from "../../upgrade/model/plan.ts";
import type { Report } from "../../upgrade/model/report.ts";
import type { Run } from "../../upgrade/model/run.ts";
import type { Progress } from "./progress.ts";

/** The first signal starts nothing new, and the second leaves the hosts in flight to their guards. */
export async function follow(run: Run, progress: Progress): Promise<Report> {
  const again = commandFor("resume", run.plan);
  let isStopping = false;
  const stop = (): void => {
    if (isStopping) {
      progress.say(`Leaving the hosts in flight to themselves. To see how they ended: ${again}`);
      process.exit(1);
    }
    isStopping = true;
    run.stop();
    progress.say("Waiting for the hosts in flight. Press Ctrl-C again to leave at once.");
  };
  // A closed terminal can send several hang-ups, and none of them asks to leave at once.
  const hangUp = (): void => run.stop();
  process.on("SIGINT", stop).on("SIGTERM", stop).on("SIGHUP", hangUp);
  progress.say(`Run ${run.plan.run}. If it is interrupted: ${again}`);
  progress.watch(run);
  try {
    return await run.report;
  } finally {
    progress.close();
    process.off("SIGINT", stop).off("SIGTERM", stop).off("SIGHUP", hangUp);
  }
}
