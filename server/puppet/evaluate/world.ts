import { HOST_FACTS, type Host, UNIX_HOSTS, WINDOWS_HOSTS } from "./hosts.ts";
import { identify, isUncertain, Unknown, type Value } from "./values.ts";

/** How often one node or class is compiled for Unix hosts, and again for Windows, to reach all its branches. */
const MAX_WORLDS = 16;

/** The place in the code that asks a question. */
type Site = object;
type Answers = ReadonlyMap<string, boolean>;

/** One consistent set of answers to the questions that the code asks about unknown values. */
export class World {
  readonly asked: { site: Site; question: string; answer: boolean }[] = [];
  dependsOnHost = false;
  private readonly answers: Map<string, boolean>;

  constructor(
    /** The kinds of host that fit the answers so far. */
    public hosts: readonly Host[],
    given: Answers,
    private readonly taken: Map<Site, Set<boolean>>,
  ) {
    this.answers = new Map(given);
  }

  guess(site: Site, question: string): boolean {
    const taken = this.taken.get(site) ?? new Set();
    const answer = this.answers.get(question) ?? !(taken.has(true) && !taken.has(false));
    this.answers.set(question, answer);
    this.taken.set(site, taken.add(answer));
    this.asked.push({ site, question, answer });
    return answer;
  }

  /** Whether `test` holds of a value. If the value is unknown, `question` names the test and the answer is a guess. */
  holds(site: Site, value: Value, question: string, test: (value: Value) => boolean | undefined): boolean {
    const onHost = value instanceof Unknown ? value.onHost : undefined;
    if (!onHost) {
      const answer = isUncertain(value) ? undefined : test(value);
      return answer ?? this.guess(site, `${identify(value)} ${question}`);
    }
    const fitting = this.hosts.filter((host) => test(onHost(host)));
    if (fitting.length === 0 || fitting.length === this.hosts.length) return fitting.length > 0;
    const answer = this.guess(site, `host is ${fitting.map(({ name }) => name)}`);
    this.hosts = answer ? fitting : this.hosts.filter((host) => !fitting.includes(host));
    return answer;
  }

  isTrue(site: Site, value: Value): boolean {
    return typeof value === "string" || this.holds(site, value, "is true", (it) => it !== false && it !== undefined);
  }

  /** What is known of `facts.os.family` and the like. */
  fact(path: string): Value {
    const field = HOST_FACTS.get(path);
    if (!field) return new Unknown(path);
    this.dependsOnHost = true;
    return this.perHost(path, (host) => host[field]);
  }

  perHost(id: string, onHost: (host: Host) => Value): Value {
    const [first, ...others] = new Set(this.hosts.map(onHost));
    return others.length === 0 ? first : new Unknown(id, onHost);
  }
}

/**
 * Calls `compile` in one world after another, until each question has had both answers. Unix hosts come first.
 * Once `isSpent`, only the first worlds are made, which say yes and then no to every question.
 */
export function inEveryWorld<T>(compile: (world: World) => T, isSpent: () => boolean): T[] {
  const results: T[] = [];
  let dependsOnHost = false;
  for (const hosts of [UNIX_HOSTS, WINDOWS_HOSTS]) {
    const taken = new Map<Site, Set<boolean>>();
    const worlds: World[] = [];
    for (let given: Answers | undefined = new Map(); given && worlds.length < MAX_WORLDS; ) {
      if (worlds.length >= (hosts === UNIX_HOSTS ? 2 : 1) && isSpent()) break;
      const world = new World(hosts, given, taken);
      results.push(compile(world));
      worlds.push(world);
      dependsOnHost ||= world.dependsOnHost;
      given = wayToUntakenBranch(worlds, taken);
    }
    if (!dependsOnHost) break;
  }
  return results;
}

/** The answers that led to a question which has had only one answer, with that one turned round. */
function wayToUntakenBranch(worlds: readonly World[], taken: Map<Site, Set<boolean>>): Answers | undefined {
  for (const { asked } of worlds) {
    const index = asked.findIndex(({ site }) => taken.get(site)?.size === 1);
    const turned = asked[index];
    if (!turned) continue;
    // It counts as taken even if the new world never gets there, or it would be tried for ever.
    taken.get(turned.site)?.add(!turned.answer);
    const before = new Map(asked.slice(0, index).map(({ question, answer }) => [question, answer]));
    return before.set(turned.question, !turned.answer);
  }
  return undefined;
}
