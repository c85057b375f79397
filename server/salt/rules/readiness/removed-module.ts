import { isDeepStrictEqual } from "node:util";
import { append } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { counted, listed } from "../../../base/text/words.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import { settingsFor } from "../../../config/settings/settings.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Plan } from "../../../model/fix.ts";
import type { Extension, ModuleKind, Removal } from "../../catalog/removals.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { installExtension } from "../../fixes/recipes/extension.ts";
import { placeOf, slsFilesIn, type Tree } from "../../tree/layout.ts";
import { isSupplied } from "../../tree/supplies.ts";
import { targetOf } from "../../tree/target-version.ts";
import { type Prospect, type ReadinessRule, UPGRADE_IN_SIGHT } from "../support/readiness/rule.ts";
import type { Use } from "../support/readiness/use.ts";
import { usesIn } from "../support/readiness/uses.ts";

const NOUNS: Readonly<Record<ModuleKind, string>> = {
  states: "state module",
  modules: "execution module",
  runners: "runner",
  pillar: "external pillar",
  returners: "returner",
  renderers: "renderer",
  beacons: "beacon",
  engines: "engine",
  sdb: "sdb driver",
  fileserver: "file server backend",
  tops: "master top",
  auth: "authentication module",
  cache: "cache module",
};

const OUTCOMES: Readonly<Record<Use["by"], string>> = {
  state: "this state fails",
  step: "this step fails",
  template: "this file can't be rendered",
  reaction: "this reaction fails",
  setting: "this setting stops working",
  python: "this call fails",
};

const DATABASE = `
  shop:
    mysql_database.present:
      - character_set: utf8mb4`;

export const removedModule: ReadinessRule = {
  id: "salt/removed-module",
  severity: "warning",
  summary: "A file uses a module or a function that a newer Salt no longer has.",
  explanation: `
    Salt 3008 left most of its modules out of the core. A state that uses one fails with "was not found", and a template
    that calls one can't be rendered, which stops the whole run. A few state modules, such as \`apache_module\`, still
    ship but can't load. The message names the extension that has the module now, or says that Belay knows of none.

    The rule warns where \`upgradeTo\`, \`--upgrade-to\` or \`saltVersion\` is 3008 or later, once for each module in a
    file. With no version set, it gives one note for each module in a tree. It is quiet where the tree has its own copy
    of the module, where a state or pillar names the extension, where \`extensions\` in \`belay.yaml\` lists it, and in
    a branch that only older versions take. [Readiness](../../readiness.md) lists every place that it looks in.

    The fix writes a state that installs the extension first in the run and then reloads Salt's modules, and includes it
    from every state file that needs it. No state is early enough for a template, and a setting, a reaction or an
    orchestration may act on another host, so those have no fix.`,
  basis: "The table comes from real installs of Salt and of each extension, and a test runs the fix on real Salt 3008.",
  fixable: true,
  bad: { ...UPGRADE_IN_SIGHT, "db.sls": DATABASE },
  good: { "belay.yaml": `${UPGRADE_IN_SIGHT["belay.yaml"]}\nextensions: [saltext-mysql]`, "db.sls": DATABASE },

  foresee(prospect) {
    const { workspace, path, target } = prospect;
    const missing = missingIn(workspace, path);
    const shown = target.isStated ? missing : missing.filter((each) => isFirstInTree(workspace, path, each));
    return shown.map((each) => problemOf(each, prospect));
  },
};

/** One cause: all the uses that one file makes of one missing module. */
interface Missing {
  readonly removal: Removal;
  readonly uses: readonly [Use, ...Use[]];
}

const missingIn = query((workspace, path): readonly Missing[] => {
  const removals = targetOf(workspace, path)?.removals;
  const groups = new Map<string, { readonly use: Use; readonly removal: Removal }[]>();
  for (const use of usesIn(workspace, path)) {
    const { kind, name, at } = use;
    const removal = removals?.of(kind, name);
    if (!removal || isUnknownFunction(use, removal) || isSupplied(workspace, path, kind, name, removal)) continue;
    append(groups, `${at.path}\0${kind}\0${removal.name}`, { use, removal });
  }
  return [...groups.values()].flatMap((group) => {
    const [first, ...others] = group.sort((a, b) => a.use.at.start - b.use.at.start);
    return first ? { removal: first.removal, uses: [first.use, ...others.map(({ use }) => use)] as const } : [];
  });
});

