import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Hop } from "../../../server/config/gates/route.ts";
import { type Clock, SECOND } from "../../base/clock.ts";
import { fieldsOf, parseJson, textsOf } from "../../base/json.ts";
import { stateFolder } from "../../journal/store.ts";
import { isAlive, isFromThisBoot } from "../../local/process.ts";
import { faultOf, Job } from "../job.ts";
import { type Playbook, variablesFor } from "./playbook.ts";

const RECORD = "hop.json";

/** What a playbook did with one host. */
export type Verdict = "done" | "untouched" | { readonly fault: string };

/** The playbook's run for one hop. It is never interrupted: if Belay ends first, the next one finds it on disk. */
export class HopRun {
  private constructor(
    private readonly job: Job,
    readonly hop: Hop,
    readonly hosts: readonly string[],
    private readonly pid: number,
  ) {}

  static async start(run: string, playbook: Playbook, hop: Hop, hosts: readonly string[]): Promise<HopRun> {
    const job = new Job(join(folderOf(run), String(countIn(run) + 1)));
    // Through a variable, since Ansible would cut a written path at its first space.
    const plays = [{ import_playbook: "{{ belay_playbook }}" }];
    const words = [variablesFor(hop), `--extra-vars=${JSON.stringify({ belay_playbook: playbook.path })}`];
    const child = await job.start(playbook.connection, { hosts, plays, words });
    child.unref();
    const { pid = 0 } = child;
    job.write({ [RECORD]: JSON.stringify({ hop, hosts, pid }) });
    return new HopRun(job, hop, hosts, pid);
  }

  /** Those of a run so far, newest first. */
  static all(run: string): HopRun[] {
    const numbers = Array.from({ length: countIn(run) }, (_, index) => index + 1).reverse();
    return numbers.flatMap((number) => {
      const job = new Job(join(folderOf(run), String(number)));
      const path = join(job.folder, RECORD);
      const { hop, hosts, pid } = fieldsOf(existsSync(path) && parseJson(readFileSync(path, "utf8")));
      return hop === undefined
        ? []
        : [new HopRun(job, hop as Hop, textsOf(hosts), isFromThisBoot(path) ? Number(pid) : 0)];
    });
  }

  get log(): string {
    return this.job.log;
  }

  /** Waits for the playbook's end, and gives what it did with each host. */
  async verdicts(clock: Clock): Promise<Map<string, Verdict>> {
    while (isAlive(this.pid) && !this.job.results().totals) await clock.sleep(SECOND / 2);
    const { tasks, totals } = this.job.results();
    const failures = new Map(tasks.filter(({ state }) => state !== "ok").map((task) => [task.host, task]));
    const verdictOn = (id: string): Verdict => {
      if (!totals) return { fault: `Ansible ended early: ${this.job.complaint()}` };
      if (!totals.reached.includes(id)) return "untouched";
      const failure = totals.failed.includes(id) && failures.get(id);
      return failure ? { fault: `The task "${failure.task}" failed: ${faultOf(failure)}` } : "done";
    };
    return new Map(this.hosts.map((id) => [id, verdictOn(id)]));
  }
}

function folderOf(run: string): string {
  return join(stateFolder(), "playbooks", run);
}

function countIn(run: string): number {
  return existsSync(folderOf(run)) ? readdirSync(folderOf(run)).filter((name) => /^\d+$/.test(name)).length : 0;
}
