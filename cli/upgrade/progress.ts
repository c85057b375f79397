import { createLogUpdate } from "log-update";
import { counted, printable } from "../../server/base/text/words.ts";
import type { HostState, UpgradeEvent } from "../../upgrade/model/events.ts";
import { outcomeWord, tally } from "../../upgrade/model/report.ts";
import type { Run } from "../../upgrade/model/run.ts";
import { fitted, widthOf } from "../shared/wrap.ts";
import { aligned, waveName } from "./text.ts";

const REDRAW_MILLISECONDS = 250;
const BAR_WIDTH = 24;

/** Progress on stderr: a line for each event, and on a terminal a live view of the hosts in flight below them. */
export class Progress {
  private readonly redraw =
    process.stderr.isTTY && process.env.TERM !== "dumb"
      ? createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  private readonly phases = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;

  readonly onEvent = (event: UpgradeEvent): void => {
    const line = this.lineFor(event);
    if (line !== undefined) this.say(line);
  };

  say(line: string): void {
    this.redraw?.clear();
    process.stderr.write(fitted([printable(line)], widthOf(process.stderr)));
  }

  watch(run: Run): void {
    const { redraw } = this;
    if (redraw)
      this.timer = setInterval(
        () => redraw(frame(run.hosts(), Date.now(), process.stderr.rows || 24)),
        REDRAW_MILLISECONDS,
      );
  }

  close(): void {
    clearInterval(this.timer);
    this.redraw?.clear();
  }

  private lineFor(event: UpgradeEvent): string | undefined {
    switch (event.type) {
      case "progress":
        return event.message;
      case "outage":
        return event.cause === null ? "The connection works again." : `${event.cause} Trying again.`;
      case "halted":
        return `No further host will start. ${event.reason}`;
      case "wave":
        return `${waveName(event.waves, event.index)}: ${counted(event.waves[event.index]?.hosts.length ?? 0, "host")}.`;
      case "step":
        return `Step ${event.step}: ${event.state}${event.state === "failed" ? `. ${event.comment}` : ""}`;
      case "hook":
        return `  ${event.host}: ${event.failure ?? `running --${event.hook}`}`;
      case "host": {
        const { id, phase, outcome, reason, startedAt, endedAt } = event.host;
        if (phase === "queued" || outcome === "not-started" || this.phases.get(id) === (outcome ?? phase))
          return undefined;
        this.phases.set(id, outcome ?? phase);
        if (!outcome) return this.redraw ? undefined : `  ${id}: ${phase}`;
        const time = startedAt && endedAt ? ` after ${elapsed(startedAt, endedAt)}` : "";
        return `  ${id}: ${outcomeWord(event.host)}${time}${reason ? `. ${reason}` : ""}`;
      }
    }
  }
}

function elapsed(from: number, to: number): string {
  return `${Math.round((to - from) / 1000)} s`;
}

function frame(hosts: readonly HostState[], now: number, height: number): string {
  const inFlight = hosts.filter(({ phase }) => phase !== "queued" && phase !== "done");
  const done = hosts.filter(({ phase }) => phase === "done").length;
  const shown = inFlight.slice(0, Math.max(height - 4, 1));
  const rows = aligned(shown.map(({ id, phase, startedAt = now }) => [printable(id), phase, elapsed(startedAt, now)]));
  const bar = "#".repeat(Math.floor((BAR_WIDTH * done) / hosts.length)).padEnd(BAR_WIDTH, ".");
  return [
    ...rows.map((row) => `  ${row.join("  ")}`),
    ...(shown.length < inFlight.length ? [`  and ${inFlight.length - shown.length} more`] : []),
    `[${bar}] ${done} of ${hosts.length}  ${tally(hosts)}`,
  ].join("\n");
}
