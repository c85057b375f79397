import { textOf, type YamlEntry, type YamlNode } from "../../../../syntax/yaml/node.ts";
import type { Series } from "../../../catalog/series.ts";
import { entriesOf, isUnknown, listItemsOf, stringOf } from "../../../compile/declarations.ts";
import { namesStates, REQUISITE_KINDS, REVERSED_KINDS } from "../../../compile/links.ts";
import { fixOf, insertAt, respell } from "../../../fixes/edit/rendered-text.ts";
import type { RenderedProblem } from "./certain-problems.ts";
import { harmOfTakingEffect } from "./ignored-requisites.ts";
import { isBlank, mayBeFilled, notAList, REFUSED, type Shape } from "./shapes.ts";
import { ALL_SERIES, isKnownModule } from "./vocabulary.ts";

/** 3006 checks the shape of these requisites only, and 3008 that of all. */
const CHECKED_BY_3006 = new Set(["require", "watch", "prereq", "onchanges"]);

/** Whether Salt minds the shape of an item of a function's list. */
export function hasShape(item: YamlNode): boolean {
  const name = textOf(entriesOf(item)[0]?.key) ?? "";
  return name === "names" || namesStates(name);
}

/** The faults of shape in one item of a function's list. */
export function* argumentProblems(shape: Shape, item: YamlNode): Iterable<RenderedProblem> {
  const [entry, second] = entriesOf(item);
  const name = textOf(entry?.key) ?? "";
  if (!entry) return;
  if (name === "names") yield* namesProblems(shape, entry);
  if (REQUISITE_KINDS.has(name)) {
    const series: Series[] | undefined = CHECKED_BY_3006.has(name) ? undefined : ["3008"];
    if (second && isBlank(entry.value) && !mayBeFilled(shape, entry)) {
      const message = `"${textOf(second.key)}" stands beside "${name}", ${REFUSED}. Write it under "${name}", after a dash.`;
      const dashes = entriesOf(item)
        .slice(1)
        .map(({ key }) => insertAt(key.start, "- "));
      const isOnlyTargets = entriesOf(item)
        .slice(1)
        .every((pair) => isTarget(shape, pair));
      const fix = fixOf(shape.document, `Make it an item of "${name}"`, isOnlyTargets ? dashes : undefined);
      yield { at: second.key, message, series, fix };
    }
    yield* notAList(shape, entry, series);
    if (second) {
      const message = `"${textOf(second.key)}" shares its list item with "${name}", ${REFUSED}. Give it a dash of its own.`;
      yield { at: second.key, evidence: [entry.key, second.key], message, series };
    }
    for (const requisite of listItemsOf(entry.value)) yield* requisiteProblems(shape, requisite, series, true);
  } else if (REVERSED_KINDS.has(name)) {
    const ignored = stringOf(entry.value) === undefined ? [] : notAList(shape, entry, undefined, "so Salt ignores it");
    for (const problem of ignored) {
      const fix = harmOfTakingEffect(name, entry.value, shape.document, shape.subject) ?? problem.fix;
      yield { ...problem, fix, toleratedBy: ALL_SERIES };
    }
    for (const requisite of listItemsOf(entry.value)) yield* requisiteProblems(shape, requisite, undefined, false);
  } else if (name === "listen_in") {
    if (isBlank(entry.value)) yield* notAList(shape, entry, undefined, "so the run ends with no results");
    for (const nested of listItemsOf(entry.value)) yield* doubleDash(nested);
    for (const bare of listItemsOf(entry.value).filter((node) => stringOf(node) !== undefined)) {
      yield {
        at: bare,
        toleratedBy: ALL_SERIES,
        message: `"listen_in" needs the module of "${textOf(bare)}", or else the run ends with no results. Write "module: ${textOf(bare)}".`,
      };
    }
  }
}

