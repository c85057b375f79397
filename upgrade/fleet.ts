import { type Clock, SECOND } from "./clock.ts";
import { stopIfCancelled } from "./model/error.ts";
import type { Target } from "./model/request.ts";

/** What a host says of itself before any script runs on it. */
export interface Presence {
  /** As `uname -s` has it, or `Windows`. */
  readonly kernel: string;
  readonly os: string;
  readonly version: string;
  readonly zeromq?: string;
}

export interface Survey {
  /** Every id that the target matched: with its answer, or with why there is none. */
  readonly hosts: ReadonlyMap<string, Presence | string>;
  readonly notes: readonly string[];
}

export interface HostScript {
  /** The command line that reads `text` from its standard input. `daemon` must reach the script as one word. */
  command(daemon: string): string;
  readonly text: string;
  readonly isPowerShell?: boolean;
}

export interface Reply {
  readonly output: string;
  /** Why the script didn't run, or what it wrote to stderr. */
  readonly error: string;
}

/** The fan-out. Each method costs a fixed number of calls, however many hosts it is given. */
export interface Fleet {
  /** Freezes a target into ids, those that are down included. */
  survey(target: Target, signal?: AbortSignal): Promise<Survey>;
  match(target: Target): Promise<readonly string[]>;
  /** Starts a script on hosts, and gives the name of the job. It doesn't wait for them. */
  send(ids: readonly string[], script: HostScript): Promise<string>;
  /** The replies so far. */
  read(job: string): Promise<ReadonlyMap<string, Reply>>;
}

export interface Patience {
  readonly clock: Clock;
  /** How long to go on after the last new answer. */
  readonly seconds: number;
  readonly signal?: AbortSignal;
}

/** Reads a job until all that it expects has answered, or until no more answers come. */
export async function gather<T>(
  read: () => Promise<ReadonlyMap<string, T>>,
  expected: () => readonly string[],
  { clock, seconds, signal }: Patience,
): Promise<ReadonlyMap<string, T>> {
  let heard = 0;
  let heardAt = clock.now();
  for (let pause = SECOND / 3; ; pause = Math.min(pause * 1.5, 3 * SECOND)) {
    await clock.sleep(pause, signal);
    stopIfCancelled(signal);
    const askedAt = clock.now();
    const answers = await read();
    if (answers.size > heard) [heard, heardAt] = [answers.size, clock.now()];
    if (expected().every((id) => answers.has(id)) || askedAt - heardAt >= seconds * SECOND) return answers;
  }
}

export async function ask(
  fleet: Fleet,
  ids: readonly string[],
  script: HostScript,
  patience: Patience,
): Promise<ReadonlyMap<string, Reply>> {
  const job = await fleet.send(ids, script);
  return gather(
    () => fleet.read(job),
    () => ids,
    patience,
  );
}

/** The ids of a target that is a plain list. */
export function listedIn({ target, targetType }: Target): readonly string[] | undefined {
  if (typeof target !== "string") return target;
  return targetType === "list" ? target.split(/[\s,]+/).filter(Boolean) : undefined;
}

let collator: Intl.Collator | undefined;

/** web2 before web10. */
export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}
