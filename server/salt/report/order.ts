// The order in which Salt would run some files, and what would keep it from running them, for `belay order` and the
// editor's picture of a run. It lies above the rules, since it asks them.

import type { Span } from "../../base/text/span.ts";
import { didYouMean } from "../../base/text/suggest.ts";
import { showUnknown } from "../../base/text/unknown.ts";
import { join, resolveFrom } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { Series } from "../catalog/series.ts";
import type { Run, RunOrder, State } from "../compile/model.ts";
import { HOSTS, type Host } from "../render/rendering.ts";
import { documentsIn } from "../tree/documents.ts";
import { findSls, placeOf, rootsOfTree, type SlsFile, slsNamesIn, type Tree } from "../tree/layout.ts";
import { runsOfJob } from "../tree/load.ts";
import { seriesOf } from "../tree/runs.ts";
import { type Obstacle, obstaclesOf } from "./obstacles.ts";

export interface Step {
  readonly id: string;
  readonly name: string;
  readonly function: string;
  readonly sls: string;
  readonly at: Span;
  /** Why it runs before its own place: the state that waits for it, and the requisite as it is written. */
  readonly pulledBy?: { readonly id: string; readonly function: string; readonly requisite: string };
}

export interface OrderReport {
  readonly series: Series;
  readonly hosts: readonly Host[];
  /** The hosts on which the states or their order differ. */
  readonly otherHosts: readonly Host[];
  /** A default stood in for pillar, or a branch was taken on unknown data. */
  readonly guessed: boolean;
  readonly states: readonly Step[];
  readonly listeners: readonly Step[];
  readonly obstacles: readonly Obstacle[];
}

/** The order of `state.apply` with these SLS names or paths, or else a sentence that says why there is none. */
export function reportOrder(workspace: Workspace, names: readonly string[]): OrderReport | string {
  const found = locate(workspace, names);
  if (typeof found === "string") return found;
  const { tree, files } = found;
  const entry = files[0]?.path ?? "";
  const documents = files.map((file) => documentsIn(workspace, tree, file));
  const unreadable = files.find((_, index) => documents[index]?.length === 0);
  if (unreadable)
    return `Belay can't render "${unreadable.sls}": it is for a renderer other than Jinja and YAML, or is not text.`;
  const other = documents.flat().find(({ role }) => role === "top" || role === "pillar" || role === "winrepo");
  if (other) return `"${other.sls}" is a ${other.role} file, and holds no states.`;
  const series = seriesOf(workspace, entry).at(-1) ?? "3008";
  const hosts = workspace.options.grains ? (documents[0]?.[0]?.rendering.hosts ?? []) : HOSTS;
  const runs = runsOfJob(workspace, { tree, entry, files, hosts });
  const isSound = ({ documents: all, states }: Run): boolean =>
    states.length > 0 && all.every(({ rendering }) => rendering.errors.length === 0);
  const run = runs.find(isSound) ?? runs[0];
  if (!run) return "There is no host to render these files for.";
  const order = run.order(series);
  const summaryOf = (each: Run): string =>
    each
      .order(series)
      .states.map(({ id, name, module, fun }) => [id, name, module, fun])
      .join("\0");
  const summary = summaryOf(run);
  const alike = runs.filter((each) => summaryOf(each) === summary).flatMap((each) => each.hosts);
  return {
    series,
    hosts: hosts.filter((host) => alike.includes(host)),
    otherHosts: hosts.filter((host) => !alike.includes(host)),
    guessed: run.documents.some(({ rendering }) => rendering.guessed),
    states: order.states.map((state) => ({ ...stepOf(state), pulledBy: pullOf(state, order) })),
    listeners: order.listeners.map(({ state }) => ({
      ...stepOf(state),
      id: showUnknown(`listener_${state.id}`),
      function: `${state.module}.mod_watch`,
    })),
    obstacles: obstaclesOf(workspace, tree, run, series),
  };
}

function stepOf({ id, name, module, fun, sls, declaration }: State): Step {
  const at = declaration.document.rendering.map.locate(declaration.idEntry.key);
  return { id: showUnknown(id), name: showUnknown(name), function: showUnknown(`${module}.${fun}`), sls, at };
}

function pullOf(state: State, { pulledBy }: RunOrder): Step["pulledBy"] {
  const puller = pulledBy.get(state);
  if (!puller) return undefined;
  const requisite = puller.requisites.find(({ kind, targets }) => kind !== "listen" && targets.includes(state));
  const { id, function: fun } = stepOf(puller);
  return { id, function: fun, requisite: requisite?.argument.name ?? "prereq" };
}

/** Finds the one tree in the open folder that has all the names. */
function locate(workspace: Workspace, names: readonly string[]): { tree: Tree; files: SlsFile[] } | string {
  const [folder = "/"] = workspace.options.folders;
  const pathOf = (name: string): string | undefined => {
    const path = resolveFrom(folder, name);
    return name.endsWith(".sls") && workspace.isFile(path) ? path : undefined;
  };
  const filesIn = (tree: Tree, name: string): SlsFile[] => {
    const path = pathOf(name);
    return path === undefined ? findSls(workspace, tree, name) : [placeOf(workspace, path)];
  };
  const hasAll = (tree: Tree): boolean => names.every((name) => filesIn(tree, name).length > 0);
  const { roots } = settingsFor(workspace, folder);
  const given = names.map(pathOf).find(Boolean) ?? (roots[0] && join(roots[0], "init.sls"));
  const here = placeOf(workspace, given ?? join(folder, "init.sls"));
  const below = (): Tree[] => {
    const places = filesUnder(workspace, folder).flatMap((path) =>
      path.endsWith(".sls") ? placeOf(workspace, path) : [],
    );
    return [...new Set(places.flatMap(({ tree, isPillar }) => (isPillar ? [] : tree)))];
  };
  const trees = given || hasAll(here.tree) ? [here.tree] : below();
  const [tree, rival] = trees.filter(hasAll);
  if (tree !== undefined && rival === undefined) return { tree, files: names.flatMap((name) => filesIn(tree, name)) };
  if (rival !== undefined)
    return `Both ${rootsOfTree(tree ?? "")[0]} and ${rootsOfTree(rival)[0]} have these names; choose one with --root.`;
  const missing = names.find((name) => trees.every((each) => filesIn(each, name).length === 0));
  if (missing === undefined) return "No one root has all these names; give the roots with --root.";
  return `There is no SLS "${missing}" in the roots.${didYouMean(
    missing,
    trees.flatMap((each) => slsNamesIn(workspace, each)),
  )}`;
}

/** Why a step runs early, in words. */
export function reasonOf({ pulledBy }: Step): string {
  if (!pulledBy) return "";
  const other = `"${pulledBy.id}" (${pulledBy.function})`;
  return pulledBy.requisite.endsWith("_in")
    ? `pulled forward: its ${pulledBy.requisite} names ${other}`
    : `pulled forward by the ${pulledBy.requisite} of ${other}`;
}
