// In a top file, an environment holds a mapping of targets, and a target holds a list. Salt refuses anything else.

import { hasUnknown } from "../../../../base/text/unknown.ts";
import { ancestorsOf, join } from "../../../../base/workspace/paths.ts";
import { textOf, type YamlEntry, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { hasTopFile } from "../../../tree/discover.ts";
import type { Subject } from "../file-rule.ts";
import type { RenderedProblem } from "./certain-problems.ts";
import { isBlank } from "./shapes.ts";

const SHAPES = {
  map: { what: "targets", advice: 'Put the targets under an environment, such as "base".' },
  list: { what: "a list", advice: 'Put each SLS on a line that starts with "- ".' },
};

export function wrongShapesIn(document: SlsDocument, subject: Subject): RenderedProblem[] {
  if (document.open || isLeftOver(subject)) return [];
  const environments = entriesOf(document.data).filter(({ key }) => textOf(key) !== "include");
  const targets = environments.flatMap(({ value }) => entriesOf(value));
  return [
    ...environments.flatMap((entry) => problemOf(document, entry, "map") ?? []),
    ...targets.flatMap((entry) => problemOf(document, entry, "list") ?? []),
  ];
}

/** Salt reads no top file in a folder of states that another top file applies. */
function isLeftOver({ workspace, place: { path } }: Subject): boolean {
  const [folder = "", above = ""] = ancestorsOf(path);
  return workspace.isFile(join(folder, "init.sls")) && hasTopFile(workspace, above);
}

function problemOf(
  document: SlsDocument,
  { key, value }: YamlEntry,
  kind: "map" | "list",
): RenderedProblem | undefined {
  const isEmpty = isBlank(value);
  if (value.kind === kind || hasUnknown(textOf(value) ?? "") || (isEmpty && hasTagAfter(document, key)))
    return undefined;
  const { what, advice } = SHAPES[kind];
  return {
    at: key,
    message: `"${textOf(key)}" must hold ${what}, so every highstate fails. ${isEmpty ? "Remove it, or fill it." : advice}`,
  };
}

/** A tag between a key and the next one may fill it, for other data. */
function hasTagAfter({ rendering: { text, map } }: SlsDocument, { end }: YamlNode): boolean {
  const gap = /^.*?(\n\s*[^\s#]|$)/s.exec(text.slice(end))?.[0] ?? "";
  return !map.exact({ start: end, end: end + gap.length });
}
