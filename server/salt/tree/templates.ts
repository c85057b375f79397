import escapeRegExp from "escape-string-regexp";
import { reachable, sameItems } from "../../base/collections.ts";
import { ancestorsOf, join, pathBelow } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Expression } from "../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../render/render.ts";
import { placeOf, rootsOfTree, type Tree } from "./layout.ts";

/** A file, and the templates that it imports or includes, at any depth. */
export function templatesUsedBy(workspace: Workspace, path: string): string[] {
  const { tree } = placeOf(workspace, path);
  return [...reachable([path], (importer) => filesNamedBy(workspace, importer, tree))];
}

/** A template's tags, without the text between them. */
export const codeIn = query((workspace, path): string => {
  const { text, tags } = templateOf(workspace, path);
  return tags.map(({ start, end }) => text.slice(start, end)).join("\n");
});

/** Whether Jinja code tests for a name, or gives it a default, and so expects it to be missing. */
export function isAskedAbout(name: string, code: string): boolean {
  return new RegExp(
    `\\b${escapeRegExp(name)}[\\s"'\\])]*(is\\s|(?<=["']\\s*)(not\\s+)?in\\s|\\|\\s*d(efault)?\\b)`,
  ).test(code);
}

const filesNamedBy = query(
  (workspace, importer, tree: Tree): readonly string[] =>
    templateOf(workspace, importer).imports.flatMap((name) => fileNamedBy(workspace, importer, tree, name) ?? []),
  sameItems,
);

/** The file that an import leads to, as far as its text tells. */
export function fileNamedBy(workspace: Workspace, importer: string, tree: Tree, named: Expression): string | undefined {
  const name = endOf(named);
  if (name === undefined) return undefined;
  const roots = rootsOfTree(tree);
  const isInTree = (file: string): boolean => roots.some((root) => pathBelow(root, file) !== undefined);
  const folders = /^[./]/.test(name) ? ancestorsOf(importer) : roots;
  const candidates = folders.map((folder) => join(folder, name.replace(/^\//, "")));
  return candidates.find((file) => isInTree(file) && workspace.isFile(file));
}

/** A name's last literal part. Of `tplroot ~ "/map.jinja"`, that is looked for in the importer's folder and above. */
function endOf(name: Expression): string | undefined {
  const parts: string[] = [];
  walk([name], (node) => {
    if (node.kind === "literal" && typeof node.value === "string") parts.push(node.value);
  });
  return parts.at(-1);
}
