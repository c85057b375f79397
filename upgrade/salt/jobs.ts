import { fieldsOf, textsOf } from "../base/json.ts";
import type { SaltMaster } from "../connections/master.ts";
import { lastLine } from "../local/process.ts";
import { UpgradeError } from "../model/error.ts";

export interface Job {
  /** As it was published, with its nodegroups written out. */
  readonly target: string;
  /** Those that the master expects, down or not. An external job cache has none, and a syndic adds its own late. */
  readonly minions: readonly string[];
  readonly returns: ReadonlyMap<string, unknown>;
}

/** `undefined` if the job cache doesn't know it. */
export async function readJob(master: SaltMaster, jid: string): Promise<Job | undefined> {
  const job = await master.runner({ function: "jobs.list_job", keywords: { jid } });
  if (typeof job === "string") throw new UpgradeError(`The master can't read its job cache: ${lastLine(job)}`);
  const { Error: error, Target, Minions, Result } = fieldsOf(job);
  const returns = new Map(Object.entries(fieldsOf(Result)).map(([id, result]) => [id, fieldsOf(result).return]));
  if (error !== undefined && returns.size === 0) return undefined;
  return { target: String(Target), minions: textsOf(Minions), returns };
}

/** One of the master's settings. */
export function setting(master: SaltMaster, name: string): Promise<unknown> {
  return master.runner({ function: "config.get", words: [name] });
}
