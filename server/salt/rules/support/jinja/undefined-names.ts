// What a name that Jinja finds undefined was meant to be.

import { overlaps, type Range } from "../../../../base/text/span.ts";
import { ancestorsOf, join, pathBelow } from "../../../../base/workspace/paths.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { Fix } from "../../../../model/fix.ts";
import type { Node, Template } from "../../../../syntax/jinja/syntax/ast.ts";
import { type Binding, bindingsIn } from "../../../../syntax/jinja/syntax/bindings.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/template.ts";
import { GIVEN } from "../../../tree/delivered.ts";
import type { Subject } from "../file-rule.ts";
import { intended, plainlyIntended } from "../structure/typos.ts";
import type { Remedy } from "./remedy.ts";

/** Python's functions, with the filter that does the same. */
const FILTERS = new Map([
  ["len", "length"],
  ["str", "string"],
  ["sorted", "sort"],
  ...["int", "float", "list", "min", "max", "sum", "abs"].map((name) => [name, name] as const),
]);
const CONSTANTS = new Map(Object.entries({ null: "none", nil: "none", NULL: "none", TRUE: "true", FALSE: "false" }));

interface Stranger {
  readonly subject: Subject;
  readonly template: Template;
  readonly name: string;
  readonly at: Range;
  readonly nodes: readonly Node[];
  readonly bindings: readonly Binding[];
}

export function remedyForName(subject: Subject, template: Template, { at, message }: Problem): Remedy | undefined {
  const [, own, ofDelivered] = /'(\w+)' is undefined|this template no "(\w+)"/.exec(message) ?? [];
  const name = own ?? ofDelivered;
  if (name === undefined) return undefined;
  const nodes: Node[] = [];
  walk(template.body, (node) => void nodes.push(node));
  const bindings = bindingsIn(template);
  const stranger = { subject, template, name, at, nodes, bindings };
  const isBound = bindings.some((binding) => binding.name === name);
  const ofAnyFile = isBound ? [setInLoop] : [fromPython, misspelt, unquoted];
  const ofOwnFile = isBound ? [inComment] : [inComment, notImported];
  // A delivered template gets its data from its state, also in what is a comment to its reader.
  const remedies = own ? [...ofOwnFile, ...ofAnyFile] : ofAnyFile;
  return remedies.map((remedy) => remedy(stranger)).find(Boolean);
}

function usesOf({ nodes, name }: Stranger): Node[] {
  return nodes.filter((node) => node.kind === "name" && node.name === name);
}

function replacing({ template: { path } }: Stranger, uses: readonly Range[], text: string): Fix {
  const edits = uses.map(({ start, end }) => ({ at: { path, start, end }, text }));
  return { title: `Use "${text}"`, edits, mends: true };
}

function inComment({ template: { text }, at }: Stranger): Remedy | undefined {
  const isComment = /^\s*#(?!!)/.test(text.slice(text.lastIndexOf("\n", at.start) + 1, at.start));
  return isComment ? { advice: 'Jinja also runs after a "#": put the line between "{#" and "#}".' } : undefined;
}

function setInLoop({ template, name, at, bindings }: Stranger): Remedy | undefined {
  const own = bindings.filter((binding) => binding.name === name);
  const isInLoops = own.every(
    ({ by, scope }) =>
      by.kind === "set" && scope && scope.end <= at.start && /^\W+for\b/.test(template.text.slice(scope.start)),
  );
  return isInLoops ? { advice: 'What a loop sets ends with it: keep the value in a "namespace()".' } : undefined;
}

function notImported({ subject: { workspace, place }, template, name }: Stranger): Remedy | undefined {
  const exports = (map: string): boolean =>
    workspace.isFile(map) && bindingsIn(templateOf(workspace, map)).some((each) => each.name === name && !each.scope);
  const [map] = ancestorsOf(template.path)
    .map((folder) => join(folder, "map.jinja"))
    .flatMap((each) => (pathBelow(place.root, each) && exports(each) ? each : []));
  const named = map && pathBelow(place.root, map);
  if (!named) return undefined;
  const { path, text } = template;
  const start = /^(#(!|jinja2:).*\n)*/.exec(text)?.[0].length ?? 0;
  const line = `{% from "${named}" import ${name} with context %}\n`;
  return {
    advice: `Import it from "${named}".`,
    fix: { title: `Import "${name}"`, edits: [{ at: { path, start, end: start }, text: line }], mends: true },
  };
}

function fromPython(stranger: Stranger): Remedy | undefined {
  const { template, name, nodes } = stranger;
  const [constant, filter] = [CONSTANTS.get(name), FILTERS.get(name)];
  if (constant) return { advice: `Write "${constant}".`, fix: replacing(stranger, usesOf(stranger), constant) };
  const edits = nodes.flatMap((call) => {
    if (call.kind !== "call" || call.callee.kind !== "name" || call.callee.name !== name) return [];
    const [argument, second] = call.args;
    if (!filter || !argument || second || call.keywords.length > 0) return [];
    // A filter binds more tightly than an operator, and less so than a sign or a lookup.
    const isSimple = /^(name|literal|attribute|item|slice|call|filter|list)$/.test(argument.kind);
    const isTight =
      /-$/.test(template.text.slice(0, call.start).trimEnd()) || /[.[]/.test(template.text[call.end] ?? "");
    const [open, close] = isSimple ? ["", ""] : ["(", ")"];
    const between = (start: number, end: number, text: string): Fix["edits"][number] => ({
      at: { path: template.path, start, end },
      text,
    });
    const inside = template.text.indexOf("(", call.callee.end) + 1;
    return [
      between(call.start, inside, (isTight ? "(" : "") + open),
      between(call.end - 1, call.end, `${close} | ${filter}${isTight ? ")" : ""}`),
    ];
  });
  if (edits.length === 0) return undefined;
  return {
    advice: `Jinja has the filter "${filter}" for it: write "value | ${filter}".`,
    fix: { title: `Use the filter "${filter}"`, edits, mends: true },
  };
}

function misspelt(stranger: Stranger): Remedy | undefined {
  const { name, at, bindings } = stranger;
  const visible = bindings.filter(({ start, scope }) => start < at.start && (!scope || overlaps(scope, at)));
  const known = [...visible.map((binding) => binding.name), ...GIVEN];
  const meant = name.length > 2 ? intended(name, known) : undefined;
  if (!meant) return undefined;
  const isGuess = plainlyIntended(name, known) !== meant && name.replace(/s$/, "") !== meant.replace(/s$/, "");
  return { advice: `Did you mean "${meant}"?`, fix: { ...replacing(stranger, usesOf(stranger), meant), isGuess } };
}

/** A word that stands where a text usually does: as a key of the grains or the pillar, or compared with one's value. */
function unquoted(stranger: Stranger): Remedy | undefined {
  const { template, name, nodes, at } = stranger;
  const isData = ({ start, end }: Range): boolean => /^(grains|pillar)\b/.test(template.text.slice(start, end));
  const places = nodes.flatMap((node) => {
    if (node.kind === "item") return isData(node.object) ? node.key : [];
    return node.kind === "compare" && node.operands.some(isData) && /^[A-Z]/.test(name) ? node.operands : [];
  });
  const uses = usesOf(stranger);
  if (!uses.some((use) => overlaps(use, at)) || !uses.every((use) => places.some((place) => place === use)))
    return undefined;
  return {
    advice: "If it is meant as text, put it in quotes.",
    fix: { ...replacing(stranger, uses, `'${name}'`), isGuess: true },
  };
}
