import type { Clock } from "../base/clock.ts";
import { fieldsOf } from "../base/json.ts";
import type { Call, SaltMaster } from "../connections/master.ts";
import { lastLine } from "../local/process.ts";
import { UpgradeError } from "../model/error.ts";
import type { Fleet, HostScript, Reply, Survey } from "../model/fleet.ts";
import type { Target } from "../model/request.ts";
import { Census } from "./census.ts";
import { Delivery } from "./delivery.ts";
import { type Job, readJob } from "./jobs.ts";

/**
 * The minion renders this itself, so one job tells which daemon ran the script. Both versions are needed:
 * where jobs are spawned, test.version follows the files on disk, and with grains_cache the grain stays old.
 */
const DAEMON = "{{ grains['pid'] }},{{ grains['saltversion'] }},{{ salt['test.version']() }}";
/** Who the daemon is and where it is connected, which the settings on its disk may no longer say. An id is any text. */
const LIVE = "{{ opts['id'] | sha256 }},{{ opts.get('master_ip', '') }},{{ opts['master_port'] }}";

/** Minions, through their master: publish, then read the job cache. */
export class SaltFleet implements Fleet {
  constructor(
    readonly master: SaltMaster,
    private readonly clock: Clock,
    private readonly delivery = new Delivery(),
  ) {}

  survey(target: Target, signal?: AbortSignal): Promise<Survey> {
    return new Census(this.master, this.clock, signal).take(target);
  }

  match(target: Target): Promise<readonly string[]> {
    return new Census(this.master, this.clock).match(target);
  }

  send(ids: readonly string[], script: HostScript, isFirst = false): Promise<string> {
    const keywords = {
      cmd: script.command(DAEMON, LIVE),
      template: "jinja",
      python_shell: false,
      stdin: this.delivery.textFor(ids, script, isFirst),
      stdin_raw_newlines: true,
      ignore_retcode: true,
    };
    return this.publishTo(ids, { function: "cmd.run_all", keywords });
  }

  async read(jid: string): Promise<ReadonlyMap<string, Reply>> {
    const replies = new Map<string, Reply>();
    for (const [id, value] of (await this.job(jid))?.returns ?? []) {
      const { stdout = "", stderr = typeof value === "string" ? value : "" } = fieldsOf(value);
      const isSkipped = this.delivery.hear(id, String(stdout));
      replies.set(id, { output: String(stdout), error: lastLine(String(stderr)), isSkipped });
    }
    return replies;
  }

  async publishTo(ids: readonly string[], call: Call): Promise<string> {
    const published = await this.master.publish({ target: ids }, call);
    if (!published) throw new UpgradeError("The master no longer knows these minions.");
    return published.jid;
  }

  /** `undefined` if the job cache doesn't know it. */
  job(jid: string): Promise<Job | undefined> {
    return readJob(this.master, jid);
  }
}
