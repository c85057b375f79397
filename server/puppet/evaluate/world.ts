import { getOrAdd } from "../../base/collections.ts";
import { Budget } from "./budget.ts";
import { HOST_FACTS, type Host, UNIX_HOSTS, WINDOWS_HOSTS } from "./hosts.ts";
import { identify, isUncertain, Unknown, type Value } from "./values.ts";

/** The place in the code that asks a question. */
type Site = object;
type Answers = ReadonlyMap<string, boolean>;

/** The answers that a site has had, in all worlds so far. */
class Tried {
  private yes = false;
  private no = false;
  /** How many sites still lack an answer that were first met after a no here, as the later arms of a `case` are. */
  private openAfterNo = 0;
  /** The nearest site whose no led here. */
  private readonly above: Tried | undefined;

  constructor(previous: Guess | undefined) {
    this.above = previous?.answer ? previous.tried.above : previous?.tried;
    this.count(1);
  }

  /** The answer that leads to something new, so that one world gets on in many places at once. */
  get next(): boolean {
    return !this.yes || (this.no && this.openAfterNo === 0);
  }

  get isOpen(): boolean {
    return !this.yes || !this.no;
  }

  add(answer: boolean): void {
    if (!this.isOpen) return;
    this[answer ? "yes" : "no"] = true;
    if (!this.isOpen) this.count(-1);
  }

  private count(change: number): void {
    for (let site = this.above; site; site = site.above) site.openAfterNo += change;
  }
}

type Coverage = Map<Site, Map<string, Tried>>;

interface Guess {
  readonly question: string;
  readonly answer: boolean;
  readonly tried: Tried;
}

/** One consistent set of answers to the questions that the code asks about unknown values. */
export class World {
  readonly guesses: Guess[] = [];
  readonly budget = new Budget();
  dependsOnHost = false;
  /** Code that doesn't name Windows treats it as it does any other host that it doesn't know. */
  namesWindows = false;
  /** The instance of a defined type that is being evaluated, if any. */
  instance = "";
  private readonly answers: Map<string, boolean>;

  constructor(
    /** The kinds of host that fit the answers so far. */
    public hosts: readonly Host[],
    given: Answers,
    private readonly coverage: Coverage = new Map(),
    private readonly perInstance = false,
  ) {
    this.answers = new Map(given);
  }

  get isWindows(): boolean {
    return this.hosts === WINDOWS_HOSTS;
  }

  /** A new world with the same hosts and answers, for code that may ask more. */
  again(): World {
    return new World(this.hosts, this.answers);
  }

  guess(site: Site, question: string): boolean {
    const instances = getOrAdd(this.coverage, site, () => new Map<string, Tried>());
    const tried = getOrAdd(instances, this.perInstance ? this.instance : "", () => new Tried(this.guesses.at(-1)));
    const answer = this.answers.get(question) ?? tried.next;
    tried.add(answer);
    this.answers.set(question, answer);
    this.guesses.push({ question, answer, tried });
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
 * One world after another, until each condition in the code has gone both ways. Unix hosts come first.
 * With `perInstance`, it must do so in each instance of a defined type.
 * The caller compiles in each world before it takes the next.
 */
export function* everyWorld({ perInstance = false, alwaysWindows = false } = {}): Generator<World> {
  let dependsOnHost = false;
  let namesWindows = alwaysWindows;
  for (const hosts of [UNIX_HOSTS, WINDOWS_HOSTS]) {
    const coverage: Coverage = new Map();
    const worlds: World[] = [];
    for (const given of waysToUntakenBranches(worlds)) {
      const world = new World(hosts, given, coverage, perInstance);
      yield world;
      worlds.push(world);
      dependsOnHost ||= world.dependsOnHost;
      namesWindows ||= world.namesWindows;
    }
    if (!dependsOnHost || !namesWindows) break;
  }
}

/** For each question that has had only one answer, the answers that led to it, with that one turned round. */
function* waysToUntakenBranches(growing: readonly World[]): Generator<Answers> {
  yield new Map();
  for (const { guesses } of growing) {
    const before = new Map<string, boolean>();
    for (const { question, answer, tried } of guesses) {
      if (tried.isOpen) {
        // It counts as tried even if the new world never gets there.
        tried.add(!answer);
        yield new Map(before).set(question, !answer);
      }
      before.set(question, answer);
    }
  }
}
