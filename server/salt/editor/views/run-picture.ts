// The data behind the extension's views: the run order, the rendered file and the status bar.

import type { Span } from "../../../base/text/span.ts";
import { showUnknown } from "../../../base/text/unknown.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Series } from "../../catalog/series.ts";
import type { Run, State } from "../../compile/model.ts";
import { StepCache } from "../../effects/step.ts";
import { type Obstacle, obstaclesOf } from "../../report/obstacles.ts";
import { type Outage, outageOf } from "../../rules/outage.ts";
import { placeOf } from "../../tree/layout.ts";
import { runsReaching } from "../../tree/runs-reaching.ts";
import { type Choice, type Chosen, choose } from "./choice.ts";
import type { Releases } from "./releases.ts";

export type { Outage };

export interface RunChoice extends Choice {
  /** The SLS name that is applied, or `top` for a highstate. */
  readonly entry?: string;
  readonly series?: Series;
}

/** Other steps are named by their index. */
export interface Step<Place = Span> {
  readonly id: string;
  readonly name: string;
  readonly function: string;
  readonly sls: string;
  readonly at: Place;
  /** The call that `listen` adds at the end. */
  readonly isListener: boolean;
  readonly requisites: readonly { readonly kind: string; readonly step: number }[];
  readonly pulledBy: number | undefined;
  readonly outage: Outage | undefined;
}

export interface RunPicture<Place = Span> extends Chosen {
  /** The file's own SLS name, and those whose runs reach it. */
  readonly sls: string;
  readonly entry: string;
  readonly entries: readonly string[];
  readonly series: Series;
  /** Why Salt may not run it like this. */
  readonly obstacles: readonly Pick<Obstacle, "message" | "refuses">[];
  readonly steps: readonly Step<Place>[];
}

/** One run that reaches a file, in Salt's order, or `undefined` for a file that Salt doesn't apply. */
export function runPicture(releases: Releases, path: string, wanted: RunChoice): RunPicture | undefined {
  const { series, workspace } = releases.choose(path, wanted.series);
  const runs = path.endsWith(".sls") ? runsReaching(workspace, path) : [];
  const nameOf = (run: Run): string => placeOf(workspace, run.entry).sls;
  const entries = [...new Set(runs.map(nameOf))];
  const entry = entries.find((each) => each === wanted.entry) ?? entries[0];
  const found = choose(
    runs.filter((run) => nameOf(run) === entry),
    wanted,
  );
  if (!found || entry === undefined) return undefined;
  const { way: run, ...chosen } = found;
  const { sls, tree } = placeOf(workspace, path);
  const obstacles = obstaclesOf(workspace, tree, run, series).map(({ message, refuses }) => ({ message, refuses }));
  return { ...chosen, sls, entry, entries, series, obstacles, steps: stepsOf(workspace, run, series) };
}

function stepsOf(workspace: Workspace, run: Run, series: Series): Step[] {
  const { states, listeners, pulledBy } = run.order(series);
  const indexOf = new Map<State | undefined, number>(states.map((state, index) => [state, index]));
  const stepCache = new StepCache(workspace);
  const stepOf = (state: State, isListener: boolean): Step => {
    const requisites = state.requisites.filter(({ kind }) => (kind === "listen") === isListener && kind !== "use");
    return {
      id: showUnknown(state.id),
      name: showUnknown(state.name),
      function: showUnknown(`${state.module}.${isListener ? "mod_watch" : state.fun}`),
      sls: state.sls,
      at: placeOfState(state),
      isListener,
      requisites: requisites.flatMap(({ kind, targets }) =>
        targets.flatMap((target) => indexOf.get(target) ?? []).map((step) => ({ kind, step })),
      ),
      pulledBy: isListener ? undefined : indexOf.get(pulledBy.get(state)),
      outage: outageOf(stepCache.step(state, run), isListener),
    };
  };
  return [...states.map((state) => stepOf(state, false)), ...listeners.map(({ state }) => stepOf(state, true))];
}

/** The id; or, where it has several states, what tells this one from the others: its item of `names`, or its function. */
function placeOfState({ declaration, namesIndex, nameNode, nameDocument }: State): Span {
  if (namesIndex > 0) return nameDocument.rendering.map.locate(nameNode);
  const { document, idEntry, moduleEntry } = declaration;
  const isAlone = idEntry.value.kind !== "map" || idEntry.value.entries.length === 1;
  return document.rendering.map.locate((isAlone ? idEntry : (moduleEntry ?? idEntry)).key);
}
