import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { itemsOf, textOf } from "../../syntax/yaml/node.ts";
import type { SlsDocument, State } from "../compile/model.ts";
import { placeOf } from "../tree/layout.ts";
import { pillarFilesOf, pillarPrintedIn } from "../tree/pillar.ts";

const SALT_NAME = /^salt[-_](minion|master)(\.service)?$/;

const pillarNamesSalt = query((workspace, root): boolean =>
  pillarFilesOf(workspace, root).some((file) => /salt[-_](minion|master)/.test(workspace.file(file)?.text ?? "")),
);

const namesPrinted = query((workspace, _path, document: SlsDocument, start: number, end: number): readonly string[] => {
  const names = pillarPrintedIn(workspace, document, { start, end }).flatMap(itemsOf);
  return [...new Set(names.flatMap((name) => textOf(name) ?? []))].filter((name) => SALT_NAME.test(name));
});

/** Salt's own services or packages, where a state takes its names whole from the tree's pillar and that has them. */
export function saltNamedByPillar(workspace: Workspace, state: State): readonly string[] {
  if (state.module !== "service" && state.module !== "pkg") return [];
  const list = state.arguments.get("pkgs");
  const [node, document] = list ? [list.value, list.declaration.document] : [state.nameNode, state.nameDocument];
  if (!hasUnknown(document.rendering.text.slice(node.start, node.end))) return [];
  const printed = itemsOf(node).filter((item) => textOf(item) === UNKNOWN);
  if (printed.length === 0 || !pillarNamesSalt(workspace, placeOf(workspace, document.path).root)) return [];
  return printed.flatMap(({ start, end }) => namesPrinted(workspace, document.path, document, start, end));
}
