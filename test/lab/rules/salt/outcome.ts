import assert from "node:assert/strict";

/** One state of a run, as Salt reports it. */
export interface StateResult {
  __id__: string;
  result: boolean | null;
  comment: string;
  /** In milliseconds. */
  duration: number;
  changes: Record<string, unknown>;
}

/** How a state run left its minion, once everything that it set off had ended. */
export interface Outcome {
  /** Undefined if the job's return never reached the master. */
  states?: StateResult[];
  /** Whether the file's final ordinary state ran. */
  finished: boolean;
  /** How many times a new minion process signed in. */
  restarts: number;
  versionBefore: string;
  /** Undefined if the minion does not answer. */
  version?: string;
  dpkgIsWhole: boolean;
  /** For whoever reads a failure: the host's journal. */
  log: string;
}

/** The states in a job's return. A run that could not compile is a fault of the scenario or the fix. */
export function statesIn(value: unknown): StateResult[] {
  assert.ok(
    value && typeof value === "object" && !Array.isArray(value),
    `Salt ran no states: ${JSON.stringify(value)}`,
  );
  return Object.values(value);
}

export const failures = (states: StateResult[] = []) => states.filter(({ result }) => result === false);

export const changed = (states: StateResult[] = []) => states.filter(({ changes }) => Object.keys(changes).length > 0);

function minionClause({ version, versionBefore, restarts }: Outcome) {
  if (version === undefined) return "the minion stayed down";
  if (version !== versionBefore) return `the minion came back on ${version}`;
  return restarts > 0 ? "the minion came back" : "the minion kept running";
}

const list = new Intl.ListFormat("en");

export function describe(outcome: Outcome, ...more: string[]) {
  const failed = failures(outcome.states).length > 0;
  const clauses = [
    outcome.states ? `The job returned${failed ? " a failure" : ""}` : "The job's return was lost",
    ...(outcome.finished ? (outcome.states && !failed ? ["every state ran"] : []) : ["later states did not run"]),
    minionClause(outcome),
    ...(outcome.dpkgIsWhole ? [] : ["dpkg was left half done"]),
    ...more,
  ];
  return `${list.format(clauses)}.`;
}

/** Fails with all that is known of the outcome unless `holds`. */
export function expectOf(outcome: Outcome, holds: unknown, expectation: string) {
  const failed = failures(outcome.states).map(({ __id__, comment }) => `${__id__}: ${comment}\n`);
  assert.ok(holds, `Expected that ${expectation}. ${describe(outcome)}\n${failed.join("")}${outcome.log}`);
}

export function expectLostJob(outcome: Outcome) {
  expectOf(outcome, !outcome.states, "the job's return is lost");
  return describe(outcome);
}

/** The job returned, every state ran well, dpkg is whole, and the minion answers on `version` after so many restarts. */
export function expectSafe(outcome: Outcome, { version = outcome.versionBefore, restarts = 1 } = {}) {
  expectOf(outcome, outcome.states && outcome.finished, "the job returns, with every state run");
  expectOf(outcome, failures(outcome.states).length === 0, "no state fails");
  expectOf(outcome, outcome.version === version, `the minion answers on ${version}`);
  // The unit that upgrades ends with a restart, right after the package's own. The minion may sign in between the two.
  const allowed = version === outcome.versionBefore ? [restarts] : [restarts, restarts + 1];
  expectOf(outcome, allowed.includes(outcome.restarts), `the minion starts ${restarts} times, not ${outcome.restarts}`);
  expectOf(outcome, outcome.dpkgIsWhole, "dpkg is whole");
  return describe(outcome, ...(version === outcome.versionBefore ? [] : ["dpkg is whole"]));
}
