import { strayNear } from "../../../base/text/stray-characters.ts";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import { textOf, valueAt, type YamlEntry, type YamlNode } from "../../../syntax/yaml/node.ts";
import { entriesOf, idEntriesOf, isUnknown, listItemsOf, stringOf } from "../../compile/declarations.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { asGuess, fixOf, insertAt } from "../../fixes/edit/rendered-text.ts";
import { moveIntoArguments } from "../../fixes/recipes/stray-argument.ts";
import { includersOf } from "../../tree/include-graph.ts";
import type { FileRule, Subject } from "../support/file-rule.ts";
import { bareColons } from "../support/structure/bare-colons.ts";
import { certainProblems, holdsStates, type RenderedProblem } from "../support/structure/certain-problems.ts";
import { harmOfTakingEffect } from "../support/structure/ignored-requisites.ts";
import { argumentProblems, hasShape } from "../support/structure/invalid-arguments.ts";
import { isBlank, mayBeFilled, notAList, REFUSED, type Shape } from "../support/structure/shapes.ts";
import { intended } from "../support/structure/typos.ts";
import { functionsOf, isKeyword, isKnownModule } from "../support/structure/vocabulary.ts";

export const invalidState: FileRule = {
  id: "salt/invalid-state",
  severity: "error",
  summary: "A declaration has a shape that Salt rejects or misreads.",
  explanation: `
      Salt checks the shape of every state before it runs any, and runs none if one is wrong: a colon after a
      function with no arguments, arguments or requisites that are no list, \`- name:x\` without its space, two
      functions of one module under an id, an id that is a number, or a requisite written as \`pkg.installed: x\`.
      A \`require\` that is indented beside the function is worse on 3006, which silently ignores it.

      A function whose only arguments stand in one \`if\` with no \`else\` gets a warning, since its colon is bare wherever
      the condition fails. Otherwise the rule is quiet where a list is empty only for some pillar or on some hosts, for an \`else\` that
      only says that the host is not supported, and for a file that holds plain data and that nothing applies. The fixes mend the punctuation or the indentation, or move an argument
      into its function's list.`,
  basis: "The tests hold that real Salt refuses each of these shapes, and accepts the fixed file.",
  fixable: true,
  noFix: "Belay can't tell from the text what was meant.",
  bad: { "web.sls": "nginx:\n  pkg.installed:" },
  good: { "web.sls": "nginx:\n  pkg.installed: []" },

  check: (subject) => [
    ...certainProblems(subject, holdsStates, (document) => {
      const problems = shapeProblems(document, subject);
      return problems.length > 0 && isMeantAsStates(document, subject) ? problems : [];
    }),
    ...bareColons(subject),
  ],
};

export function shapeProblems(document: SlsDocument, subject: Subject): RenderedProblem[] {
  return [...fileProblems({ document, subject, source: subject.workspace.file(document.path)?.text ?? "" })];
}