/** A key and a value that can only be a requisite's `module: id`. */
function isTarget({ subject }: Shape, { key, value }: YamlEntry): boolean {
  const module = textOf(key) ?? "";
  const isArgumentToo = /^(user|group|host)$/.test(module);
  return (module === "sls" || isKnownModule(subject, module)) && !isArgumentToo && stringOf(value) !== undefined;
}

function* namesProblems(shape: Shape, entry: YamlEntry): Iterable<RenderedProblem> {
  yield* notAList(shape, entry);
  for (const item of listItemsOf(entry.value)) {
    const [pair] = entriesOf(item);
    yield* doubleDash(item);
    for (const argument of listItemsOf(pair?.value)) {
      yield* doubleDash(argument);
      if (stringOf(argument) === undefined || isUnknown(argument)) continue;
      yield { at: argument, message: `This is no argument, ${REFUSED}. Write it as "- name: value".` };
    }
    if (pair && pair.value.kind !== "list" && !mayBeFilled(shape, pair)) {
      const message = `The arguments of "${textOf(pair.key)}" are no list, ${REFUSED}. Start each with "- ", or quote the whole name.`;
      yield { at: pair.key, evidence: [pair.value], message };
    }
    yield* unquoted(shape, item, "so this state fails", ALL_SERIES);
  }
}

function* requisiteProblems(
  shape: Shape,
  item: YamlNode,
  series: readonly Series[] | undefined,
  isForward: boolean,
): Iterable<RenderedProblem> {
  const [pair, second] = entriesOf(item);
  if (!pair) {
    if (!isForward) yield* doubleDash(item);
    if (!isForward || stringOf(item) !== undefined || isBlank(item)) return;
    return yield { at: item, message: `This is no requisite, ${REFUSED}. Write "module: id".`, series };
  }
  const key = textOf(pair.key) ?? "";
  const [module = key, fun] = key.split(".");
  if (fun !== undefined && !isUnknown(pair.key)) {
    yield {
      at: pair.key,
      message: `A requisite names a module and no function, or else Salt refuses the run. Write "${module}" for "${key}".`,
      series,
      fix: fixOf(shape.document, `Name the module "${module}"`, respell(shape.document, pair.key, key, module)),
    };
  }
  if (pair.value.kind !== "scalar") {
    const message = `"${key}" must name one state, or else Salt refuses the run. Write "- ${module}: id" for each.`;
    yield {
      at: pair.key,
      evidence: [pair.key, { start: pair.value.start, end: pair.value.start + 1 }],
      message,
      series,
    };
  }
  if (isForward && isBlank(pair.value) && !mayBeFilled(shape, pair)) {
    const message = `"${key}" names no state, so this one fails. Write "${module}: id", or mend the indentation.`;
    yield { at: pair.key, message, series: ["3006"], toleratedBy: ALL_SERIES };
  }
  if (isForward) yield* unquoted(shape, pair.value, "so the run fails", []);
  if (!second) return;
  const outcome = isForward ? "so Salt 3006 ignores it and 3008 refuses the run" : "so Salt ignores it";
  yield {
    at: second.key,
    message: `"${textOf(second.key)}" shares its item with "${key}", ${outcome}. Give it a dash of its own.`,
    toleratedBy: isForward ? ["3006"] : ALL_SERIES,
  };
}

function* doubleDash(item: YamlNode): Iterable<RenderedProblem> {
  if (item.kind !== "list") return;
  const at = { start: item.start, end: item.start + 1 };
  yield { at, evidence: [at], message: `This is a list inside a list, ${REFUSED}. Give each item one dash.` };
}

function* unquoted(
  { document }: Shape,
  node: YamlNode,
  outcome: string,
  toleratedBy: readonly Series[],
): Iterable<RenderedProblem> {
  if (node.kind !== "scalar" || typeof node.value === "string" || !node.value) return;
  yield {
    at: node,
    toleratedBy,
    message: `YAML doesn't read ${node.text} as text, ${outcome}. Quote it.`,
    fix: fixOf(document, "Quote the name", [{ at: node, text: `'${node.text}'` }]),
  };
}