/**
 * A function that went from a state module that stays is for salt/unknown-function. So is one that Salt never had, which
 * is a slip, or else shows that the hosts have the extension.
 */
function isUnknownFunction({ kind, name }: Use, { needs }: Removal): boolean {
  if (kind !== "states") return false;
  const [module = "", fun = ""] = name.split(".");
  if (!hasUnknown(fun) && stateCatalog["3006"].functionsOf(module)?.has(fun) === false) return true;
  return !needs && stateCatalog["3008"].has(module);
}

function isFirstInTree(workspace: Workspace, path: string, { removal, uses: [{ kind }] }: Missing): boolean {
  return (firstUserIn(workspace, placeOf(workspace, path).tree, kind, removal.name) ?? path) === path;
}

const firstUserIn = query((workspace, tree, kind: ModuleKind, name: string): string | undefined =>
  filesMentioning(workspace, tree, name.split(".")[0] ?? "").find((path) =>
    missingIn(workspace, path).some(({ removal, uses }) => removal.name === name && uses[0].kind === kind),
  ),
);

function filesMentioning(workspace: Workspace, tree: Tree, word: string): string[] {
  return slsFilesIn(workspace, tree).filter(
    (path) => workspace.file(path)?.text.includes(word) && !settingsFor(workspace, path).excludes(path),
  );
}

function problemOf(missing: Missing, { workspace, path, target }: Prospect): Problem {
  const { removal, uses } = missing;
  const { name, extension, needs } = removal;
  const [{ kind, by, at }] = uses;
  const noun = name.includes(".") ? NOUNS[kind].replace(/( module)?$/, " function") : NOUNS[kind];
  const salt = `Salt ${target.removals.series}`;
  const cause = needs
    ? `${salt} can't load the ${noun} "${name}", since it has no "${needs}"`
    : `${salt} has no ${noun} "${name}"`;
  const others = [...new Map(uses.map((use) => [use.at.start, use])).values()].slice(1);
  const more = others.length > 0 ? ` (${counted(others.length, "more use")} in this file)` : "";
  const remedy = extension
    ? `Install the extension ${extension.name}, or list it under "extensions" in belay.yaml if the hosts have it.`
    : `Belay knows of no extension that has it, so do without it, or copy ${copyOf(kind, needs)}.`;
  return {
    at,
    message: `${cause}, so ${OUTCOMES[by]}${target.isStated ? "" : " there"}${more}. ${remedy}`,
    severity: target.isStated ? undefined : "info",
    lacks: [{ what: noun, name, extension: extension?.name }],
    fixes: [target.isStated ? planFor(workspace, path, missing) : { reason: "No upgrade to Salt 3008 is in sight." }],
  };
}

/** A state module seldom works without the execution module behind it. */
function copyOf(kind: ModuleKind, needs: string | undefined): string {
  if (needs) return `the execution module that has "${needs}" from Salt 3006 into the tree's _modules folder`;
  const folders = kind === "states" ? ["_states", "any execution module that it calls into _modules"] : [`_${kind}`];
  return `it from Salt 3006 into the tree's ${listed(folders)}`;
}

/** A state on the same host, earlier in the same run, can supply it. */
function isInRun(use: Use): boolean {
  return use.by === "state";
}

function planFor(workspace: Workspace, path: string, { removal: { extension }, uses }: Missing): Plan {
  if (!extension) return { reason: "There is no extension to install." };
  if (uses.some(isInRun)) return installationIn(workspace, placeOf(workspace, path).tree, extension);
  const why =
    uses[0].by === "template" ? "A file is rendered before any state runs" : "No state run is sure to come first";
  return { reason: `${why}, so install ${extension.name} beforehand.` };
}

/** Once any file installs an extension the rule is quiet about it, so one fix has to serve them all. */
const installationIn = query((workspace, tree, extension: Extension): Plan => {
  const files = slsFilesIn(workspace, tree).filter((path) => !settingsFor(workspace, path).excludes(path));
  const missing = files.flatMap((path) => missingIn(workspace, path));
  const uses = missing.flatMap(({ removal, uses }) => (removal.extension === extension ? uses : []));
  const users = new Set(uses.filter(isInRun).flatMap(({ document }) => document ?? []));
  return installExtension(workspace, tree, extension, [...users]);
}, isDeepStrictEqual);
