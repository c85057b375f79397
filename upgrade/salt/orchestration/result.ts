import { someOf } from "../../../server/base/text/words.ts";
import { groupBy } from "../../base/collections.ts";
import { fieldsOf, textsOf } from "../../base/json.ts";
import type { OrchestrationResult } from "../../journal/entry.ts";
import { lastLine } from "../../local/process.ts";
import type { StepResult } from "../../model/events.ts";
import type { PlannedStep } from "../../model/plan.ts";

/** Functions that only ask or wait, so that none leaves an upgrade going. */
const HARMLESS = /^(test\.\w+|(grains|pillar|config)\.(get|items?)|pkg\.version|service\.status)$/;
const REQUISITE_FAILED = /^One or more requisite failed/;
const LONGEST_CAUSE = 300;

type Fields = Readonly<Record<string, unknown>>;

/** One state's return, with its key: `module_|-id_|-name_|-function`. */
type StateReturn = Fields & { readonly key: string };

/** Reads what the runner `state.orchestrate` left in the job cache. */
export function readResult(
  job: unknown,
  planned: readonly PlannedStep[],
  hosts: readonly string[],
  isToldToStop: boolean,
): OrchestrationResult {
  const document = fieldsOf(job).return;
  const [states] = Object.values(fieldsOf(fieldsOf(document).data ?? document));
  // A list holds the errors of rendering, before any step. A traceback can come at any time.
  if (Array.isArray(states)) return withoutSteps(`The orchestration could not run: ${sentence(states)}`, hosts);
  if (typeof document === "string") return withoutSteps(`The orchestration broke off: ${sentence(document)}`, []);

  const returns = statesIn(states);
  const ran = returns.map(resultOf);
  const left = [...new Set(planned.map(({ id }) => id))].filter((id) => !ran.some(({ step }) => step === id));
  const failed = ran.find(({ state }) => state === "failed");
  const isStopped = isToldToStop && !failed && left.length > 0;
  let problem = failed && `The step "${failed.step}" failed: ${failed.comment}`;
  if (isStopped) problem = `Stopped on request, before the step "${left[0]}".`;
  else if (fieldsOf(job).success === false) problem ??= "The orchestration failed.";
  const touched = new Set(returns.flatMap((each) => touchedBy(each, planned, hosts)));
  return {
    steps: [...ran, ...left.map((step): StepResult => ({ step, state: "not-run", comment: "" }))],
    problem,
    isStopped,
    // A host's first failure is the one that counts in a map.
    causes: returns
      .flatMap((each) =>
        causesIn(each).map(([id, cause]) => [id, `The step "${idOf(each)}" failed: ${cause}`] as const),
      )
      .reverse(),
    untouched: hosts.filter((id) => !touched.has(id)),
  };
}

export function withoutSteps(problem: string, untouched: readonly string[]): OrchestrationResult {
  return { steps: [], problem, causes: [], untouched };
}

function statesIn(states: unknown): StateReturn[] {
  return Object.entries(fieldsOf(states))
    .filter(([key]) => key.includes("_|-"))
    .map(([key, each]): StateReturn => ({ ...fieldsOf(each), key }))
    .sort((a, b) => Number(a.__run_num__) - Number(b.__run_num__));
}

function idOf({ __id__, key }: StateReturn): string {
  return String(__id__ ?? key.split("_|-")[1]);
}

function isSkipped({ comment, __state_ran__ }: StateReturn): boolean {
  return __state_ran__ === false || REQUISITE_FAILED.test(String(comment));
}

function minionReturns({ changes }: StateReturn): Fields {
  return fieldsOf(fieldsOf(changes).ret);
}

function resultOf(state: StateReturn): StepResult {
  const own = String(state.comment ?? "").split("\n")[0] ?? "";
  const step = idOf(state);
  if (isSkipped(state)) return { step, state: "not-run", comment: own };
  if (state.result !== false) return { step, state: "ok", comment: own };
  // Salt's own comment names only the minions.
  const causes = [...groupBy(causesIn(state), ([, cause]) => cause)].map(
    ([cause, minions]) => `On ${someOf(minions.map(([id]) => id))}: ${cause}`,
  );
  return { step, state: "failed", comment: causes.slice(0, 3).join(" ") || sentence(state.comment) };
}

/** The minions on which a step failed, each with what it said. */
function causesIn(state: StateReturn): [string, string][] {
  if (state.result !== false) return [];
  const named = new Set(
    /failed on minions: (.*?)(?: Function \S+ ran on |$)/m.exec(String(state.comment))?.[1]?.split(", "),
  );
  return Object.entries(minionReturns(state))
    .filter(([id]) => named.has(id))
    .map(([id, value]) => {
      if (value === false) return [id, "It gave no answer, or returned False."];
      const failed = statesIn(value).find((each) => each.result === false && !isSkipped(each));
      return [id, failed ? `${idOf(failed)}: ${sentence(failed.comment)}` : sentence(fieldsOf(value).stderr || value)];
    });
}

/** The hosts on which a step may have changed something. In doubt, all. */
function touchedBy(state: StateReturn, planned: readonly PlannedStep[], hosts: readonly string[]): readonly string[] {
  const [module, , name = "", kind] = state.key.split("_|-");
  if (isSkipped(state) || module === "test" || kind === "wait_for_event") return [];
  if (module !== "salt" || (kind !== "state" && kind !== "function")) return hosts;
  if (kind === "function" && HARMLESS.test(name)) return [];
  const returns = minionReturns(state);
  const idle = new Set(/No changes made to (.*)\.$/.exec(String(state.comment))?.[1]?.split(", "));
  const reached = planned.find(({ id, function: its }) => id === idOf(state) && its === `salt.${kind}`)?.hosts ?? hosts;
  const ranStates = kind === "state" || name.startsWith("state.");
  return [...reached, ...Object.keys(returns)].filter(
    (id) => !idle.has(id) && !(ranStates && changedNothing(returns[id])),
  );
}

/** A minion's return of a state run. A list holds the errors that kept it from starting. */
function changedNothing(value: unknown): boolean {
  const states = statesIn(value);
  const isIdle = states.length > 0 && states.every(({ changes }) => Object.keys(fieldsOf(changes)).length === 0);
  return isIdle || Array.isArray(value);
}

/** What Salt said, on one line and with a full stop. */
function sentence(said: unknown): string {
  const whole = typeof said === "string" ? said : textsOf(said).join(" ") || JSON.stringify(said ?? null);
  const line = (whole.includes("Traceback") ? lastLine(whole) : whole.trim().replace(/\s+/g, " ")).slice(
    0,
    LONGEST_CAUSE,
  );
  return /[.!?]$/.test(line) ? line : `${line}.`;
}
