import type { YamlList, YamlNode } from "../../../syntax/yaml/node.ts";
import type { Declaration } from "../../compile/model.ts";
import { indented, layoutOf } from "./layout.ts";
import type { Patch } from "./patch.ts";
import { orRefuse, refuseUnless } from "./refusal.ts";

// The edits for all that a patch has taken from one list, or added to one state.

/** `added` are the lines that the state gains. A list of arguments in flow style takes them in at once, and empties it. */
export function writeRemovals(
  patch: Patch,
  declaration: Declaration,
  list: YamlList,
  items: ReadonlySet<YamlNode>,
  added: string[],
): void {
  const { document, moduleEntry } = declaration;
  const source = patch.source(document);
  const kept = list.items.filter((item) => !items.has(item));
  if (list.flow) {
    const isArguments = list === moduleEntry?.value;
    const more = isArguments ? flowItems(added.splice(0)) : [];
    patch.write(
      source.path,
      source.rangeOf(list),
      `[${[...kept.map((item) => source.written(item)), ...more].join(", ")}]`,
    );
    return;
  }
  const blocks = [...items].map((item) => source.block(item, item));
  for (const { start, end } of blocks) patch.write(source.path, { start: start - 1, end }, "");
  if (kept.length > 0 || (list === moduleEntry?.value && added.length > 0)) return;
  // Only a function's own list may end up empty, and then only if no other branch fills it.
  const key = orRefuse(list === moduleEntry?.value && moduleEntry.key);
  const whole = source.block(key, list);
  const left =
    whole.end -
    source.text.indexOf("\n", whole.start) -
    blocks.reduce((sum, { start, end }) => sum + end - start + 1, 0);
  refuseUnless(left === 0);
  const colon = source.text.indexOf(":", source.offsetOf(key.end, "end")) + 1;
  patch.write(source.path, { start: colon, end: colon }, " []");
}

export function writeArguments(patch: Patch, declaration: Declaration, lines: readonly string[]): void {
  const { document, idEntry, moduleEntry } = declaration;
  const source = patch.source(document);
  const list = moduleEntry?.value;
  if (list?.kind === "list" && list.flow && list.items.length > 0) {
    const end = source.offsetOf(orRefuse(list.items.at(-1)).end, "end");
    patch.write(source.path, { start: end, end }, `, ${flowItems(lines).join(", ")}`);
    return;
  }
  const { step, dash } = layoutOf(declaration);
  const block = moduleEntry
    ? source.block(moduleEntry.key, moduleEntry.value)
    : source.block(idEntry.key, idEntry.value);
  const text = source.text.slice(block.start, block.end);
  // A branch that this rendering left out may have the argument already.
  const names = lines.flatMap((line) => /^- (\w+):/.exec(line)?.[1] ?? []);
  const isOwn = (name: string): boolean => declaration.arguments.some((argument) => argument.name === name);
  refuseUnless(
    !text.endsWith("-%}") &&
      names.every((name) => isOwn(name) || !new RegExp(`^ {${dash}}- +${name}:`, "m").test(text)),
    "Jinja at the end of the state, or in another of its branches, would clash with the new arguments.",
  );
  if (!moduleEntry) {
    const { start, end } = source.rangeOf(idEntry.value);
    const colon = source.text.lastIndexOf(":", start) + 1;
    const isOnOwnLine = source.text.slice(colon, start).includes("\n");
    if (!isOnOwnLine) patch.write(source.path, { start: colon, end: start }, `\n${" ".repeat(block.indent + step)}`);
    patch.write(source.path, { start: end, end }, ":");
  } else if (list?.kind === "list" && list.flow) {
    const { start, end } = source.rangeOf(list);
    patch.write(source.path, { start: source.text.lastIndexOf(":", start) + 1, end }, "");
  }
  patch.write(source.path, { start: block.end, end: block.end }, `\n${indented(lines, dash).join("\n")}`);
}

function flowItems(lines: readonly string[]): string[] {
  const itemOf = (line: string): string | undefined => /^- (\w+: (?:[^,[\]{}|>][^,[\]{}]*|["'].*))$/.exec(line)?.[1];
  return lines
    .filter((line) => !line.startsWith("#"))
    .map((line) => orRefuse(itemOf(line), "The state's arguments stand in brackets, where the new ones don't fit."));
}
