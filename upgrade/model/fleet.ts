import { type Clock, SECOND } from "../base/clock.ts";
import { stopIfCancelled } from "./error.ts";
import type { Incomplete } from "./report.ts";
import type { Target } from "./request.ts";

/** What a host says of itself before any script runs on it. */
export interface Presence {
  /** As `uname -s` has it, or `Windows`. */
  readonly kernel: string;
  readonly os: string;
  readonly version: string;
  readonly zeromq?: string;
  /** Why it takes no job, if it answered with that instead. */
  readonly refusal?: string;
}

export interface Survey {
  /** Every id that the target matched: with its answer, or with why there is none. */
  readonly hosts: ReadonlyMap<string, Presence | string>;
  readonly notes: readonly string[];
  readonly incomplete?: Incomplete;
}

export interface HostScript {
  /** The command line that reads `text` from its standard input. Each argument must reach the script as one word. */
  command(daemon: string, live?: string): string;
  readonly text: string;
  /** Set for the verbs of the host script. */
  readonly verb?: string;
  readonly isPowerShell?: boolean;
  /** In place of `text`: the order, the pieces that are the same for every order, and the call of the verb. */
  readonly parts?: { readonly order: string; readonly pieces: readonly Piece[]; readonly call: string };
}

export interface Piece {
  readonly text: string;
  /** A shell test for whether a host needs it, which may use the pieces that have none. */
  readonly when?: string;
}

export interface Reply {
  readonly output: string;
  /** Why the script didn't run, or what it wrote to stderr. */
  readonly error: string;
  /** The host lacked a piece of the script and did nothing. The next job for it carries that piece. */
  readonly isSkipped?: boolean;
}

/** The fan-out. Each method costs a fixed number of calls, however many hosts it is given. */
export interface Fleet {
  /** Freezes a target into ids, those that are down included. */
  survey(target: Target, signal?: AbortSignal): Promise<Survey>;
  match(target: Target): Promise<readonly string[]>;
  /**
   * Starts a script on hosts, and gives the name of the job. It doesn't wait for them.
   * `isFirst`: the hosts have probably never been sent this script.
   */
  send(ids: readonly string[], script: HostScript, isFirst?: boolean): Promise<string>;
  /** The replies so far. */
  read(job: string): Promise<ReadonlyMap<string, Reply>>;
}

export interface Patience {
  readonly clock: Clock;
  /** How long to go on after the last new answer. */
  readonly seconds: number;
  readonly signal?: AbortSignal;
}

/** A server that is slow to give answers is slow to take them in, so the patience is at least so many reads. */
const LEAST_READS = 5;

/** Reads a job until it is complete, or until no more answers come. */
export async function gather<T>(
  read: () => Promise<ReadonlyMap<string, T>>,
  isComplete: (answers: ReadonlyMap<string, T>) => boolean,
  { clock, seconds, signal }: Patience,
): Promise<ReadonlyMap<string, T>> {
  let heard = 0;
  let heardAt = clock.now();
  let idleReads = 0;
  for (let pause = SECOND / 3; ; pause = Math.min(pause * 1.5, 3 * SECOND)) {
    await clock.sleep(pause, signal);
    stopIfCancelled(signal);
    const askedAt = clock.now();
    const answers = await read();
    if (answers.size > heard) [heard, heardAt, idleReads] = [answers.size, clock.now(), 0];
    else idleReads++;
    if (isComplete(answers) || (askedAt - heardAt >= seconds * SECOND && idleReads >= Math.min(seconds, LEAST_READS)))
      return answers;
  }
}

/** A host may first lack the pieces that all need, and then those that only its kind does. */
const MOST_ROUNDS = 3;

/** Each reply comes with the time at which its question went out. */
export async function ask(
  fleet: Fleet,
  ids: readonly string[],
  script: HostScript,
  patience: Patience,
  isFirst = false,
): Promise<ReadonlyMap<string, Reply & { readonly sentAt: number }>> {
  const all = new Map<string, Reply & { readonly sentAt: number }>();
  for (let round = 0, asked = ids; round < MOST_ROUNDS && asked.length > 0; round++) {
    const sentAt = patience.clock.now();
    const job = await fleet.send(asked, script, isFirst && round === 0);
    const replies = await gather(
      () => fleet.read(job),
      (heard) => asked.every((id) => heard.has(id)),
      patience,
    );
    for (const id of asked) all.delete(id);
    for (const [id, reply] of replies) all.set(id, { ...reply, sentAt });
    asked = asked.filter((id) => replies.get(id)?.isSkipped);
  }
  return all;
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
