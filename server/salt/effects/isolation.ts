import { isDeepStrictEqual } from "node:util";
import { append, sameItems } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import type { Declaration, Run, State } from "../compile/model.ts";
import { HOSTS, type Host } from "../render/rendering.ts";
import { documentsOf } from "../tree/documents.ts";
import { familyHeadOf, familyOf } from "../tree/include-graph.ts";
import { placeOf } from "../tree/layout.ts";
import { isolatedRunOf } from "../tree/load.ts";
import { outlineOf } from "../tree/outline.ts";
import { isolatedRunsOf } from "../tree/runs.ts";
import { highstatesOf } from "../tree/top.ts";
import { CONTROL } from "./arguments.ts";

// An isolated run is one file with none of the others. These are the ways in which the others can change what it does.

/** An `extend` or a `use_in` that may change what its target does. */
interface Alteration {
  readonly kind: "extend" | "use_in";
  readonly path: string;
  /** An id, a name or the value of an argument; `undefined` for any state. */
  readonly target: string | undefined;
  readonly module: string;
  /** The names of the arguments that it gives, less those that only say when the state runs. */
  readonly names: readonly string[];
  /** Empty where it gives no function. */
  readonly fun: string;
}

/**
 * Isolated runs that between them show what a file's states can do: the file alone, and with each file that it extends
 * or that extends it. They also hold those files' states. `needsRealRuns` tells the states that they may not show.
 */
export function standInsOf(workspace: Workspace, path: string): Run[] {
  const alone = isolatedRunsOf(workspace, path);
  const { tree } = placeOf(workspace, path);
  const holders = extendedBy(workspace, path).flatMap((id) => holdersOf(workspace, path, id));
  const alterations = alone.flatMap(({ states }) => states.flatMap((state) => alterationsOf(workspace, state)));
  const partners = new Set([...holders, ...alterations.map((alteration) => alteration.path)]);
  partners.delete(path);
  const others = [...partners].flatMap((partner) => documentsOf(workspace, partner));
  const paired = alone.flatMap(({ documents: [own], hosts }) =>
    others.flatMap((other) =>
      own && other.rendering.hosts.some((host) => hosts.includes(host))
        ? isolatedRunOf(workspace, tree, own, other)
        : [],
    ),
  );
  return [...alone, ...paired];
}

/**
 * `use` copies arguments from a state that may be anywhere. Of two `extend`s that give the same arguments one wins, but
 * two that give different ones make a state that neither does alone.
 */
export function needsRealRuns(workspace: Workspace, state: State): boolean {
  const others = alterationsOf(workspace, state).filter(({ path }) => path !== state.declaration.document.path);
  const parts = new Set(others.map(({ names, fun }) => [...names, fun !== "" && fun !== state.fun].join()));
  return state.arguments.has("use") || parts.size > 1 || others.some(({ kind }) => kind === "use_in");
}

/** An `extend` that names its target by an argument may add a state to it, which no stand-in has. */
export function hasUnseenTarget(workspace: Workspace, { document, id, fun }: Declaration): boolean {
  return fun !== "" && holdersOf(workspace, document.path, id).length === 0;
}

/** Whether a top file, or Jinja in any file of the family, can set Windows hosts apart from all others. */
export function mayRunOnWindowsAlone(workspace: Workspace, path: string): boolean {
  return setsWindowsApart(workspace, familyHeadOf(workspace, path));
}

function alterationsOf(workspace: Workspace, state: State): Alteration[] {
  const byTarget = alterationsAround(workspace, state.declaration.document.path);
  if (byTarget.size === 0) return [];
  const targets = new Set([undefined, state.id, state.name]);
  for (const { value } of state.arguments.values()) targets.add(textOf(value));
  return [...targets]
    .flatMap((name) => byTarget.get(name) ?? [])
    .filter(({ module }) => module === state.module || module === "id")
    .filter(({ kind, names, fun }) => kind === "use_in" || names.length > 0 || fun !== state.fun);
}

/** The ids to which a file's `extend` may add a state. */
function extendedBy(workspace: Workspace, path: string): string[] {
  return alterationsBy(workspace, path).flatMap(({ kind, target }) => (kind === "extend" && target) || []);
}

/** The files of a file's family that have a state with this id or name. */
function holdersOf(workspace: Workspace, path: string, name: string): readonly string[] {
  return holdersInFamily(workspace, familyHeadOf(workspace, path)).get(name) ?? [];
}

const alterationsBy = query((workspace, path): readonly Alteration[] => {
  const alterations: Alteration[] = [];
  for (const { extensions } of documentsOf(workspace, path)) {
    for (const { id, module, fun, arguments: given } of extensions) {
      const names = given.map(({ name }) => name).filter((name) => name === "use" || !CONTROL.test(name));
      if (names.length > 0 || fun !== "")
        alterations.push({ kind: "extend", path, target: id, module, names: names.sort(), fun });
    }
  }
  for (const { kind, module, target } of outlineOf(workspace, path).mentions) {
    const named = module === "sls" ? { target: undefined, module: "id" } : { target, module };
    if (kind === "use_in") alterations.push({ kind, path, ...named, names: [], fun: "" });
  }
  return alterations;
}, isDeepStrictEqual);

const alterationsInFamily = query((workspace, head): ReadonlyMap<string | undefined, readonly Alteration[]> => {
  const byTarget = new Map<string | undefined, Alteration[]>();
  for (const path of familyOf(workspace, head))
    for (const alteration of alterationsBy(workspace, path)) append(byTarget, alteration.target, alteration);
  return byTarget;
}, isDeepStrictEqual);

const alterationsAround = query((workspace, path) => alterationsInFamily(workspace, familyHeadOf(workspace, path)));

const holdersInFamily = query((workspace, head): ReadonlyMap<string, readonly string[]> => {
  const holders = new Map<string, string[]>();
  for (const path of familyOf(workspace, head)) {
    const own = outlineOf(workspace, path).named.filter(({ isExtension }) => !isExtension);
    for (const name of new Set(own.flatMap(({ id, name }) => [id, name]))) append(holders, name, path);
  }
  return holders;
}, isDeepStrictEqual);

/** The hosts that are in each of these groups that Windows is in. */
function alwaysWithWindows(groups: readonly (readonly Host[])[]): readonly Host[] {
  return HOSTS.filter((host) => groups.every((hosts) => hosts.includes(host) || !hosts.includes("Windows")));
}

const renderedWithWindows = query(
  (workspace, path) => alwaysWithWindows(documentsOf(workspace, path).map(({ rendering }) => rendering.hosts)),
  sameItems,
);

const setsWindowsApart = query((workspace, head): boolean => {
  const byJinja = familyOf(workspace, head).map((path) => renderedWithWindows(workspace, path));
  const byTargets = highstatesOf(workspace, placeOf(workspace, head).tree).map(({ hosts }) => hosts);
  return alwaysWithWindows([...byJinja, ...byTargets]).length === 1;
});
