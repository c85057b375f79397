import { showUnknown } from "../../../base/text/unknown.ts";
import { counted } from "../../../base/text/words.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Run, SlsDocument, State } from "../../compile/model.ts";
import { placeOfState } from "../../effects/step.ts";
import { documentsOf } from "../../tree/documents.ts";
import { appliedByTop } from "../../tree/include-graph.ts";
import { placeOf } from "../../tree/layout.ts";
import { highstateRunsOf, isMovingTo3008, unkeptRunsOf } from "../../tree/runs.ts";
import { topFileOf } from "../../tree/top.ts";
import { type ReadinessRule, UPGRADE_IN_SIGHT } from "../support/readiness/rule.ts";

const example = (more: string): Record<string, string> => ({
  ...UPGRADE_IN_SIGHT,
  "web.sls": `
    web:
      service.running:
        - name: nginx
        - require:
          - pkg: nginx
          - file: /etc/nginx/conf.d/shop.conf
    /etc/nginx/conf.d/shop.conf:
      file.managed:
        - contents: "server_tokens off;"${more}
    nginx: pkg.installed`,
});

export const changedOrder: ReadinessRule = {
  id: "salt/changed-order",
  severity: "info",
  summary: "Two states that no requisite orders change places in Salt 3008.",
  explanation: `
    Salt 3006 runs a state's requisites as they are listed, just before the state. Salt 3008 runs them in the order in
    which they are defined. A tree that works only because of the old order, say by installing a package before it
    writes into the package's folder, then fails on a new host.

    With an upgrade to 3008 in sight, the rule compares both orders of each file applied alone, and of each highstate.
    It gives one note for a file whose own states take part in a swap, and one for the top file, and names the states.
    Most swaps do no harm, so it is no warning. \`belay order --salt-version VERSION\` prints either order whole.`,
  basis: "The tests hold both orders against real Salt 3006 and 3008.",
  fixable: false,
  bad: example(""),
  good: example("\n        - require:\n          - pkg: nginx"),

  foresee({ workspace, path }) {
    if (!path.endsWith(".sls") || !isMovingTo3008(workspace, path)) return [];
    const { tree } = placeOf(workspace, path);
    const isTop = topFileOf(workspace, tree) === path;
    if (!isTop && documentsOf(workspace, path).every(({ declarations }) => declarations.length === 0)) return [];
    const applied = new Set((isTop ? appliedByTop(workspace, tree) : []).map((file) => file.path));
    for (const run of isTop ? highstateRunsOf(workspace, tree) : unkeptRunsOf(workspace, path)) {
      const problem = problemOf(workspace, swapsIn(run, applied), run);
      if (problem) return [problem];
    }
    return [];
  },
};

/** 3006 runs `early` before `late`, and 3008 after it. */
interface Swap {
  readonly early: State;
  readonly late: State;
}

const MOST_SHOWN = 4;

/**
 * For each state that overtakes others, one of those. A swap among what a file includes is for those files to report,
 * and so is one within a file that a top file has `applied`, with its includes.
 */
function swapsIn(run: Run, applied: ReadonlySet<string>): Swap[] {
  const parts = new Map<SlsDocument, string>();
  let part = "included";
  for (const document of run.documents) {
    if (applied.has(document.path)) part = document.path;
    if (document.path !== run.entry) parts.set(document, part);
  }
  const partOf = ({ declaration }: State): unknown => parts.get(declaration.document) ?? declaration;
  const places = new Map(run.order("3008").states.map((state, index) => [state, index]));
  const placeIn3008 = (state: State | undefined): number => (state && places.get(state)) ?? -1;
  const swaps: Swap[] = [];
  // Of the states so far, the one that 3008 runs last, and the last of those from any other part.
  let last: State | undefined;
  let rival: State | undefined;
  for (const state of run.order("3006").states) {
    if (!places.has(state)) continue;
    const isAlike = last !== undefined && partOf(last) === partOf(state);
    const early = isAlike ? rival : last;
    if (early && placeIn3008(early) > placeIn3008(state)) swaps.push({ early, late: state });
    if (placeIn3008(state) > placeIn3008(last)) [last, rival] = [state, early];
    else if (!isAlike && placeIn3008(state) > placeIn3008(rival)) rival = state;
  }
  return swaps;
}

function problemOf(workspace: Workspace, swaps: readonly Swap[], { entry }: Run): Problem | undefined {
  const isOwn = (state: State): boolean => state.declaration.document.path === entry;
  const first = swaps.find(({ early, late }) => isOwn(late) && isOwn(early)) ?? swaps[0];
  if (!first) return undefined;
  const { early, late } = first;
  const label = ({ module, id }: State): string => `"${module}: ${showUnknown(id)}"`;
  const own = [late, early].find(isOwn);
  const others = swaps.filter((swap) => swap !== first);
  const more = others.length > 0 ? `, and moves ${counted(others.length, "more state")} forward` : "";
  return {
    at: own ? placeOfState(own) : { path: entry, start: 0, end: workspace.file(entry)?.endOfLine(0) ?? 0 },
    message: `Salt 3008 runs ${label(late)} before ${label(early)}, which 3006 runs first${more}. If the order matters, say so with a requisite.`,
    related: [
      ...[late, early]
        .filter((state) => state !== own)
        .map((state) => ({ at: placeOfState(state), message: `This is ${label(state)}.` })),
      ...others.slice(0, MOST_SHOWN).map((swap) => ({
        at: placeOfState(swap.late),
        message: `${label(swap.late)} now runs before ${label(swap.early)}.`,
      })),
    ],
  };
}
