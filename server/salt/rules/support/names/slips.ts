// Gathers the slips in an SLS file, in what it imports, and in the templates that its states deliver.

import { getOrAdd } from "../../../../base/collections.ts";
import { overlaps } from "../../../../base/text/span.ts";
import { join } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { Fix } from "../../../../model/fix.ts";
import { rendererOf, saltVersionOf } from "../../../render/template.ts";
import { deliveriesBy, variablesOf } from "../../../tree/delivered.ts";
import { placeOf, rootsOf, slsFilesOf } from "../../../tree/layout.ts";
import { templatesUsedBy } from "../../../tree/templates.ts";
import { impossibleGrainValues } from "./grain-values.ts";
import { unknownKeys, unknownPillarKeys, unknownVariables } from "./in-data.ts";
import { unknownNamesIn } from "./in-templates.ts";
import { KINDS, type Slip } from "./kinds.ts";
import { misreadPaths } from "./paths.ts";

const SETS_GRAINS = /\bgrains\.(present|set|list_present|append)|\/salt\/grains\b/;
/** The last release that could run on Python 2. */
const LAST_ON_PYTHON_2 = 3000;

/** One for each place. */
export const slipsFor = query((workspace, sls): readonly Slip[] => {
  const { isPillar, tree } = placeOf(workspace, sls);
  const inText = (path: string): Slip[] =>
    templatesUsedBy(workspace, path).flatMap((each) => [
      ...unknownNamesIn(workspace, each, tree),
      ...impossibleGrainValues(workspace, each),
    ]);
  const inData = (path: string): Slip[] =>
    isPillar ? [] : [misreadPaths, unknownPillarKeys, unknownKeys].flatMap((find) => find(workspace, path, sls));
  const given = new Map<string, Set<string>>();
  for (const delivery of deliveriesBy(workspace, sls)) {
    const names = getOrAdd(given, delivery.path, () => new Set());
    for (const name of variablesOf(delivery).keys()) names.add(name);
  }
  const hasJinja = rendererOf(workspace.file(sls)?.text ?? "") === "jinja";
  const slips = [
    ...[...(hasJinja ? [sls] : []), ...given.keys()].flatMap((path) => [...inText(path), ...inData(path)]),
    ...[...given].flatMap(([path, names]) => unknownVariables(workspace, path, sls, names)),
  ];
  const mayBeOld = Number.parseInt(saltVersionOf(workspace, sls) ?? "", 10) <= LAST_ON_PYTHON_2;
  const byPlace = new Map<string, Slip>();
  for (const slip of slips) getOrAdd(byPlace, `${slip.at.start} ${slip.at.path}`, () => slip);
  return [...byPlace.values()].filter(
    (slip) => !(mayBeOld && slip.kind === "old method") && !isCustom(workspace, sls, slip),
  );
});

export function isInData({ kind }: Slip): boolean {
  return kind === "key" || kind === "variable";
}

export function isAt({ at }: Slip, problem: Problem): boolean {
  return at.path === problem.at.path && overlaps(at, problem.at);
}

/** Mends slips of one kind and word. */
export function respelling(slips: readonly [Slip, ...Slip[]]): Fix {
  const [{ kind, meant }] = slips;
  const edits = slips.map((slip) => ({ at: slip.at, text: slip.meant }));
  return { title: `Use "${meant}"`, edits, mends: true, isGuess: KINDS[kind].changesData === true };
}

function isCustom(workspace: Workspace, sls: string, { kind, name }: Slip): boolean {
  const folders = rootsOf(workspace, sls).flatMap((root) => (KINDS[kind].homes ?? []).map((home) => join(root, home)));
  const files = folders.flatMap((folder) => (workspace.isFolder(folder) ? filesUnder(workspace, folder) : []));
  const setsGrains = (path: string): boolean => SETS_GRAINS.test(workspace.file(path)?.text ?? "");
  const setters = kind === "grain" ? slsFilesOf(workspace, sls).filter(setsGrains) : [];
  return [...files, ...setters].some((path) => {
    const words = new Set(`${path} ${workspace.file(path)?.text}`.split(/\W+/));
    return name.split(".").every((part) => words.has(part));
  });
}
