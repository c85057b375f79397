import type { Range } from "../../../base/text/span.ts";
import type { State } from "../../compile/model.ts";

import type { Patch } from "./patch.ts";
import { orRefuse, refuse, refuseUnless } from "./refusal.ts";
import { keepRequisites } from "./requisites.ts";
import { argumentFor, escapedFor } from "./scalars.ts";
import type { WrittenState } from "./target.ts";

/** Changes parts of a `cmd` state's command, given as ranges of its name, and leaves the rest as it was typed. */
export function spliceCommand(
  patch: Patch,
  target: WrittenState,
  splices: readonly (Range & { text: string })[],
): void {
  const { state } = target.step;
  const { nameNode: node, nameDocument: document, name } = state;
  if (node.kind !== "scalar" || state.module !== "cmd" || state.fun.endsWith("script"))
    refuse("Belay edits a command only where it is the name of a cmd state, and not in a script.");
  keepRequisites(patch, target);
  const source = patch.source(document);
  if (node === state.declaration.idEntry.key) {
    const typed = source.valueOf(node);
    const shift = (offset: number): number =>
      offset === name.length ? typed.length : orRefuse((offset === 0 || typed === name) && offset);
    const command = splices.reduceRight(
      (text, each) => text.slice(0, shift(each.start)) + each.text + text.slice(shift(each.end)),
      typed,
    );
    patch.addArguments(state.declaration, argumentFor("name", command));
    return;
  }
  for (const { start, end, text } of splices) {
    refuseUnless(node.style !== "plain" || !/: | #/.test(text));
    const from = source.offsetOf(rawOffset(state, start), start === name.trimEnd().length ? "end" : "start");
    const to = start === end ? from : source.offsetOf(rawOffset(state, end), "end");
    patch.edit(source.path, { start: from, end: to }, escapedFor(node.style, text));
  }
}

/** Where a character of a state's name stands in the rendered YAML, past its quotes, escapes and folded lines. */
function rawOffset({ name, nameNode, nameDocument }: State, offset: number): number {
  const { text } = nameDocument.rendering;
  const style = nameNode.kind === "scalar" ? nameNode.style : "plain";
  let raw = {
    plain: nameNode.start,
    single: nameNode.start + 1,
    double: nameNode.start + 1,
    block: text.indexOf("\n", nameNode.start),
  }[style];
  const skipBlanks = (): void => {
    while (/\s/.test(text.charAt(raw))) raw++;
  };
  for (const character of name.slice(0, offset).replace(/\s/g, "").split("")) {
    skipBlanks();
    if (style === "double" && text[raw] === "\\") raw++;
    refuseUnless(text[raw] === character);
    raw += style === "single" && character === "'" ? 2 : 1;
  }
  if (/\S/.test(name.charAt(offset)) && (offset === 0 || /\s/.test(name.charAt(offset - 1)))) skipBlanks();
  return raw;
}
