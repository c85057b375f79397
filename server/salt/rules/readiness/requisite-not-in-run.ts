import { reachable, sameItems } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { query } from "../../../base/workspace/workspace.ts";
import { ORDERING_KINDS } from "../../compile/links.ts";
import { Lookup } from "../../compile/lookup.ts";
import { isGlob } from "../../render/glob.ts";
import { documentsOf } from "../../tree/documents.ts";
import { appliedByTop, includedBy, includesOf } from "../../tree/include-graph.ts";
import { findSls, placeOf, slsFilesIn } from "../../tree/layout.ts";
import { filesOfInclude } from "../../tree/load.ts";
import { allLinksOf } from "../../tree/outline.ts";
import { isMovingTo3008, seriesOf } from "../../tree/runs.ts";
import { topFileOf } from "../../tree/top.ts";
import { type ReadinessRule, UPGRADE_IN_SIGHT } from "../support/readiness/rule.ts";
import { certainProblems, holdsStates } from "../support/structure/certain-problems.ts";
import { isOpen, namedIn } from "../support/structure/company.ts";
import { mayBeAmong } from "../support/structure/target-resolution.ts";

const example = (include: string): Record<string, string> => ({
  ...UPGRADE_IN_SIGHT,
  "top.sls": "base:\n  '*': [web]",
  "certificates.sls": "ca-certificates: pkg.installed",
  "web.sls": `${include}nginx:\n  service.running:\n    - require:\n      - pkg: ca-certificates`,
});

export const requisiteNotInRun: ReadinessRule = {
  id: "salt/requisite-not-in-run",
  severity: "warning",
  summary: "A state of the highstate requires one from a file that no highstate loads, so Salt 3008 refuses the run.",
  explanation: `
    Salt 3006 fails just that state and those that depend on it, which is easily lived with. Salt 3008 checks requisites
    before it starts, and runs nothing at all.

    The rule applies where \`upgradeTo\`, \`--upgrade-to\` or \`saltVersion\` is 3008 or later. It is quiet if any file
    that the top file leads to may have the target, for any minion, or if one of them is something that Belay can't see
    into. A target that is nowhere in the tree is for [salt/missing-requisite](missing-requisite.md).`,
  basis: "The tests run the examples on real Salt 3006 and 3008.",
  fixable: false,
  bad: example(""),
  good: example("include: [certificates]\n"),

  foresee({ workspace, path, target }) {
    if (!target.isStated || !path.endsWith(".sls")) return [];
    const place = placeOf(workspace, path);
    const loaded = loadedByTop(workspace, place.tree);
    if (!loaded.includes(path)) return [];
    const subject = { workspace, place, series: seriesOf(workspace, path), documents: documentsOf(workspace, path) };
    const outcome = isMovingTo3008(workspace, path) ? "Salt 3006 fails only this state, but 3008" : "Salt";
    return certainProblems(subject, holdsStates, ({ declarations }) =>
      declarations.flatMap(allLinksOf).flatMap(({ kind, module, target: wanted, entry }) => {
        if (!ORDERING_KINDS.includes(kind) || hasUnknown(module + wanted) || isGlob(wanted)) return [];
        if (module !== "sls" && lookupIn(workspace, place.tree).matching(module, wanted).length > 0) return [];
        const homes =
          module === "sls"
            ? findSls(workspace, place.tree, wanted).map((file) => file.path)
            : slsFilesIn(workspace, place.tree).filter(
                (file) => new Lookup(namedIn(workspace, file)).matching(module, wanted).length > 0,
              );
        const [home] = homes;
        if (!home || homes.some((file) => loaded.includes(file))) return [];
        if (module !== "sls" && mayBeAmong(workspace, loaded, { module, target: wanted, by: "glob" })) return [];
        const { sls } = placeOf(workspace, home);
        return {
          at: entry,
          message: `"${kind}" names "${module}: ${wanted}", but no highstate loads "${sls}", so ${outcome} refuses the whole run. Include "${sls}", or remove this entry.`,
        };
      }),
    );
  },
};

/** Every file that any highstate loads, or none if that can't be known. */
const loadedByTop = query((workspace, tree): readonly string[] => {
  const top = topFileOf(workspace, tree);
  const isUnclear = (top === undefined ? [] : documentsOf(workspace, top)).some(
    (document) =>
      document.open || includesOf(document, tree).some((each) => filesOfInclude(workspace, tree, each).length === 0),
  );
  const paths = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path);
  const files = [...reachable(paths(appliedByTop(workspace, tree)), (file) => paths(includedBy(workspace, file)))];
  return isUnclear || files.some((file) => isOpen(workspace, file)) ? [] : files;
}, sameItems);

const lookupIn = query(
  (workspace, tree) => new Lookup(loadedByTop(workspace, tree).flatMap((file) => namedIn(workspace, file))),
);
