import { counted } from "../../server/base/text/words.ts";
import type { Clock } from "../clock.ts";
import type { Call, SaltMaster } from "../connections/master.ts";
import {
  byName,
  type Fleet,
  gather,
  type HostScript,
  listedIn,
  type Presence,
  type Reply,
  type Survey,
} from "../fleet.ts";
import { fieldsOf, textsOf } from "../json.ts";
import { UpgradeError } from "../model/error.ts";
import type { Target } from "../model/request.ts";
import { lastLine } from "../process.ts";

/** As long as Salt itself waits for a minion by default. */
const SILENCE_SECONDS = 15;

/**
 * The minion renders this itself, so one job tells which daemon ran the script. Both versions are needed:
 * where jobs are spawned, test.version follows the files on disk, and with grains_cache the grain stays old.
 */
const DAEMON = "{{ grains['pid'] }},{{ grains['saltversion'] }},{{ salt['test.version']() }}";

export interface Job {
  /** Those that the master expects, down or not. */
  readonly minions: readonly string[];
  readonly returns: ReadonlyMap<string, unknown>;
}

/** Minions, through their master: publish, then read the job cache. */
export class SaltFleet implements Fleet {
  constructor(
    readonly master: SaltMaster,
    private readonly clock: Clock,
  ) {}

  async survey(target: Target, signal?: AbortSignal): Promise<Survey> {
    const listed = listedIn(target);
    const byGrains = !listed && ["grain", "compound", "nodegroup"].includes(target.targetType ?? "glob");
    const keys = new Set(listed || byGrains ? await this.master.acceptedKeys() : []);
    // Ids without a key can stall a master.
    const known = listed?.filter((id) => keys.has(id));
    const call = { function: "grains.item", words: ["kernel", "os", "saltversion", "zmqversion"] };
    const jid = known?.length === 0 ? undefined : await this.master.publish(known ? { target: known } : target, call);
    if (jid === undefined) throw new UpgradeError(`No minion matches "${target.target}".`, "target");
    let minions: readonly string[] = [];
    const read = async (): Promise<Job["returns"]> => {
      const job = await this.job(jid);
      if (!job) throw unusableCache();
      minions = job.minions;
      return job.returns;
    };
    const returns = await gather(read, () => minions, { clock: this.clock, seconds: SILENCE_SECONDS, signal });
    if (returns.size === 0 && (await this.setting("job_cache")) === false) throw unusableCache();

    const hosts = new Map<string, Presence | string>();
    for (const id of new Set([...(listed ?? []), ...minions, ...returns.keys()].sort(byName))) {
      const silence = listed && !keys.has(id) ? "The master has no accepted key for it." : "It did not answer.";
      hosts.set(id, returns.has(id) ? presenceOf(returns.get(id)) : silence);
    }
    if (hosts.size === 0) throw new UpgradeError(`No minion matches "${target.target}".`, "target");
    const others = byGrains ? [...keys].filter((id) => !hosts.has(id)).length : 0;
    const note = `The target leaves out ${counted(others, "accepted minion")}. One that is down only matches while the master has its grains cached.`;
    return { hosts, notes: others > 0 ? [note] : [] };
  }

  async match(target: Target): Promise<readonly string[]> {
    const listed = listedIn(target);
    if (listed) return listed;
    const jid = await this.master.publish(target, { function: "test.version" });
    return jid === undefined ? [] : ((await this.job(jid))?.minions ?? []);
  }

  send(ids: readonly string[], script: HostScript): Promise<string> {
    const keywords = {
      cmd: script.command(DAEMON),
      template: "jinja",
      python_shell: false,
      stdin: script.text,
      stdin_raw_newlines: true,
      ignore_retcode: true,
    };
    return this.publishTo(ids, { function: "cmd.run_all", keywords });
  }

  async read(jid: string): Promise<ReadonlyMap<string, Reply>> {
    const replies = new Map<string, Reply>();
    for (const [id, value] of (await this.job(jid))?.returns ?? []) {
      const { stdout = "", stderr = typeof value === "string" ? value : "" } = fieldsOf(value);
      replies.set(id, { output: String(stdout), error: lastLine(String(stderr)) });
    }
    return replies;
  }

  async publishTo(ids: readonly string[], call: Call): Promise<string> {
    const jid = await this.master.publish({ target: ids }, call);
    if (jid === undefined) throw new UpgradeError("The master no longer knows these minions.");
    return jid;
  }

  /** `undefined` if the job cache doesn't know it. */
  async job(jid: string): Promise<Job | undefined> {
    const job = await this.master.runner({ function: "jobs.list_job", keywords: { jid } });
    if (typeof job === "string") throw new UpgradeError(`The master can't read its job cache: ${lastLine(job)}`);
    const { Error: error, Minions, Result } = fieldsOf(job);
    const returns = new Map(Object.entries(fieldsOf(Result)).map(([id, result]) => [id, fieldsOf(result).return]));
    return error !== undefined && returns.size === 0 ? undefined : { minions: textsOf(Minions), returns };
  }

  /** One of the master's settings; `undefined` if we may not ask. */
  setting(name: string): Promise<unknown> {
    return this.master.runner({ function: "config.get", words: [name] }).catch(() => undefined);
  }
}

function presenceOf(grains: unknown): Presence {
  const { kernel = "", os = "", saltversion = "", zmqversion = "" } = fieldsOf(grains);
  return { kernel: String(kernel), os: String(os), version: String(saltversion), zeromq: String(zmqversion) };
}

function unusableCache(): UpgradeError {
  return new UpgradeError("The master keeps no record of jobs, and Belay reads every answer there: turn job_cache on.");
}
