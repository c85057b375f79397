import { contains } from "../../../base/text/span.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Plan } from "../../../model/fix.ts";
import { textOf, type YamlEntry } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { attempt } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";

/** Moves a key that stands beside an id's functions into the arguments of one: the one above it, or else the first. */
export function moveIntoArguments(workspace: Workspace, document: SlsDocument, { key, value }: YamlEntry): Plan {
  const name = textOf(key) ?? "";
  return attempt(workspace, `Make "${name}" an argument of the function`, (patch) => {
    const functions = [...document.declarations, ...document.extensions]
      .filter(({ idEntry, funNode }) => funNode && contains(idEntry.value, key.start))
      .filter(({ moduleEntry }) => moduleEntry?.key !== key)
      .sort((a, b) => (a.funNode?.start ?? 0) - (b.funNode?.start ?? 0));
    const owner = orRefuse(
      functions.findLast(({ funNode }) => funNode && funNode.start < key.start) ?? functions[0],
      "The id has no function to take it.",
    );
    refuseUnless(
      !owner.arguments.some((argument) => argument.name === name),
      `The function has a "${name}" already. Join the two.`,
    );
    const source = patch.source(document);
    const block = source.block(key, value);
    const depthOf = (offset: number): number => source.enclosing(source.offsetOf(offset, "start")).length;
    refuseUnless(
      depthOf(key.start) === depthOf(orRefuse(owner.funNode).start),
      "It lies in another branch of Jinja than the function does.",
    );
    const [first, ...rest] = source.lines(block, 0);
    // A list that is indented under its key has room for the dash already.
    const room = /^ {2,}- /.test(rest.find((line) => /^ *[^\s{#]/.test(line)) ?? "") ? "" : "  ";
    patch.write(source.path, { start: block.start - 1, end: block.end }, "");
    patch.addArguments(owner, [`- ${first}`, ...rest.map((line) => (/^(\{%|$)/.test(line) ? line : room + line))]);
    patch.allow(owner, "change wholly");
    if (functions.length > 1) patch.markAsGuess();
  });
}
