import { TESTS } from "../../../syntax/jinja/library/tests.ts";
import type { Tag } from "../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import { textOf } from "../../../syntax/yaml/node.ts";
import { entriesOf } from "../../compile/declarations.ts";
import { SALT_TESTS } from "../../render/filters.ts";
import { TAGS } from "../../render/template.ts";
import { contextsOf, deliveriesOf } from "../../tree/delivered.ts";
import { seriesOf } from "../../tree/runs.ts";
import { bindingsOf, visibleAt } from "../jinja/bindings.ts";
import { exportsOf, importedFiles } from "../jinja/imports.ts";
import { GETTERS, lookupOf, saltFunctionOf } from "../jinja/lookups.ts";
import { describeFilter, filterNames, parametersOfFilter } from "../reference/filters.ts";
import { grainValues } from "../reference/grains.ts";
import summaries from "../reference/summaries.json" with { type: "json" };
import { pathStep } from "./files.ts";
import { chainAtEndOf, dataBelow, members, type Request } from "./members.ts";
import { type Completion, named, type Suggestion, wordAround } from "./suggestion.ts";

const OPERATORS = ["and", "or", "in", "not", "is", "if", "else"];
/** A name, a literal or a bracket that ends a value, as no keyword and no tag's name does. */
const AFTER_VALUE = new RegExp(`(["')\\]]|(?<!^\\{%[-+]?\\s*)\\b(?!(${OPERATORS.join("|")})$)\\w+)$`);
const TEST_NAMES = Object.keys({ ...TESTS, ...SALT_TESTS }).filter((name) => /^\w/.test(name));

/** Whole strings, or one that is not closed yet, with what it holds. */
const STRINGS = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(["'])(.*)/gs;

/** Goes by the text before the cursor, since the tag around it seldom parses yet. */
export function jinjaCompletion(request: Request, tag: Tag): Completion {
  const { source, offset } = request;
  const typed = source.template.text.slice(tag.start, offset);
  const unclosed = [...typed.matchAll(STRINGS)].find((match) => match[1]);
  if (unclosed) return inString(request, typed.slice(0, unclosed.index).trimEnd(), unclosed[2] ?? "");
  const word = /(?<!\w)\w*$/.exec(typed)?.[0] ?? "";
  const suggestions = afterText(request, tag, typed.slice(0, typed.length - word.length).trimEnd());
  return { replaces: wordAround(source.template.text, offset, word, /\w*/), isClosed: true, suggestions };
}

function afterText(request: Request, tag: Tag, before: string): Suggestion[] {
  if (/^\{%[-+]?$/.test(before)) return named("keyword", TAGS);
  if (before.endsWith("|")) return filters(request);
  if (/\bis( +not)?$/.test(before)) return named("function", TEST_NAMES);
  if (before.endsWith(".")) return members(request, before.slice(0, -1), true);
  if (/^\{%[-+]?\s*from\b.*(\bimport|,)$/s.test(before)) return importable(request, tag);
  if (/^\{%[-+]?\s*(set|macro|for|for [\w\s,]*,)$|\bas$/.test(before)) return [];
  if (/^\{%[-+]?\s*(from|import|include).*\bwith(out)?$/s.test(before)) return named("keyword", ["context"]);
  if (!AFTER_VALUE.test(before)) return variables(request, tag);
  const isImport = /^\{%[-+]?\s*(from|import|include)/.test(before);
  return named("keyword", isImport ? ["import", "as", "with context"] : OPERATORS);
}

function filters({ workspace, source }: Request): Suggestion[] {
  return filterNames(seriesOf(workspace, source.path)).map((label) => ({
    label,
    kind: "function",
    detail: parametersOfFilter(label),
    documentation: describeFilter(label),
  }));
}

function variables({ workspace, source, offset }: Request, tag: Tag): Suggestion[] {
  const bindings = visibleAt(bindingsOf(workspace, source.path), offset).filter(({ end }) => end < tag.start);
  const own = new Map(bindings.toReversed().map(({ name, by }) => [name, by.kind]));
  const given = deliveriesOf(workspace, source.path).flatMap(({ declaration }) => [
    ...contextsOf(declaration).flatMap((context) => entriesOf(context).flatMap(({ key }) => textOf(key) ?? [])),
    "name",
  ]);
  return [
    ...[...own].map(([label, by]): Suggestion => ({ label, kind: by === "macro" ? "function" : "variable" })),
    ...named("variable", new Set(given.filter((name) => !own.has(name))), "from the state"),
    ...named("variable", [...own.values()].includes("for") ? ["loop"] : []),
    ...Object.entries(summaries.variables).flatMap(([label, documentation]): Suggestion[] =>
      own.has(label) ? [] : [{ label, kind: "variable", documentation }],
    ),
  ];
}

function importable({ workspace, source }: Request, tag: Tag): Suggestion[] {
  const node = nodesAt(source.template.body, tag.start + 1).find(({ kind }) => kind === "from");
  const files = node?.kind === "from" ? importedFiles(workspace, source.path, node.template) : [];
  return named("variable", new Set(files.flatMap((file) => exportsOf(workspace, file).map(({ name }) => name))));
}

function inString(request: Request, before: string, typed: string): Completion {
  const { source, offset } = request;
  const ending = (word: string, suggestions: readonly Suggestion[]): Completion => ({
    replaces: wordAround(source.template.text, offset, word, /[\w.-]*/),
    isClosed: suggestions[0]?.kind === "function",
    suggestions,
  });
  const naming = /^\{%[-+]?\s*(?:from|include|extends|import(?:_\w+)?)(?:\s+(.+)[~+])?$/.exec(before);
  if (naming) return pathStep(request, naming[1] ? `{{ ${naming[1]} }}${typed}` : typed);
  const compared = /^(.*?)\s*(?:[=!]=|\bin\s*[[(](?:[^[\]()]*,)?)$/s.exec(before)?.[1];
  const grain = compared === undefined ? undefined : chainAtEndOf(compared);
  const lookup = grain && lookupOf(grain.node);
  if (lookup?.root === "grains") return ending(typed, named("value", grainValues(lookup.keys[0]?.name ?? "")));
  const callee = before.endsWith("(") ? chainAtEndOf(before.slice(0, -1)) : undefined;
  const root = GETTERS.get((callee && saltFunctionOf(callee.node)?.name) ?? "");
  if (root) {
    const keys = typed.split(":");
    const last = keys.pop() ?? "";
    return ending(last, dataBelow(request, root, keys));
  }
  const object = before.replace(/(\[|\.get\()$/, "");
  return ending(typed, object === before ? [] : members(request, object, false));
}
