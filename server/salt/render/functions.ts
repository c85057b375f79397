import { hasUnknown } from "../../base/text/unknown.ts";
import { GUESS } from "../../syntax/jinja/guess/doubt.ts";
import type { Guesser } from "../../syntax/jinja/guess/guesser.ts";
import {
  awareBuiltin,
  type Builtin,
  builtin,
  type Invocation,
  type Library,
} from "../../syntax/jinja/library/builtin.ts";
import { comparison } from "../../syntax/jinja/library/operators.ts";
import {
  allItemsOf,
  asDict,
  asExactText,
  asText,
  type Given,
  given,
  isTrue,
  truthOf,
} from "../../syntax/jinja/values/coerce.ts";
import { compare } from "../../syntax/jinja/values/compare.ts";
import { deepCopy } from "../../syntax/jinja/values/convert.ts";
import { notKnown } from "../../syntax/jinja/values/failure.ts";
import { str } from "../../syntax/jinja/values/print.ts";
import { More, Unknown } from "../../syntax/jinja/values/unknown.ts";
import { ABSENT, Dict, type Value } from "../../syntax/jinja/values/value.ts";
import { foundOr, mergedLists, mergeInto, pathOf, traverse } from "./data.ts";
import { toYaml } from "./dump.ts";
import type { SaltEnvironment } from "./environment.ts";
import { globMatcher } from "./glob.ts";
import { Grains } from "./grains.ts";
import { MINION_SETTINGS } from "./hosts.ts";
import { loadYaml } from "./load.ts";

type SaltFunction = (args: readonly Given[], minion: SaltEnvironment, keywords: Invocation["keywords"]) => Value;

function saltFunction(parameters: string, run: SaltFunction): Builtin {
  return awareBuiltin(parameters, (args, { runtime, keywords }) =>
    run(args, runtime.environment as SaltEnvironment, keywords),
  );
}

function usualGrain(grains: Dict, path: readonly Value[]): Given {
  const [first = "", ...below] = path;
  const value = grains instanceof Grains ? grains.usual(first) : undefined;
  return value === undefined ? traverse(grains, path) : traverse(value, below);
}

const pillarGet = saltFunction("key default merge merge_nested_lists delimiter **", (args, { pillar, guesser }) => {
  const [key, fallback, merges, mergesLists, delimiter] = args;
  const found = traverse(pillar, pathOf(key, delimiter));
  if (isTrue(merges) && fallback instanceof Dict && (found instanceof Dict || found instanceof Unknown))
    return mergeInto(deepCopy(fallback), found, isTrue(mergesLists), guesser);
  if (isTrue(merges) && Array.isArray(fallback) && Array.isArray(found)) return mergedLists(fallback, found);
  if (isTrue(merges) && Array.isArray(fallback) && found instanceof Unknown) {
    guesser.guessed = true;
    return [...deepCopy(fallback), new More(found, true)];
  }
  return foundOr(found, isTrue(merges) && found === undefined ? deepCopy(fallback ?? "") : fallback, "", guesser);
});

const configGet = saltFunction(
  "key default delimiter merge omit_opts omit_pillar omit_master omit_grains",
  (args, minion) => {
    const [key, fallback, delimiter, strategy, omitsOpts, omitsPillar, omitsMaster, omitsGrains] = args;
    const { grains, pillar, guesser } = minion;
    const path = pathOf(key, delimiter);
    if (!isTrue(omitsOpts) && MINION_SETTINGS.has(str(path[0])))
      return foundOr(traverse(minion.opts, path), path.length > 1 ? fallback : undefined, "", guesser);
    const grain = isTrue(omitsGrains) ? undefined : usualGrain(grains, path);
    const layers = [
      // A custom grain and a pillar key are one unknown here, since either would do.
      grain instanceof Unknown && grain.traits.whenAbsent === ABSENT ? undefined : grain,
      isTrue(omitsPillar) ? undefined : traverse(pillar, path),
      isTrue(omitsMaster) || pillar instanceof Unknown ? undefined : traverse(pillar, ["master", ...path]),
    ].filter((layer) => layer !== undefined);
    const under = (upper: Value, lower: Value): Value =>
      upper instanceof Dict && lower instanceof Dict ? mergeInto(deepCopy(lower), upper, false, guesser) : upper;
    const merges = isTrue(strategy) && strategy !== "overwrite" && layers.length > 1;
    return foundOr(merges ? layers.reduce(under) : layers[0], fallback, "", guesser);
  },
);

