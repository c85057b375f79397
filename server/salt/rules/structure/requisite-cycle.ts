import { isDeepStrictEqual } from "node:util";
import { append, reachable } from "../../../base/collections.ts";
import type { Span } from "../../../base/text/span.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Series } from "../../catalog/series.ts";
import type { Requisite, Run, State } from "../../compile/model.ts";
import { cyclesIn, entangled, type Tie } from "../../order/cycles.ts";
import { globMatcher } from "../../render/glob.ts";
import type { Host } from "../../render/rendering.ts";
import { documentsIn } from "../../tree/documents.ts";
import { familyHeadOf, familyOf, includersOf } from "../../tree/include-graph.ts";
import { placeOf, type Tree } from "../../tree/layout.ts";
import { outlineOf } from "../../tree/outline.ts";
import { highstateRunsOf, seriesToJudge, unkeptRunsOf } from "../../tree/runs.ts";
import { topFileOf } from "../../tree/top.ts";
import { type FileRule, isReadable } from "../support/file-rule.ts";
import { scoped } from "../support/structure/certain-problems.ts";
import { conditionsOf } from "../support/structure/certainty.ts";
import { cycleCandidatesIn } from "../support/structure/cycle-candidates.ts";

/** A message names no more of a cycle's states than this. */
const MOST_NAMED = 5;

export const requisiteCycle: FileRule = {
  id: "salt/requisite-cycle",
  severity: "error",
  summary: "States of one run wait for each other.",
  explanation: `
    Salt 3008 refuses a run whose requisites form a cycle. 3006 refuses it too, or fails the states of the cycle with
    "Recursive requisite found". A glob or an \`sls\` requisite that matches the state itself is a cycle of one. In
    3008, \`sls\` also takes the states of the files that it includes, so a file that requires its includer can be
    a cycle there alone.

    The finding is on one requisite of the cycle, and lists the others. It is quiet where the cycle needs two
    branches that pillar decides.`,
  basis: "The tests compare it with real Salt 3008 on random graphs, and run the examples on both series.",
  fixable: false,
  bad: {
    "web.sls": `
      nginx:
        pkg.installed:
          - require:
            - file: /etc/nginx
      /etc/nginx:
        file.directory:
          - require:
            - pkg: nginx`,
  },
  good: {
    "web.sls": `
      nginx: pkg.installed
      /etc/nginx:
        file.directory:
          - require:
            - pkg: nginx`,
  },

  check(subject) {
    const { workspace, place } = subject;
    if (!workspace.options.exhaustive && outlineOf(workspace, place.path).mentions.length === 0) return [];
    return cyclesOfFile(workspace, place.path).map(({ problem, hosts, series }) =>
      scoped(problem, subject, hosts, series),
    );
  },
};

interface Cycle {
  readonly problem: Problem;
  readonly hosts: readonly Host[];
  readonly series: readonly Series[];
}

const cyclesOfFile = query(
  (workspace, path): readonly Cycle[] => cyclesOfFamily(workspace, familyHeadOf(workspace, path)).get(path) ?? [],
  isDeepStrictEqual,
);

const cyclesOfFamily = query((workspace, head): ReadonlyMap<string, readonly Cycle[]> => {
  const { tree } = placeOf(workspace, head);
  const candidates = workspace.options.exhaustive ? familyOf(workspace, head) : cycleCandidatesIn(workspace, head);
  const entries = [...reachable(candidates, (file) => includersOf(workspace, file))].sort();
  const byFile = new Map<string, Cycle[]>();
  for (const cycle of joined(entries.flatMap((entry) => cyclesFrom(workspace, entry, tree, head))))
    append(byFile, cycle.problem.at.path, cycle);
  return byFile;
});

/** The cycles in the runs that start at a file. The runs are not kept, since together they are large. */
const cyclesFrom = query((workspace, entry, tree: Tree, head: string): readonly Cycle[] => {
  const runs = entry === topFileOf(workspace, tree) ? highstateRunsOf(workspace, tree) : unkeptRunsOf(workspace, entry);
  const cyclesOf = ({ states, hosts }: Run): Cycle[] =>
    seriesToJudge(workspace, head).flatMap((series) =>
      [...cyclesIn(states, series, isKnown)].flatMap((ties) => {
        const problem = isCertain(workspace, tree, ties) ? problemOf(ties) : undefined;
        return problem ? { problem, hosts, series: [series] } : [];
      }),
    );
  return joined(
    runs.filter(({ states }) => workspace.options.exhaustive || entangled(states).length > 0).flatMap(cyclesOf),
  );
}, isDeepStrictEqual);

/** One cycle for each place, with all the hosts and series that have it. */
function joined(cycles: readonly Cycle[]): Cycle[] {
  const byPlace = new Map<string, Cycle>();
  for (const cycle of cycles) {
    const place = `${cycle.problem.at.path}\0${cycle.problem.at.start}`;
    const { problem, hosts, series } = byPlace.get(place) ?? cycle;
    byPlace.set(place, {
      problem,
      hosts: [...new Set([...hosts, ...cycle.hosts])],
      series: [...new Set([...series, ...cycle.series])],
    });
  }
  return [...byPlace.values()];
}

function isKnown(_: State, { target, argument }: Requisite): boolean {
  return !hasUnknown(target) && isReadable(argument.declaration.document);
}

function isCertain(workspace: Workspace, tree: Tree, ties: readonly Tie[]): boolean {
  const all = new Set<string>();
  for (const { requisite } of ties) {
    const { document } = requisite.argument.declaration;
    const conditions = conditionsOf(workspace, document, [requisite.entry], documentsIn(workspace, tree, document));
    if (!conditions) return false;
    for (const condition of conditions) all.add(condition);
  }
  return all.size <= 1;
}

function spanOf({ requisite }: Tie): Span {
  return requisite.argument.declaration.document.rendering.map.locate(requisite.entry);
}

/** The finding sits on the same requisite in whichever run the cycle shows. */
function problemOf(ties: readonly Tie[]): Problem | undefined {
  const comesFirst = (a: Span, b: Span): boolean => (a.path === b.path ? a.start < b.start : a.path < b.path);
  const spans = ties.map(spanOf);
  const start = spans.reduce((best, span, index) => (comesFirst(span, spans[best] ?? span) ? index : best), 0);
  const [first, ...others] = [...ties.slice(start), ...ties.slice(0, start)];
  if (!first) return undefined;
  const isAmbiguous = others.some(({ state }) => state.id === first.state.id);
  const nameOf = ({ state }: Tie): string => `"${isAmbiguous ? `${state.module}: ${state.name}` : state.id}"`;
  const way = others.length < MOST_NAMED ? others.map(nameOf) : [...others.slice(0, MOST_NAMED - 1).map(nameOf), "…"];
  const { module, target } = first.requisite;
  const isThroughInclude = module === "sls" && !globMatcher(target)(first.state.sls);
  const advice = isThroughInclude
    ? `"${target}" includes this file, and so stands for its states too: name the states that are meant.`
    : "Narrow it, or remove it.";
  const message =
    others.length === 0
      ? `This requisite makes ${nameOf(first)} wait for itself, so it can never run. ${advice}`
      : `These states wait for each other, so none can run: ${[nameOf(first), ...way, nameOf(first)].join(" → ")}. Remove one of the requisites.`;
  return {
    at: spanOf(first),
    message,
    related: others.map((tie) => ({ at: spanOf(tie), message: `${nameOf(tie)} waits here.` })),
  };
}