/** Files of data, for `import_yaml` or as examples of pillar, are often named `.sls` too. */
function isMeantAsStates({ rendering, data, declarations }: SlsDocument, subject: Subject): boolean {
  const calls = rendering.text
    .replace(/^mine_functions:.*\n([ #].*\n|\n)*|#.*/gm, "")
    .matchAll(/(?<![^\s{[])(\w+)\.(\w+)(?=:|\s*$)/gm);
  const isCall = (module = "", fun = ""): boolean => functionsOf(module, "3008")?.has(fun) === true;
  return (
    [...calls].some(([, module, fun]) => isCall(module, fun)) ||
    declarations.some(
      ({ module, fun, arguments: args }) => isCall(module, fun) || (args.length > 0 && isKnownModule(subject, module)),
    ) ||
    (data?.kind === "map" && idEntriesOf(data).length === 0) ||
    includersOf(subject.workspace, subject.place.path).length > 0
  );
}

function* fileProblems(shape: Shape): Iterable<RenderedProblem> {
  const { data } = shape.document;
  if (data && data.kind !== "map" && !isBlank(data) && (data.kind === "scalar" || data.items.length > 0)) {
    const at = { start: data.start, end: data.start + 1 };
    yield {
      at,
      evidence: [data],
      message: `This file is no mapping of ids to states, ${REFUSED}. Start each state with its id and a colon.`,
    };
  }
  for (const entry of entriesOf(data)) {
    const directive = textOf(entry.key);
    if (directive === "include" || directive === "exclude") yield* notAList(shape, entry);
    for (const [pair] of directive === "include" ? listItemsOf(entry.value).map(entriesOf) : []) {
      if (!pair || !isBlank(pair.value) || mayBeFilled(shape, pair)) continue;
      const message = `With its colon, "${textOf(pair.key)}" names an environment, ${REFUSED}. Remove the colon.`;
      yield { at: pair.key, message };
    }
    if (directive !== "extend" || entry.value.kind === "map" || mayBeFilled(shape, entry)) continue;
    yield {
      at: entry.key,
      message: `"extend" holds no mapping of ids, ${REFUSED}. Write each id under it, with no dash.`,
    };
  }
  const extensions = entriesOf(valueAt(data, "extend"));
  for (const entry of [...idEntriesOf(data), ...extensions]) {
    // One slip often breaks several things in a state, so only the first is reported.
    const [first] = stateProblems(shape, entry, extensions.includes(entry));
    if (first) yield first;
  }
}

function* stateProblems(shape: Shape, entry: YamlEntry, isExtension: boolean): Iterable<RenderedProblem> {
  const { key, value } = entry;
  if (key.kind !== "scalar") return;
  if (typeof key.value !== "string" && !isExtension && key.text !== "") {
    yield {
      at: key,
      message: `YAML doesn't read the id ${key.text} as text, ${REFUSED}. Quote it.`,
      fix: fixOf(shape.document, "Quote the id", [{ at: key, text: `'${key.text}'` }]),
    };
  }
  if (value.kind === "map") {
    for (const index of value.entries.keys()) yield* moduleProblems(shape, value.entries, index, isExtension);
    return;
  }
  if (mayBeFilled(shape, entry) || (!isExtension && /^[^\s.]+\.\S+$/.test(stringOf(value)?.trim() ?? ""))) return;
  const entries = entriesOf(shape.document.data);
  const index = entries.indexOf(entry);
  // An id and a function beside it are one mistake.
  if (isFunction(entry) && index > 0 && isBlank(entries[index - 1]?.value ?? key)) return;
  const meant = isBlank(value) || value.kind === "list" ? intended(key.text, ["include", "exclude"]) : undefined;
  const advice = meant ? `Did you mean "${meant}"?` : adviceFor(entry, index < 0 ? undefined : entries[index + 1]);
  const fix =
    meant && value.kind === "list" && !valueAt(shape.document.data, meant) ? [{ at: key, text: meant }] : undefined;
  yield {
    at: key,
    evidence: [],
    message: `"${key.text}" holds no state, ${REFUSED}. ${advice}`,
    fix: fixOf(shape.document, `Make it an "${meant}"`, fix),
  };
}

function isFunction({ key }: YamlEntry): boolean {
  const [module = "", fun = ""] = textOf(key)?.split(".") ?? [];
  return functionsOf(module, "3008")?.has(fun) ?? false;
}

function adviceFor(entry: YamlEntry, next: YamlEntry | undefined): string {
  const { value } = entry;
  if (isFunction(entry)) return "Indent it under an id.";
  if (isBlank(value) && next && isFunction(next)) return `Indent "${textOf(next.key)}" under it.`;
  return value.kind === "list"
    ? "Write the function under the id with no dash."
    : 'Write "module.function:" under it, then the arguments.';
}

function* moduleProblems(
  shape: Shape,
  entries: readonly YamlEntry[],
  index: number,
  isExtension: boolean,
): Iterable<RenderedProblem> {
  const entry = entries[index];
  const name = stringOf(entry?.key);
  if (!entry || name === undefined || name.startsWith("__") || isUnknown(entry.key)) return;
  const { key, value } = entry;
  const [module = "", fun] = name.split(".");
  if (name.endsWith(":")) return yield { at: key, message: `"${name}:" has a colon too many, so this state fails.` };
  const isArgument =
    fun === undefined &&
    (isKeyword(name) || (index > 0 && value.kind !== "list" && !isKnownModule(shape.subject, name)));
  if (isArgument) return yield strayArgument(shape, entry);
  const twin = entries.slice(0, index).find((other) => stringOf(other.key)?.split(".")[0] === module);
  if (twin && textOf(twin.key) !== name && !isExtension) {
    yield {
      at: key,
      evidence: [key, twin.key],
      message: `One id can't hold both "${textOf(twin.key)}" and "${name}", ${REFUSED}. Give this one an id of its own, and a "name".`,
      related: [{ at: twin.key, message: `The first function of "${module}".` }],
    };
  }
  if (isBlank(value) && fun !== undefined && !mayBeFilled(shape, entry)) {
    const isAlone = entries.every((other) => stringOf(other.key)?.includes("."));
    const hasColon = shape.document.rendering.text[key.end] === ":" && value.start === value.end;
    const changes = isAlone && hasColon ? [{ at: { start: key.end, end: key.end + 1 }, text: ": []" }] : undefined;
    yield {
      at: key,
      message: `"${name}" ends in a colon but has no list of arguments, ${REFUSED}. Write "${name}: []".`,
      fix: asGuess(fixOf(shape.document, "Run it with no arguments", changes)),
    };
  }
  if (value.kind !== "list") {
    // As a list it would still name no function, and it may well be data.
    const isMendable = fun !== undefined || isExtension || value.kind !== "map";
    for (const problem of notAList(shape, entry)) yield isMendable ? problem : { ...problem, fix: undefined };
    return;
  }
  if (fun === undefined || value.items.some(({ kind }) => kind === "scalar"))
    yield* functionProblems(shape, entry, fun, isExtension);
  // Of several `listen_in`, Salt looks only at the last.
  const isListener = (item: YamlNode): boolean => valueAt(item, "listen_in") !== undefined;
  for (const item of value.items.filter(hasShape))
    if (!isListener(item) || item === value.items.findLast(isListener)) yield* argumentProblems(shape, item);
}

function strayArgument({ document, subject }: Shape, entry: YamlEntry): RenderedProblem {
  const { key, value } = entry;
  const name = textOf(key) ?? "";
  if (entriesOf(value).some((inner) => /^\w+\.\w+$/.test(textOf(inner.key) ?? "")))
    return {
      at: key,
      message: `The id "${name}" is indented under another, ${REFUSED}. Line it up with the other ids.`,
    };
  const isSilent =
    /^(require|watch)$/.test(name) && value.kind === "list" && value.items.every(({ kind }) => kind === "map");
  const refusal = isSilent ? harmOfTakingEffect(name, value, document, subject) : undefined;
  const outcome = isSilent ? "so Salt 3006 ignores it and 3008 refuses the run" : REFUSED;
  return {
    at: key,
    message: `"${name}" stands beside the function, ${outcome}. Make it an item of the function's list: "- ${name}:".`,
    toleratedBy: isSilent ? ["3006"] : [],
    fix: refusal ?? moveIntoArguments(subject.workspace, document, entry),
  };
}

/** Salt takes every bare word in the list for the function. */
function* functionProblems(
  shape: Shape,
  entry: YamlEntry,
  fun: string | undefined,
  isExtension: boolean,
): Iterable<RenderedProblem> {
  const words = listItemsOf(entry.value).filter((item) => stringOf(item) !== undefined);
  const isName = (word: YamlNode): boolean => /^\w+$/.test(textOf(word) ?? "");
  const functionWord = fun === undefined ? (words.find(isName) ?? words.find(isUnknown)) : undefined;
  for (const word of words) {
    const text = textOf(word) ?? "";
    if (word === functionWord || (isExtension && isName(word)) || text.startsWith(UNKNOWN)) continue;
    const key = word.kind === "scalar" && word.style === "plain" ? /^\w+:(?=\S)/.exec(text)?.[0] : undefined;
    const stray = word.end - word.start === text.length && /^\w+:[^\S ]/.test(text) ? strayNear(text, 0) : undefined;
    if (stray) {
      const at = { start: word.start + stray.start, end: word.start + stray.end };
      yield { at, message: `Salt takes this argument for a second function, and refuses the run. ${stray.message}` };
      continue;
    }
    if (/^module\.(run|wait)$/.test(textOf(entry.key) ?? "") && /^\w+\.\w+$/.test(text)) {
      yield {
        at: word,
        message: `Salt takes "${text}" for a second function, and refuses the run. To call it, write "- ${text}:".`,
        fix: fixOf(shape.document, `Call "${text}"`, [insertAt(word.end, ":")]),
      };
      continue;
    }
    yield {
      at: word,
      evidence: [{ start: word.start, end: key ? word.start + key.length + 1 : word.end }],
      message: `Salt takes "${text}" for a second function, and refuses the run. ${key ? "Put a space after the colon." : 'Write an argument as "- name: value".'}`,
      fix: key ? fixOf(shape.document, "Make it an argument", [insertAt(word.start + key.length, " ")]) : undefined,
    };
  }
  if (fun !== undefined || words.length > 0 || isExtension || shape.document.open) return;
  yield {
    at: entry.key,
    message: `"${textOf(entry.key)}" names no function, ${REFUSED}. Write it as "${textOf(entry.key)}.function".`,
  };
}
