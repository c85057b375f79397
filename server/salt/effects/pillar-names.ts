import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { itemsOf, textOf } from "../../syntax/yaml/node.ts";
import type { SlsDocument, State } from "../compile/model.ts";
import { placeOf } from "../tree/layout.ts";
import { pillarFilesOf, pillarPrintedIn } from "../tree/pillar.ts";

const SALT_NAME = /^salt[-_](minion|master)(\.service)?$/;
const NAMES_SALT = /salt[-_](minion|master)/;

const pillarNamesSalt = query((workspace, root): boolean =>
  pillarFilesOf(workspace, root).some((file) => NAMES_SALT.test(workspace.file(file)?.text ?? "")),
);

const namesPrinted = query((workspace, _path, document: SlsDocument, start: number, end: number): readonly string[] => {
  const names = pillarPrintedIn(workspace, document, { start, end }).flatMap(itemsOf);
  return [...new Set(names.flatMap((name) => textOf(name) ?? []))].filter((name) => NAMES_SALT.test(name));
});

/** A state's names as the tree's pillar completes them, where they are Salt's own services or packages, or commands on those. */
export function saltNamedByPillar(workspace: Workspace, state: State): readonly string[] {
  const isCommand = state.module === "cmd" && !state.fun.endsWith("script");
  if (!isCommand && state.module !== "service" && state.module !== "pkg") return [];
  const list = state.arguments.get("pkgs");
  const [node, document] = list ? [list.value, list.declaration.document] : [state.nameNode, state.nameDocument];
  if (!hasUnknown(document.rendering.text.slice(node.start, node.end))) return [];
  const printed = itemsOf(node).filter((item) =>
    isCommand ? textOf(item)?.split(UNKNOWN).length === 2 : textOf(item) === UNKNOWN,
  );
  if (printed.length === 0 || !pillarNamesSalt(workspace, placeOf(workspace, document.path).root)) return [];
  const values = printed.flatMap(({ start, end }) => namesPrinted(workspace, document.path, document, start, end));
  return isCommand
    ? values.map((value) => state.name.replace(UNKNOWN, () => value))
    : values.filter((value) => SALT_NAME.test(value));
}
