import type { ChildProcess } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf } from "../../server/disk/files.ts";
import { type Clock, SECOND } from "../base/clock.ts";
import { Facts } from "../host/protocol.ts";
import type { AnsibleConnection } from "../model/connection.ts";
import { stopIfCancelled, UpgradeError } from "../model/error.ts";
import {
  byName,
  type Fleet,
  type HostScript,
  listedIn,
  type Presence,
  type Reply,
  type Survey,
} from "../model/fleet.ts";
import type { Target } from "../model/request.ts";
import { listHosts } from "./command.ts";
import { faultOf, Job } from "./job.ts";
import { SURVEY, type Tasks, tasksFor } from "./tasks.ts";

const DEFAULT_FORKS = 50;
const SURVEY_SECONDS = 60;
const SCRIPT_SECONDS = 180;
/** How long a read waits for the next answer. Each job is a process here, so they must not pile up. */
const PATIENCE = 20 * SECOND;
const GLANCE = SECOND / 5;

/** The folder of each job that is still going. A job is only questions, and ends with Belay. */
const running = new Map<ChildProcess, string>();

process.once("exit", () => {
  for (const [child, folder] of running) {
    end(child);
    rmSync(folder, { recursive: true, force: true });
  }
});

interface Sent {
  readonly child: ChildProcess;
  replies(): ReadonlyMap<string, Reply>;
}

/** The hosts of an inventory. Each call is one run of Ansible, for however many hosts. */
export class AnsibleFleet implements Fleet {
  private readonly jobs = new Map<string, Sent>();

  /** `varsFolder`: where group_vars and host_vars may lie, besides next to the inventory. */
  constructor(
    private readonly connection: AnsibleConnection,
    private readonly clock: Clock,
    private readonly varsFolder = connection.folder,
  ) {}

  async survey(target: Target, signal?: AbortSignal): Promise<Survey> {
    const known = new Set(await this.match(target, signal));
    const listed = listedIn(target);
    if (known.size === 0 && !listed?.length)
      throw new UpgradeError(`No host of the inventory matches "${target.target}".`, "target");
    const replies = await this.finish([...known], SURVEY, SURVEY_SECONDS, signal);
    const answerOf = (id: string): Presence | string =>
      known.has(id) ? presenceOf(replies.get(id)) : "The inventory has no host of this name.";
    return { hosts: new Map([...new Set(listed ?? known)].sort(byName).map((id) => [id, answerOf(id)])), notes: [] };
  }

  async match(target: Target, signal?: AbortSignal): Promise<readonly string[]> {
    const { targetType = "glob" } = target;
    const listed = listedIn(target);
    if (!listed && (targetType === "grain" || targetType === "compound"))
      throw new UpgradeError(
        `Ansible has no ${targetType} targets: use one of its patterns, such as 'web:&prod:!web1'.`,
      );
    // Ids are never given to Ansible before it has named them itself: it would read "all" or "*" as a pattern.
    const fits = listed ? memberOf(listed) : targetType === "pcre" ? matcherOf(String(target.target)) : undefined;
    const hosts = await listHosts(this.connection, ["ansible", "--", fits ? "all" : String(target.target)], signal);
    return fits ? hosts.filter(fits) : hosts;
  }

  async send(ids: readonly string[], script: HostScript): Promise<string> {
    const job = await this.start(ids, tasksFor(script), SCRIPT_SECONDS);
    const name = String(this.jobs.size);
    this.jobs.set(name, job);
    return name;
  }

  async read(name: string): Promise<ReadonlyMap<string, Reply>> {
    const job = this.jobs.get(name);
    if (!job) return new Map();
    let heard = job.replies().size;
    for (let heardAt = this.clock.now(); running.has(job.child) && this.clock.now() - heardAt < PATIENCE; ) {
      await this.clock.sleep(GLANCE);
      const { size } = job.replies();
      if (size > heard) [heard, heardAt] = [size, this.clock.now()];
    }
    return job.replies();
  }

  /** Runs a script, and waits for every host. Each gets so many seconds. */
  run(
    ids: readonly string[],
    script: HostScript,
    seconds: number,
    signal?: AbortSignal,
  ): Promise<ReadonlyMap<string, Reply>> {
    return this.finish(ids, tasksFor(script), seconds, signal);
  }

  private async finish(
    ids: readonly string[],
    tasks: Tasks,
    seconds: number,
    signal?: AbortSignal,
  ): Promise<ReadonlyMap<string, Reply>> {
    if (ids.length === 0) return new Map();
    const job = await this.start(ids, tasks, seconds);
    while (running.has(job.child) && !signal?.aborted) await this.clock.sleep(GLANCE, signal);
    if (signal?.aborted) end(job.child);
    stopIfCancelled(signal);
    return job.replies();
  }

  private async start(hosts: readonly string[], { tasks, files }: Tasks, seconds: number): Promise<Sent> {
    const { connection } = this;
    const job = new Job(this.newFolder());
    // Each of these undoes something that an ansible.cfg can set.
    const plain = { gather_facts: false, strategy: "linear", any_errors_fatal: false, no_log: false, tags: ["always"] };
    const plays = [
      { hosts: "all", ...plain, vars: { belay_become: connection.become ?? true }, timeout: seconds, tasks },
    ];
    const words = [`--forks=${connection.forks ?? DEFAULT_FORKS}`];
    const remove = (): void => rmSync(job.folder, { recursive: true, force: true });
    const child = await job.start(connection, { hosts, plays, words, files, keepsOutput: true }).catch((error) => {
      remove();
      throw error;
    });
    let last: ReadonlyMap<string, Reply> | UpgradeError | undefined;
    running.set(child, job.folder);
    child.once("exit", () => {
      const replies = repliesOf(job);
      last = replies.size > 0 ? replies : new UpgradeError(`Ansible stopped: ${job.complaint()}`);
      running.delete(child);
      remove();
    });
    child.unref();
    return {
      child,
      replies() {
        if (last instanceof UpgradeError) throw last;
        return last ?? repliesOf(job);
      },
    };
  }

  private newFolder(): string {
    try {
      const folder = mkdtempSync(join(tmpdir(), "belay-"));
      for (const name of ["group_vars", "host_vars"])
        if (existsSync(join(this.varsFolder, name))) symlinkSync(join(this.varsFolder, name), join(folder, name));
      return folder;
    } catch (error) {
      throw new UpgradeError(`Can't write to ${tmpdir()}: ${causeOf(error)}.`);
    }
  }
}

/** Ends a job with its workers. */
function end({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid);
  } catch {
    // It has just ended by itself.
  }
}

function repliesOf(job: Job): Map<string, Reply> {
  return new Map(job.results().tasks.map((task) => [task.host, { output: task.stdout ?? "", error: faultOf(task) }]));
}

function presenceOf(reply: Reply | undefined): Presence | string {
  const facts = reply && new Facts(reply);
  const kernel = facts?.first("kernel");
  if (!kernel) return reply?.error || "It did not answer.";
  if (facts?.first("ambiguous")) return "The inventory has a group of the same name, so Ansible can't single it out.";
  return { kernel, os: facts?.first("os") || kernel, version: "" };
}

function memberOf(ids: readonly string[]): (id: string) => boolean {
  const members = new Set(ids);
  return (id) => members.has(id);
}

/** From the start of a name, as Salt matches it. */
function matcherOf(pattern: string): (id: string) => boolean {
  try {
    const expression = new RegExp(`^(?:${pattern})`);
    return (id) => expression.test(id);
  } catch {
    throw new UpgradeError(`"${pattern}" is not a regular expression.`);
  }
}
