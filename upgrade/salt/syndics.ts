import { createHash } from "node:crypto";
import { someOf } from "../../server/base/text/words.ts";
import { textsOf } from "../base/json.ts";
import type { SaltMaster } from "../connections/master.ts";
import { Denied } from "../model/error.ts";
import { setting } from "./jobs.ts";

export interface Syndics {
  readonly ids: readonly string[];
  /** Why minions behind them may be missing from a job's list, if so. */
  readonly doubt?: string;
}

/** Only a master of masters takes a job whose target matches none of its keys. */
export async function hasSyndics(master: SaltMaster): Promise<boolean> {
  const nobody = { target: ["belay-no-such-minion"] };
  return (await master.publish(nobody, { function: "test.version" })) !== undefined;
}

/**
 * A syndic tells the master whom it expects for a job, unless it expects nobody or is down. A job for all minions
 * tells those two apart: `pingAll` runs one to its end, and gives its id.
 */
export async function syndicsOf(master: SaltMaster, jid: string, pingAll: () => Promise<string>): Promise<Syndics> {
  const remedy = "name the hosts with -L, or connect to their own master.";
  try {
    const [cache, hash] = await Promise.all([setting(master, "cachedir"), setting(master, "hash_type")]);
    const filesIn = async (folder: string): Promise<string[]> =>
      textsOf(await master.runner({ function: "salt.cmd", words: ["file.readdir", `${cache}/${folder}`] }));
    const missingFrom = async (job: string, ids: readonly string[]): Promise<string[]> => {
      const digest = createHash(String(hash)).update(job).digest("hex");
      const files = await filesIn(`jobs/${digest.slice(0, 2)}/${digest.slice(2)}`);
      return ids.filter((id) => !files.includes(`.minions.${id}.p`));
    };
    const [everHeard, keys] = await Promise.all([filesIn("syndics"), master.acceptedKeys()]);
    const ids = everHeard.filter((id) => keys.includes(id));
    const quiet = await missingFrom(jid, ids);
    const silent = quiet.length === 0 ? [] : await missingFrom(await pingAll(), quiet);
    if (silent.length === 0) return { ids };
    return {
      ids,
      doubt: `The master has no list of the minions behind the syndic ${someOf(silent)}. Either that is down, or the job cache is an external one: start it, or ${remedy}`,
    };
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    return { ids: [], doubt: `Belay can't see whether every syndic is up. ${error.message} Or ${remedy}` };
  }
}
