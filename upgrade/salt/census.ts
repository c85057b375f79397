import { didYouMean } from "../../server/base/text/suggest.ts";
import { counted, someOf } from "../../server/base/text/words.ts";
import { type Clock, SECOND } from "../base/clock.ts";
import { fieldsOf } from "../base/json.ts";
import type { Call, Published, SaltMaster } from "../connections/master.ts";
import { lastLine } from "../local/process.ts";
import { Denied, Unanswered, UpgradeError } from "../model/error.ts";
import { byName, gather, listedIn, type Presence, type Survey } from "../model/fleet.ts";
import type { Target } from "../model/request.ts";
import { type Job, readJob, setting } from "./jobs.ts";
import { hasSyndics, syndicsOf } from "./syndics.ts";
import { boundOf, compound, expressionOf, nodegroupsIn, noMatch, refuseMistypedGlob, UNCACHED } from "./targets.ts";

/** As long as Salt itself waits for a minion by default. */
const SILENCE_SECONDS = 15;
/** Most minions that match have answered by then, and need no second question. */
const GLANCE_SECONDS = 2;
const PRESENCE: Call = { function: "grains.item", words: ["kernel", "os", "saltversion", "zmqversion"] };
const PING: Call = { function: "test.version" };
const LOWER_MASTERS = "Only this master's version was checked: a syndic's own must not be older than its minions.";
const SILENT = "It did not answer.";

/** Who is in a target, among those that a job expected. */
interface Members {
  readonly returns: Job["returns"];
  readonly silent: readonly string[];
  /** Silent ones of which nobody knows whether they match, and why. */
  readonly unsure?: { readonly ids: readonly string[]; readonly reason: string };
}

/** Finds out whom a target means. What a master expects is only its guess: each minion decides for itself. */
export class Census {
  private isLayered = false;

  constructor(
    private readonly master: SaltMaster,
    private readonly clock: Clock,
    private readonly signal?: AbortSignal,
  ) {}

  async take(target: Target): Promise<Survey> {
    refuseMistypedGlob(target, "target");
    const listed = listedIn(target);
    const survey = await (listed ? this.ofList(listed) : this.ofPattern(target));
    if (survey && survey.hosts.size > 0) return survey;
    throw survey?.incomplete
      ? new UpgradeError(`No minion answered. ${survey.incomplete.reason}`, "target")
      : noMatch(target);
  }

  /** The ids that are sure to match. It waits for minions only where the master can't know. */
  async match(target: Target): Promise<readonly string[]> {
    const listed = listedIn(target);
    if (listed) return listed;
    if (expressionOf(target) === undefined && !(await hasSyndics(this.master))) return this.expectedOf(target);
    return [...((await this.ofPattern(target))?.hosts.keys() ?? [])];
  }

  private async ofList(listed: readonly string[]): Promise<Survey | undefined> {
    const keys = new Set(await this.master.acceptedKeys());
    // Ids without a key can stall a master, but a syndic's minions have theirs below.
    const asked = listed.every((id) => keys.has(id)) || (await hasSyndics(this.master));
    const known = new Set(asked ? listed : listed.filter((id) => keys.has(id)));
    const published = known.size === 0 ? undefined : await this.master.publish({ target: [...known] }, PRESENCE);
    if (!published) return undefined;
    const returns = await this.gather(
      async () => (await this.read(published.jid)).returns,
      (answers) => [...known].every((id) => answers.has(id)),
    );
    const hosts = await this.hostsOf(returns, listed);
    for (const id of listed) if (!known.has(id)) hosts.set(id, "The master has no accepted key for it.");
    return { hosts, notes: [] };
  }

  private async ofPattern(target: Target): Promise<Survey | undefined> {
    const expression = expressionOf(target);
    const [published, isLayered] = await Promise.all([
      expression === undefined ? this.master.publish(target, PRESENCE) : this.publishWidened(expression),
      hasSyndics(this.master),
    ]);
    this.isLayered = isLayered;
    if (!published) return undefined;
    const job = await this.follow(published, expression === undefined ? SILENCE_SECONDS : GLANCE_SECONDS);
    const { returns, silent, unsure }: Members =
      expression === undefined ? { returns: job.returns, silent: silentIn(job) } : await this.sift(published.jid, job);

    const syndics = isLayered ? await syndicsOf(this.master, published.jid, () => this.pingAll()) : undefined;
    const hosts = await this.hostsOf(returns, silent);
    // A syndic has a key like a minion's, whether or not its host runs a minion.
    for (const id of syndics?.ids ?? [])
      if (hosts.get(id) === SILENT) hosts.set(id, "It is a syndic, and no minion answers under its id.");
    const reason = [unsure?.reason, syndics?.doubt].filter(Boolean).join(" ");
    return {
      hosts,
      notes: [...(reason ? [reason] : []), ...(isLayered ? [LOWER_MASTERS] : [])],
      incomplete: reason ? { reason, mayMatch: unsure?.ids ?? [] } : undefined,
    };
  }

  /** So that the master expects every minion that can match, and publishes even if it knows of none that does. */
  private async publishWidened(expression: string): Promise<Published | undefined> {
    try {
      return await this.master.publish(compound(`${UNCACHED} or ( ${expression} )`), PRESENCE);
    } catch (error) {
      const names = nodegroupsIn(expression);
      if (names.length === 0 || error instanceof Denied || error instanceof Unanswered) throw error;
      // salt-api gives no reason.
      const groups = await setting(this.master, "nodegroups").catch(nothingIfDenied);
      const defined = Object.keys(fieldsOf(groups));
      const unknown = names.find((name) => !defined.includes(name));
      if (unknown === undefined) throw error;
      if (groups === undefined)
        throw new UpgradeError(
          `The master refused the target: check that it has the nodegroup ${someOf(names)}.`,
          "target",
        );
      const advice = didYouMean(unknown, defined) || (defined.length > 0 ? ` It has ${someOf(defined, 10)}.` : "");
      throw new UpgradeError(`There is no nodegroup "${unknown}" on the master.${advice}`, "target");
    }
  }

