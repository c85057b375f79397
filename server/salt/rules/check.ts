// Applies the rules of the registry to one file: file rules to its renderings, and step rules to its states, in every
// run that reaches them.

import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Finding } from "../../model/finding.ts";
import type { Plan } from "../../model/fix.ts";
import { applyRules, findingOf } from "../../model/rule.ts";
import { StepCache } from "../effects/step.ts";
import { documentsOf } from "../tree/documents.ts";
import { placeOf } from "../tree/layout.ts";
import { seriesToJudge } from "../tree/runs.ts";
import { runsReaching } from "../tree/runs-reaching.ts";
import { targetOf } from "../tree/target-version.ts";
import { Candidates } from "./candidates.ts";
import { judgeSteps } from "./judge-steps.ts";
import { FILE_RULES, READINESS_RULES } from "./registry.ts";
import type { StepRule } from "./support/step-rule.ts";
import { isOnlyShipped } from "./support/structure/shipped.ts";

export function checkFile(workspace: Workspace, path: string): Finding[] {
  return [...applyFileRules(workspace, path), ...applyStepRules(workspace, path), ...checkReadiness(workspace, path)];
}

export function checkReadiness(workspace: Workspace, path: string): Finding[] {
  const target = targetOf(workspace, path);
  if (!target) return [];
  return READINESS_RULES.flatMap((rule) =>
    rule.foresee({ workspace, path, target }).map((problem) => findingOf(rule, problem)),
  );
}

const applyFileRules = query((workspace, path): readonly Finding[] => {
  const documents = documentsOf(workspace, path);
  if (documents.length === 0) return [];
  const findings = applyRules(FILE_RULES, {
    workspace,
    place: placeOf(workspace, path),
    series: seriesToJudge(workspace, path),
    documents,
  });
  return findings.length > 0 && documents[0]?.role === "state" && isOnlyShipped(workspace, path) ? [] : findings;
});

const candidatesIn = query((workspace, path): Candidates | undefined => {
  const hasStates = documentsOf(workspace, path).some(({ role }) => role === "state" || role === "orchestration");
  const candidates = hasStates ? new Candidates(new StepCache(workspace), path) : undefined;
  return candidates?.rulesConcerned.length ? candidates : undefined;
});

/** The step rules that could mind a state of a file. Only with one do its findings rest on what else its runs do. */
export function rulesConcernedWith(workspace: Workspace, path: string): readonly StepRule[] {
  return candidatesIn(workspace, path)?.rulesConcerned ?? [];
}

/** A finding's plan holds on to all the runs that it was judged in. Past this many states in them, they are compiled again for it. */
const MOST_STATES_KEPT = 200_000;

const applyStepRules = query((workspace, path): readonly Finding[] => {
  const { findings, statesCompiled } = judgeInRuns(workspace, path);
  return statesCompiled > MOST_STATES_KEPT
    ? findings.map((each, index) => withoutRuns(workspace, path, each, index))
    : findings;
});

function withoutRuns(workspace: Workspace, path: string, finding: Finding, index: number): Finding {
  const plan = (): readonly Plan[] => judgeInRuns(workspace, path).findings[index]?.plan?.() ?? [];
  return { ...finding, plan: finding.plan && plan };
}

function judgeInRuns(workspace: Workspace, path: string): { findings: Finding[]; statesCompiled: number } {
  const candidates = candidatesIn(workspace, path);
  if (!candidates) return { findings: [], statesCompiled: 0 };
  const stepCache = new StepCache(workspace);
  const runs = runsReaching(workspace, path, (document) => candidates.liesIn(document));
  const steps = runs.flatMap((run) =>
    run.states.filter(({ declaration }) => candidates.has(declaration)).map((state) => stepCache.step(state, run)),
  );
  return {
    findings: judgeSteps(steps, ({ state }) => candidates.rulesFor(state.declaration)),
    statesCompiled: runs.reduce((sum, { states }) => sum + states.length, 0),
  };
}
