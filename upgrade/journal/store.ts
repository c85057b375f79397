import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { causeOf } from "../../server/disk/files.ts";
import { fieldsOf, parseJson } from "../base/json.ts";
import { UpgradeError } from "../model/error.ts";
import type { Plan } from "../model/plan.ts";
import type { Journal, TimedEntry } from "./entry.ts";
import { holderOf, release, take } from "./lock.ts";
import { RunState } from "./state.ts";

/** Format 1 has only upgrades with no hooks and no window. A Belay that knows no more must not resume a later one. */
const FORMAT = 2;
const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{6}$/;

export function newRunId(now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomBytes(3).toString("hex")}`;
}

export interface StoredRun {
  readonly state: RunState;
  readonly startedAt: number;
}

export function stateFolder(): string {
  const { XDG_STATE_HOME } = process.env;
  if (XDG_STATE_HOME) return join(XDG_STATE_HOME, "belay");
  const paths = envPaths("belay", { suffix: "" });
  // env-paths has no name for Linux's state folder but `log`. Elsewhere logs get cleaned away.
  return process.platform === "linux" ? paths.log : paths.data;
}

/** One file of JSON lines for each run, and beside it a lock while a process drives it. */
export class RunStore {
  constructor(private readonly folder = join(stateFolder(), "runs")) {}

  /** Newest first. */
  ids(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const ids = names.filter((name) => name.endsWith(".jsonl")).map((name) => name.slice(0, -".jsonl".length));
    return ids
      .filter((id) => RUN_ID.test(id))
      .sort()
      .reverse();
  }

  check(run: string): void {
    if (!RUN_ID.test(run) || !existsSync(this.path(run)))
      throw new UpgradeError(`There is no run "${run}" in ${this.folder}.`);
  }

  read(run: string): StoredRun {
    this.check(run);
    const [header, ...lines] = this.guarded(() => readFileSync(this.path(run), "utf8"))
      .split("\n")
      .map(parseJson);
    const { format, plan, at } = fieldsOf(header);
    if (typeof format === "number" && format > FORMAT)
      throw new UpgradeError(`Run ${run} was started by a newer Belay: resume it with that one.`);
    if ((format !== 1 && format !== FORMAT) || !Array.isArray(fieldsOf(plan).hosts))
      throw new UpgradeError(`The journal ${this.path(run)} is damaged.`);
    const state = new RunState(plan as Plan);
    // A line that a crash cut short is no JSON. The step that it announced was never taken.
    for (const line of lines) if (typeof fieldsOf(line).type === "string") state.apply(line as TimedEntry);
    return { state, startedAt: Number(at) };
  }

  create(plan: Plan, at: number): Journal {
    this.guarded(() => mkdirSync(this.folder, { recursive: true, mode: 0o700 }));
    return this.open(plan.run, `${JSON.stringify({ format: FORMAT, at, plan })}\n`);
  }

  reopen(run: string): Journal {
    return this.open(run, "\n");
  }

  /** The live process that drives a run. */
  driver(run: string): number | undefined {
    return this.guarded(() => holderOf(this.path(run, "lock")));
  }

  private open(run: string, opening: string): Journal {
    const [path, lock] = [this.path(run), this.path(run, "lock")];
    const driver = this.guarded(() => take(lock));
    if (driver) throw new UpgradeError(`Run ${run} is still going, in process ${driver}.`);
    const isNew = !existsSync(path);
    try {
      this.guarded(() => append(path, opening, true));
    } catch (error) {
      // Half a plan would be the latest run, and a damaged one.
      if (isNew) rmSync(path, { force: true });
      release(lock);
      throw error;
    }
    let endsMidLine = false;
    return {
      append: (entry) => {
        // What a full disk left of one entry must not swallow the next.
        const line = `${endsMidLine ? "\n" : ""}${JSON.stringify(entry)}\n`;
        // What a host reported can be asked again; what we ordered can't.
        const isDurable = entry.type !== "phase" && entry.type !== "outcome" && entry.type !== "hook";
        endsMidLine = true;
        this.guarded(() => append(path, line, isDurable));
        endsMidLine = false;
      },
      close: () => release(lock),
    };
  }

  private path(run: string, extension = "jsonl"): string {
    return join(this.folder, `${run}.${extension}`);
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw new UpgradeError(`Can't keep the journal in ${this.folder}: ${causeOf(error)}.`);
    }
  }
}

function append(path: string, text: string, isDurable: boolean): void {
  const file = openSync(path, "a", 0o600);
  try {
    writeFileSync(file, text);
    if (isDurable) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
