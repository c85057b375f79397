// Slips in the names that Jinja, Python and Salt themselves provide. They show in a template's text, with no data.

import { query } from "../../../../base/workspace/workspace.ts";
import { TESTS } from "../../../../syntax/jinja/library/tests.ts";
import type { Call, Node } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { stateCatalog } from "../../../catalog/states.ts";
import { SALT_TESTS } from "../../../render/filters.ts";
import { templateOf } from "../../../render/template.ts";
import { customFunctionsIn } from "../../../tree/custom-states.ts";
import type { Tree } from "../../../tree/layout.ts";
import { capturesOf } from "../../../tree/references.ts";
import { codeIn } from "../../../tree/templates.ts";
import { intended, plainlyIntended } from "../structure/typos.ts";
import { ALL_SERIES } from "../structure/vocabulary.ts";
import { functionMeant } from "./functions.ts";
import type { Slip } from "./kinds.ts";
import { functionCalledBy, type Key, lookupOf, rangeOf } from "./lookups.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

const FILTERS = new Set(ALL_SERIES.flatMap((series) => stateCatalog[series].filters));
const ALL_TESTS = [...Object.keys(TESTS), ...Object.keys(SALT_TESTS)];
const METHODS =
  words(`append capitalize endswith extend format insert items lower lstrip partition remove replace rsplit
  rstrip rpartition setdefault split splitlines startswith strip update upper values`);
/** Methods of other objects, and macros by usual names, that lie close to one of those. */
const OTHER_METHODS = new Set(words("item value formats updated removed tower"));
const OLD_METHODS = new Map([
  ["iteritems", "items"],
  ["iterkeys", "keys"],
  ["itervalues", "values"],
  ["has_key", "in"],
]);
const GRAINS = words(`cpuarch fqdn_ip4 fqdn_ip6 hwaddr_interfaces ip4_interfaces ip6_interfaces ip_interfaces kernel
  kernelrelease kernelversion localhost mem_total nodename num_cpus num_gpus os_family osarch oscodename osfinger osfullname
  osmajorrelease osrelease osrelease_info pythonversion saltversion saltversioninfo virtual`);

/** These lie close to the names that people give to grains of their own. */
const SHORT_GRAINS = words("domain fqdn host ipv4 ipv6 master");

/** A plain slip, or the same word in another case or with other dashes. */
export function slipAmong(name: string, known: readonly string[]): string | undefined {
  const bare = (word: string): string => word.toLowerCase().replace(/[-_]/g, "");
  return known.find((word) => word !== name && bare(word) === bare(name)) ?? plainlyIntended(name, known);
}

function filterMeant(name: string): string | undefined {
  if (FILTERS.has(name)) return undefined;
  // Short words lie too close to each other.
  return intended(name, name.length > 3 ? FILTERS : [...FILTERS].filter(({ length }) => length > 3), 1);
}

function testMeant(name: string): string | undefined {
  return name.length < 4 || ALL_TESTS.includes(name) ? undefined : intended(name, ALL_TESTS, 1);
}

function methodMeant(name: string): string | undefined {
  if (name.length < 4 || METHODS.includes(name) || OTHER_METHODS.has(name)) return undefined;
  return OLD_METHODS.get(name) ?? intended(name, METHODS, 1);
}

function grainMeant(name: string): string | undefined {
  return GRAINS.includes(name) ? undefined : (slipAmong(name, GRAINS) ?? plainlyIntended(name, SHORT_GRAINS));
}

/** How each kind of name looks in the text. Only a file with a slip among them is walked. Most names are in many files. */
const LOOKS = (
  [
    [/(?:\||\bfilter)\s*(\w+)/g, filterMeant],
    [/\bis\s+(?:not\s+)?(\w+)/g, testMeant],
    [/\.\s*(\w+)\s*\(/g, methodMeant],
    [/\bgrains\W+(?:get\W+)?([\w-]+)/g, grainMeant],
    [/\bsalt\W+(\w+\.\w+)/g, functionMeant],
  ] as const
).map(
  ([look, meantBy]) =>
    [
      look,
      query((workspace, name, tree: Tree) => meantBy(name, customFunctionsIn(workspace, tree)) !== undefined),
    ] as const,
);

export const unknownNamesIn = query((workspace, path, tree: Tree): readonly Slip[] => {
  const { text, body } = templateOf(workspace, path);
  const code = codeIn(workspace, path);
  const mayHaveOne = LOOKS.some(([look, isSlip]) =>
    [...new Set(capturesOf(look, code))].some((name) => isSlip(workspace, name, tree)),
  );
  if (!mayHaveOne && !workspace.options.exhaustive) return [];
  const slips = new Map<number, Slip>();
  const add = (kind: Slip["kind"], key: Key, meant: string | undefined): void => {
    const at = { path, ...rangeOf(key, text) };
    if (meant !== undefined) slips.set(at.start, { kind, at, name: key.name, meant });
  };
  const modules = new Set(["salt", "six"]);
  const inCall = (call: Call): void => {
    const { callee } = call;
    const [lookup, name] = [lookupOf(callee), functionCalledBy(call)];
    if (name && text.slice(callee.start, callee.end).includes(name))
      add("function", { name, within: callee }, functionMeant(name, customFunctionsIn(workspace, tree)));
    if (callee.kind !== "attribute") return;
    const isOfModule = lookup && modules.has(lookup.variable) && callee.object.kind !== "call";
    // `salt` itself is a mapping.
    if (isOfModule && text.slice(callee.start, callee.end) !== "salt.has_key") return;
    const isOld = OLD_METHODS.has(callee.name);
    if (isOld && code.includes("pythonversion")) return;
    const [key] = call.args;
    if (callee.name === "has_key") {
      // Beside `in`, anything looser would need brackets of its own.
      if (!key || ![key, callee.object].every(({ kind }) => /^(name|literal|attribute|item|call)$/.test(kind))) return;
      const meant = `(${text.slice(key.start, key.end)} in ${text.slice(callee.object.start, callee.object.end)})`;
      slips.set(call.start, {
        kind: "old method",
        at: { path, start: call.start, end: call.end },
        name: callee.name,
        meant,
      });
    } else add(isOld ? "old method" : "method", { name: callee.name, within: callee }, methodMeant(callee.name));
  };
  walk(body, (node: Node) => {
    if (node.kind === "import" && !node.filter) modules.add(node.target.name);
    if (node.kind === "filter") add("filter", { name: node.name, within: node.nameAt }, filterMeant(node.name));
    if (node.kind === "test") add("test", { name: node.name, within: node.nameAt }, testMeant(node.name));
    if (node.kind === "call") inCall(node);
    const lookup =
      node.kind === "call" || node.kind === "attribute" || node.kind === "item" ? lookupOf(node) : undefined;
    const [grain] = lookup?.variable === "grains" ? lookup.keys : [];
    if (grain) add("grain", grain, grainMeant(grain.name));
  });
  return [...slips.values()];
});
