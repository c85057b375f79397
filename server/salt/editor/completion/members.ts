import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { DICT_METHODS, LIST_METHODS } from "../../../syntax/jinja/library/collection-methods.ts";
import { STRING_METHODS } from "../../../syntax/jinja/library/string-methods.ts";
import { Module } from "../../../syntax/jinja/run/module.ts";
import type { Expression } from "../../../syntax/jinja/syntax/ast.ts";
import { parseTemplate } from "../../../syntax/jinja/syntax/parse.ts";
import { Dict, type Value } from "../../../syntax/jinja/values/value.ts";
import { seriesOf } from "../../tree/runs.ts";
import { dataBehind } from "../jinja/aliases.ts";
import { bindingsOf } from "../jinja/bindings.ts";
import { type Lookup, lookupOf } from "../jinja/lookups.ts";
import { onAnyHost, readOutside, readProbe } from "../jinja/values.ts";
import { functionNames } from "../reference/functions.ts";
import { GRAINS } from "../reference/grains.ts";
import type { Source } from "../source/document.ts";
import { pillarKeysBelow } from "../source/pillar.ts";
import { executionFunctions } from "./states.ts";
import { named, type Suggestion } from "./suggestion.ts";

export interface Request {
  readonly workspace: Workspace;
  readonly source: Source;
  readonly offset: number;
}

const LOOP = ["index", "index0", "first", "last", "length", "revindex"];

/** A variable with what is looked up in it or called on it, at the end of a text. */
const CHAIN = /(?<![\w.])[A-Za-z_]\w*(?:\.\w+|\[[^[\]]*\]|\((?:[^()]|\([^()]*\))*\))*$/;
/** No chain of use is longer, and the search for one is quadratic. */
const MAX_CHAIN = 300;

export function chainAtEndOf(before: string): { readonly text: string; readonly node: Expression } | undefined {
  const text = CHAIN.exec(before.slice(-MAX_CHAIN))?.[0];
  const [output] = text ? parseTemplate("", `{{ ${text} }}`).body : [];
  return text && output?.kind === "output" ? { text, node: output.value } : undefined;
}

/** What can follow the chain at the end of a text: after a dot, or else as a key in quotes. */
export function members(request: Request, text: string, isDotted: boolean): Suggestion[] {
  const chain = chainAtEndOf(text);
  if (!chain) return [];
  const lookup = lookupOf(chain.node);
  if (lookup?.root === "salt" && lookup.keys.length < 2) return saltFunctions(request, lookup, isDotted);
  if (lookup?.root === "loop") return named("key", LOOP);
  const data = lookup && dataBehind(bindingsOf(request.workspace, request.source.path), lookup, request.offset);
  const isData = lookup?.root === "pillar" || lookup?.root === "grains";
  const read = isData ? ["get()"] : readMembers(request, chain.text);
  const keys = read.filter((each) => !each.endsWith("()"));
  const methods = read.flatMap((each) => (isDotted && each.endsWith("()") ? each.slice(0, -2) : []));
  return [
    ...named("key", keys),
    ...dataBelow(request, data?.root, data?.path ?? []).filter(({ label }) => !keys.includes(label)),
    ...named("function", methods),
  ].filter(({ label }) => !isDotted || /^[A-Za-z_]\w*$/.test(label));
}

export function dataBelow(
  { workspace, source }: Request,
  root: string | undefined,
  keys: readonly string[],
): Suggestion[] {
  if (root === "pillar") return named("key", pillarKeysBelow(workspace, source.path, keys), "pillar");
  return root === "grains" && keys.length === 0 ? named("key", GRAINS, "grain") : [];
}

function readMembers({ workspace, source, offset }: Request, expression: string): string[] {
  const here = readProbe(workspace, source.path, { offset, expression }, membersOf);
  return onAnyHost(here.size > 0 ? here : readOutside(workspace, source.path, { offset, expression }, membersOf));
}

/** A value's keys, and its methods with `()`. */
function membersOf(value: Value): string[] {
  const keys = value instanceof Dict ? value.keys() : value instanceof Module ? [...value.exports.keys()] : [];
  const others = Array.isArray(value) ? LIST_METHODS : typeof value === "string" ? STRING_METHODS : {};
  return [
    ...keys.flatMap((key) => (typeof key === "string" && !hasUnknown(key) ? key : [])),
    ...Object.keys(value instanceof Dict ? DICT_METHODS : others).map((name) => `${name}()`),
  ];
}

function saltFunctions({ workspace, source }: Request, { keys: [module] }: Lookup, isDotted: boolean): Suggestion[] {
  const series = seriesOf(workspace, source.path);
  if (!isDotted) return module ? [] : executionFunctions(series);
  const words = functionNames("modules", series).flatMap((name) => {
    const [own = "", fun = ""] = name.split(".");
    return !module ? own : own === module.name ? fun : [];
  });
  return named(module ? "function" : "key", new Set(words));
}