/** The entry of a lookup table for a grain or a pillar value. An unknown one tries each key in some rendering. */
function entryFor(table: Dict, selector: Given, guesser: Guesser): Value {
  for (const wanted of Array.isArray(selector) ? selector : selector === undefined ? [] : [selector]) {
    const text = str(wanted);
    const matches = ([key]: [Value, Value]): boolean => {
      if (!hasUnknown(text)) return globMatcher(str(key))(text);
      const subject = wanted instanceof Unknown ? wanted : new Unknown(text);
      const verdict = key !== "default" && comparison("==", subject, str(key));
      return verdict instanceof Unknown ? guesser.decide(verdict, `${subject.id} is ${str(key)}`) : verdict;
    };
    const entry = table.entries().find(matches)?.[1] ?? null;
    if (entry !== null) return entry;
  }
  return null;
}

/**
 * With `isTypical`, other releases of the host have another selector, and may find the entry that this one lacks.
 * So may any host, in a table that unknown data adds to.
 */
function filterBy(args: readonly Given[], selector: Given, guesser: Guesser, isTypical = false): Value {
  const [lookup, , merge = null, fallback = "default", base = null] = args;
  const table = asDict(lookup);
  const own = entryFor(table, selector, guesser);
  if (own === null && (isTypical || table.rest)) guesser.addDoubt(GUESS);
  let entry = own ?? table.get(fallback) ?? null;
  const basis = isTrue(base) ? table.get(base) : undefined;
  if (basis !== undefined && entry === null) entry = basis;
  else if (basis instanceof Dict) entry = mergeInto(deepCopy(basis), entry, false, guesser);
  if (truthOf(merge) === false) return entry;
  return entry === null ? merge : mergeInto(entry, deepCopy(merge), false, guesser);
}

function merged(older: Given, newer: Given, strategy: Given, mergesLists: Given, guesser: Guesser): Value {
  if (strategy === "list" || strategy === "aggregate") notKnown();
  if (strategy === "overwrite" && older instanceof Dict && newer instanceof Dict)
    for (const [key, value] of newer.entries()) if (older.get(key) !== undefined) older.set(key, value);
  return mergeInto(deepCopy(given(older)), newer, strategy !== "none" && isTrue(mergesLists), guesser);
}

function subset(data: Value, keys: readonly Given[], fallback: Given, guesser: Guesser): Dict {
  return new Dict(keys.map((key) => [given(key), foundOr(traverse(data, pathOf(key)), fallback, "", guesser)]));
}

function versionParts(version: Given): number[] {
  return /^\d+(\.\d+)*$/.test(asExactText(version)) ? asText(version).split(".").map(Number) : notKnown();
}

const logs = awareBuiltin("message", () => true);
const wholePillar = saltFunction("* **", (args, { pillar }) => (args.length > 0 ? notKnown() : pillar));

