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
import { fieldsOf, parseJson } from "../json.ts";
import { UpgradeError } from "../model/error.ts";
import type { Plan } from "../model/plan.ts";
import { isAlive, isFromThisBoot } from "../process.ts";
import type { Journal, TimedEntry } from "./entry.ts";
import { RunState } from "./state.ts";

const FORMAT = 1;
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

  read(run: string): StoredRun {
    if (!RUN_ID.test(run) || !existsSync(this.path(run)))
      throw new UpgradeError(`There is no run "${run}" in ${this.folder}.`);
    const [header, ...lines] = this.guarded(() => readFileSync(this.path(run), "utf8"))
      .split("\n")
      .map(parseJson);
    const { format, plan, at } = fieldsOf(header);
    if (typeof format === "number" && format > FORMAT)
      throw new UpgradeError(`Run ${run} was started by a newer Belay: resume it with that one.`);
    if (format !== FORMAT || !Array.isArray(fieldsOf(plan).hosts))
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
    try {
      const lock = this.path(run, "lock");
      const pid = Number(readFileSync(lock, "utf8"));
      return isFromThisBoot(lock) && isAlive(pid) ? pid : undefined;
    } catch {
      return undefined;
    }
  }

  private open(run: string, opening: string): Journal {
    const driver = this.driver(run);
    if (driver) throw new UpgradeError(`Run ${run} is still going, in process ${driver}.`);
    const lock = this.path(run, "lock");
    const file = this.guarded(() => {
      rmSync(lock, { force: true });
      writeFileSync(lock, String(process.pid), { flag: "wx" });
      return openSync(this.path(run), "a", 0o600);
    });
    const write = (text: string, isDurable: boolean): void =>
      this.guarded(() => {
        writeFileSync(file, text);
        if (isDurable) fsyncSync(file);
      });
    write(opening, true);
    return {
      // What a host reported can be asked again; what we ordered can't.
      append: (entry) => write(`${JSON.stringify(entry)}\n`, entry.type !== "phase" && entry.type !== "outcome"),
      close() {
        closeSync(file);
        rmSync(lock, { force: true });
      },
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