  /** Sorts the silent ones of a job for grains or pillar. Those that are up are asked, and the rest go by the cache. */
  private async sift(jid: string, job: Job): Promise<Members> {
    const asked = silentIn(job);
    if (asked.length === 0) return { returns: job.returns, silent: [] };
    const expression = job.target.slice(`${UNCACHED} or `.length);
    const call = { function: "match.compound", keywords: { tgt: expression } };
    const question = await this.master.publish({ target: asked }, call).catch(nothingIfDenied);
    let { returns } = job;
    let verdicts: Job["returns"] = new Map();
    const read = async (): Promise<Job["returns"]> => {
      if (question) verdicts = (await this.read(question.jid)).returns;
      ({ returns } = await this.read(jid));
      return new Map([...[...verdicts].filter(([, matches]) => matches === false), ...returns]);
    };
    const settled = await this.gather(read, (answers) => asked.every((id) => answers.has(id)));
    const silent = asked.filter((id) => !settled.has(id));
    if (silent.length === 0) return { returns, silent };

    const uncachedIn = async (part: string): Promise<Set<string>> =>
      new Set(await this.expectedBelow(compound(`${UNCACHED} and ${part}`)));
    const [uncached, possible, certain] = await Promise.all([
      uncachedIn("*"),
      uncachedIn(boundOf(expression, "most")),
      uncachedIn(boundOf(expression, "fewest")),
    ]);
    const isSure = (id: string): boolean => !uncached.has(id) || certain.has(id) || verdicts.get(id) === true;
    const ids = silent.filter((id) => !isSure(id) && possible.has(id)).sort(byName);
    const remedy = question ? "Start them, or name the hosts with -L." : "Allow match.compound in external_auth.";
    const reason = `The master has no grains cached for ${counted(ids.length, "silent minion")}, which may or may not match the target: ${someOf(ids)}. ${remedy}`;
    return { returns, silent: silent.filter(isSure), unsure: ids.length > 0 ? { ids, reason } : undefined };
  }

  /** Reads a job until its answers end. Behind syndics, more minions may come to be expected at any time. */
  private async follow(published: Published, seconds: number): Promise<Job> {
    await this.clock.sleep(SECOND / 3, this.signal);
    let job = await this.read(published.jid);
    const expected = job.minions.length > 0 ? job.minions : await published.expected();
    const isComplete = (returns: Job["returns"]): boolean => !this.isLayered && expected.every((id) => returns.has(id));
    const read = async (): Promise<Job["returns"]> => {
      job = await this.read(published.jid);
      return job.returns;
    };
    if (!isComplete(job.returns)) await this.gather(read, isComplete, this.isLayered ? SILENCE_SECONDS : seconds);
    return { ...job, minions: [...new Set([...expected, ...job.minions])] };
  }

  private async expectedOf(target: Target): Promise<readonly string[]> {
    return (await (await this.master.publish(target, PING))?.expected()) ?? [];
  }

  /** With those that syndics expect. */
  private async expectedBelow(target: Target): Promise<readonly string[]> {
    const published = await this.master.publish(target, PING);
    if (!published) return [];
    return this.isLayered ? (await this.follow(published, SILENCE_SECONDS)).minions : published.expected();
  }

  private async pingAll(): Promise<string> {
    const published = await this.master.publish({ target: "*" }, PING);
    if (published) await this.follow(published, SILENCE_SECONDS);
    return published?.jid ?? "";
  }

  private gather(
    read: () => Promise<Job["returns"]>,
    isComplete: (returns: Job["returns"]) => boolean,
    seconds = SILENCE_SECONDS,
  ): Promise<Job["returns"]> {
    return gather(read, isComplete, { clock: this.clock, seconds, signal: this.signal });
  }

  private async read(jid: string): Promise<Job> {
    const job = await readJob(this.master, jid);
    if (!job) throw unusableCache();
    return job;
  }

  private async hostsOf(returns: Job["returns"], others: readonly string[]): Promise<Map<string, Presence | string>> {
    const ids = [...new Set([...returns.keys(), ...others])].sort(byName);
    if (returns.size === 0 && (await setting(this.master, "job_cache").catch(nothingIfDenied)) === false)
      throw unusableCache();
    return new Map(ids.map((id) => [id, returns.has(id) ? presenceOf(returns.get(id)) : SILENT]));
  }
}

function silentIn({ minions, returns }: Job): string[] {
  return minions.filter((id) => !returns.has(id));
}

function nothingIfDenied(error: unknown): undefined {
  if (error instanceof Denied) return undefined;
  throw error;
}

function presenceOf(grains: unknown): Presence {
  const { kernel = "", os = "", saltversion = "", zmqversion = "" } = fieldsOf(grains);
  const presence = { kernel: String(kernel), os: String(os), version: String(saltversion), zeromq: String(zmqversion) };
  if (typeof grains !== "string") return presence;
  const refusal = grains.includes("blackout mode")
    ? "It is in blackout, and takes no jobs: set minion_blackout to False in its pillar or grains."
    : `It answers with an error: ${lastLine(grains)}`;
  return { ...presence, refusal };
}

function unusableCache(): UpgradeError {
  return new UpgradeError("The master keeps no record of jobs, and Belay reads every answer there: turn job_cache on.");
}