/** The execution functions whose results follow from data. Any other gives an unknown. */
export const SALT_FUNCTIONS: Library = {
  "pillar.get": pillarGet,
  "pillar.fetch": pillarGet,
  "pillar.items": wholePillar,
  "pillar.raw": wholePillar,
  "pillar.item": saltFunction("* **", (keys, { pillar, guesser }, named) =>
    subset(pillar, keys, named.get("default"), guesser),
  ),
  "pillar.filter_by": saltFunction("lookup_dict pillar merge default base", (args, { pillar, guesser }) =>
    filterBy(args, traverse(pillar, pathOf(args[1])), guesser),
  ),
  "grains.get": saltFunction("key default delimiter ordered", ([key, fallback, delimiter], { grains, guesser }) =>
    foundOr(traverse(grains, pathOf(key, delimiter)), fallback, "", guesser),
  ),
  "grains.items": saltFunction("sanitize", (_, { grains }) => grains),
  "grains.item": saltFunction("* **", (keys, { grains, guesser }, named) =>
    subset(grains, keys, named.get("default"), guesser),
  ),
  "grains.filter_by": saltFunction("lookup_dict grain merge default base", (args, { grains, guesser }) => {
    const path = pathOf(args[1] ?? "os_family");
    return filterBy(args, usualGrain(grains, path), guesser, grains instanceof Grains && grains.varies(str(path[0])));
  }),
  "config.get": configGet,
  "defaults.get": saltFunction("key default", ([key, fallback], minion) => {
    const [formula, ...path] = asExactText(key).split(":");
    const file = minion.fileAt(`${formula}/defaults.yaml`) ?? minion.fileAt(`${formula}/defaults.json`) ?? notKnown();
    return foundOr(traverse(loadYaml(file.text, minion.exhaustive) ?? new Dict(), path), fallback, "", minion.guesser);
  }),
  "defaults.deepcopy": builtin("source", ([source]) => deepCopy(given(source))),
  "defaults.merge": saltFunction(
    "dest src merge_lists in_place convert_none",
    ([target, source, lists, inPlace = true], { guesser }) =>
      mergeInto(
        isTrue(inPlace) ? target : deepCopy(target ?? new Dict()),
        source ?? new Dict(),
        isTrue(lists),
        guesser,
      ),
  ),
  "defaults.update": saltFunction("dest defaults merge_lists in_place convert_none", (args, { guesser }) => {
    const [target, defaults, lists = true, inPlace = true] = args;
    const nodes = asDict(isTrue(inPlace) ? target : deepCopy(target ?? new Dict()));
    for (const [name, node] of nodes.entries())
      nodes.set(name, mergeInto(deepCopy(defaults ?? new Dict()), node ?? new Dict(), isTrue(lists), guesser));
    return nodes;
  }),
  "slsutil.update": saltFunction(
    "dest upd recursive_update merge_lists",
    ([target, source, recurses = true, lists], { guesser }) => {
      if (!isTrue(recurses)) for (const [key, value] of asDict(source).entries()) asDict(target).set(key, value);
      return isTrue(recurses) ? mergeInto(target, source, isTrue(lists), guesser) : given(target);
    },
  ),
  "slsutil.merge": saltFunction("obj_a obj_b strategy renderer merge_lists", ([a, b, strategy, , lists], { guesser }) =>
    merged(a, b, strategy, lists, guesser),
  ),
  "slsutil.merge_all": saltFunction("lst strategy renderer merge_lists", ([all, strategy, , lists], { guesser }) =>
    allItemsOf(all).reduce((sum, next) => merged(sum, next, strategy, lists, guesser), new Dict()),
  ),
  "slsutil.serialize": builtin("serializer obj default_flow_style **", ([format, value, flow = null]) =>
    format === "yaml" ? toYaml(given(value), flow === null ? null : isTrue(flow)) : notKnown(),
  ),
  "pkg.version_cmp": builtin("pkg1 pkg2 **", ([a, b]) => Math.sign(compare(versionParts(a), versionParts(b)))),
  "file.basename": builtin("path", ([path]) => asText(path).replace(/^.*\//s, "")),
  "file.dirname": builtin("path", ([path]) =>
    asExactText(path)
      .replace(/[^/]*$/, "")
      .replace(/(?<=[^/])\/+$/, ""),
  ),
  "file.join": awareBuiltin("*", (parts) =>
    parts.map(str).reduce((path, part) => (part.startsWith("/") ? part : path.replace(/[^/]$/, "$&/") + part), ""),
  ),
  "log.debug": logs,
  "log.info": logs,
  "log.warning": logs,
  "log.error": logs,
};
