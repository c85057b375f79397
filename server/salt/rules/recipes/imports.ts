import type { Expression, Template } from "../../../jinja/syntax/ast.ts";
import { walk } from "../../../jinja/syntax/walk.ts";
import { ancestorsOf, join, pathBelow } from "../../../workspace/paths.ts";
import { query, type Workspace } from "../../../workspace/workspace.ts";
import { reachable } from "../../compile/collections.ts";
import { templateOf } from "../../render/render.ts";
import { rootsOf } from "../../tree/layout.ts";

/** A file's template, and those that it imports or includes, at any depth. */
export function templatesUsedBy(workspace: Workspace, path: string): Template[] {
  const roots = rootsOf(workspace, path);
  const isInTree = (file: string): boolean => roots.some((root) => pathBelow(root, file) !== undefined);
  const filesNamedBy = (importer: string): string[] =>
    namesIn(workspace, importer).flatMap((name) => {
      const folders = /^[./]/.test(name) ? ancestorsOf(importer) : roots;
      const candidates = folders.map((folder) => join(folder, name.replace(/^\//, "")));
      return candidates.find((file) => isInTree(file) && workspace.isFile(file)) ?? [];
    });
  return [...reachable([path], filesNamedBy)].map((file) => templateOf(workspace, file));
}

const namesIn = query((workspace, path): readonly string[] => {
  const names: string[] = [];
  walk(templateOf(workspace, path).body, (node) => {
    if (node.kind === "import" || node.kind === "from" || node.kind === "include") names.push(...endOf(node.template));
  });
  return names;
});

/** A name's last literal part. Of `tplroot ~ "/map.jinja"`, that is looked for in the importer's folder and above. */
function endOf(name: Expression): string[] {
  const parts: string[] = [];
  walk([name], (node) => {
    if (node.kind === "literal" && typeof node.value === "string") parts.push(node.value);
  });
  return parts.slice(-1);
}
