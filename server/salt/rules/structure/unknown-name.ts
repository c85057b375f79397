import { append } from "../../../base/collections.ts";
import { join } from "../../../base/workspace/paths.ts";
import { filesUnder } from "../../../base/workspace/walk.ts";
import type { Problem } from "../../../model/finding.ts";
import { rendererOf, saltVersionOf } from "../../render/template.ts";
import { rootsOfTree, slsFilesIn } from "../../tree/layout.ts";
import type { FileRule, Subject } from "../support/file-rule.ts";
import { unknownMapKeys, unknownPillarKeys } from "../support/names/in-data.ts";
import { type Slip, unknownNamesIn } from "../support/names/in-templates.ts";
import { templatesUsedBy } from "../support/templates.ts";

/** For each kind of name: what is wrong, and the folders in which a tree can add more of that kind. */
const KINDS: Readonly<Record<Slip["kind"], { says(name: string): string; homes?: readonly string[] }>> = {
  filter: { says: (name) => `Salt has no filter "${name}", so the file fails`, homes: ["_modules", "_utils"] },
  function: { says: (name) => `Salt has no function "${name}", so the file fails`, homes: ["_modules"] },
  method: { says: (name) => `Python's strings, lists and dicts have no method "${name}", so the file fails` },
  "old method": { says: (name) => `"${name}" went with Python 2, so the file fails` },
  grain: { says: (name) => `Salt sets no grain "${name}"`, homes: ["_grains"] },
  "map key": { says: (name) => `This map has no key "${name}", so the file fails unless pillar adds it` },
  "pillar key": { says: (name) => `The tree's pillar has no key "${name}" here` },
};

const SETS_GRAINS = /\bgrains\.(present|set|list_present|append)|\/salt\/grains\b/;
/** The last release that could run on Python 2. */
const LAST_ON_PYTHON_2 = 3000;

const example = (filter: string): Record<string, string> => ({
  "tools.sls": `tools:\n  test.nop:\n    - pkgs: {{ ["git", "jq"] | ${filter} }}`,
});

export const unknownName: FileRule = {
  id: "salt/unknown-name",
  severity: "warning",
  summary: "A template misspells a filter, a function, a method, a grain or a key.",
  explanation: `
    A name that Jinja can't find fails the file, and with it the run. Where the lookup has a default, the default is
    silently taken every time.

    Modules and pillar can add names, so one that is only unknown is not reported. It must be a single slip away from a
    filter, an execution function, a method of Python's, a core grain, a key of a map that the file imports, or a key of
    the tree's own pillar. It must also stand nowhere in the tree's custom modules, maps or pillar. Python 2's
    \`iteritems\`, \`iterkeys\` and \`itervalues\` count too.

    The fix respells the name. For a grain or a key that changes which data is used, so only the editor offers it.`,
  basis: "The tests run the examples on real Salt 3006 and 3008.",
  fixable: true,
  bad: example("yml"),
  good: example("yaml"),

  check(subject) {
    const { workspace, place } = subject;
    if (rendererOf(workspace.file(place.path)?.text ?? "") !== "jinja") return [];
    const slips = [
      ...templatesUsedBy(workspace, place.path).flatMap((path) => unknownNamesIn(workspace, path)),
      ...(place.isPillar ? [] : [...unknownMapKeys(subject), ...unknownPillarKeys(subject)]),
    ];
    const mayBeOld = Number.parseInt(saltVersionOf(workspace, place.path) ?? "", 10) <= LAST_ON_PYTHON_2;
    const alike = new Map<string, Slip[]>();
    for (const slip of slips)
      if (!(mayBeOld && slip.kind === "old method") && !isCustom(slip, subject))
        append(alike, `${slip.name} ${slip.at.path}`, slip);
    return [...alike.values()].map(problemOf);
  },
};

function isCustom({ kind, name }: Slip, { workspace, place }: Subject): boolean {
  const folders = rootsOfTree(place.tree).flatMap((root) => (KINDS[kind].homes ?? []).map((home) => join(root, home)));
  const files = folders.flatMap((folder) => (workspace.isFolder(folder) ? filesUnder(workspace, folder) : []));
  const setters =
    kind === "grain"
      ? slsFilesIn(workspace, place.tree).filter((path) => SETS_GRAINS.test(workspace.file(path)?.text ?? ""))
      : [];
  return [...files, ...setters].some((path) => {
    const words = new Set(`${path} ${workspace.file(path)?.text}`.split(/\W+/));
    return name.split(".").every((part) => words.has(part));
  });
}

/** A file that repeats a slip gets one finding, whose fix mends every place. */
function problemOf(slips: readonly Slip[]): Problem {
  const [{ kind, at, name, meant }, ...others] = slips.toSorted((a, b) => a.at.start - b.at.start) as [Slip, ...Slip[]];
  const edits = slips.map((slip) => ({ at: slip.at, text: slip.meant }));
  return {
    at,
    message: `${KINDS[kind].says(name)}. ${kind === "old method" ? `Write "${meant}".` : `Did you mean "${meant}"?`}`,
    related: others.slice(0, 3).map((other) => ({ at: other.at, message: "It is here too." })),
    fixes: [{ title: `Use "${meant}"`, edits, mends: true, isGuess: /grain|key/.test(kind) }],
  };
}
