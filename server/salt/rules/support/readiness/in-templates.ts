// The execution functions that Jinja calls.

import { getOrAdd } from "../../../../base/collections.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Expression } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { renderFile, renderText, templateOf } from "../../../render/render.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { placeOf, rootsOfTree } from "../../../tree/layout.ts";
import { capturesOf } from "../../../tree/references.ts";
import { functionCalledBy } from "../names/lookups.ts";
import type { Concerns, Use } from "./use.ts";

export const ASKS_VERSION = /salt_?version|test\.version/i;
const LOOKS_LIKE_CALL = /salt(?:\s*\[\s*["']|\.)(\w+(?:\.\w+)?)/g;
/** `'docker.ps' in salt`, or `salt['docker.ps'] is defined`. */
const ASKS_FOR_FUNCTION =
  /(\w+)(?:\.\w+)?(?=["']\s+(?:not\s+)?in\s+salt\b|(?:["']\s*\])?\s+is\s+(?:not\s+)?(?:un)?defined)/g;

const namesCalledIn = query((workspace, path): readonly string[] => [
  ...new Set(capturesOf(LOOKS_LIKE_CALL, workspace.file(path)?.text)),
]);

/** The calls that are written in a file, but for those of a module that it first asks Salt about. */
function callsIn(workspace: Workspace, path: string, concerns: Concerns): Use[] {
  if (!workspace.options.exhaustive && !namesCalledIn(workspace, path).some((name) => concerns("modules", name)))
    return [];
  const { text, body } = templateOf(workspace, path);
  const uses: Use[] = [];
  walk(body, (node) => {
    if (node.kind !== "call") return;
    const name = functionCalledBy(node);
    if (!name || !concerns("modules", name)) return;
    const keywords = node.keywords.map(({ name, start }) => ({ name, at: { path, start, end: start + name.length } }));
    uses.push({
      kind: "modules",
      name,
      by: "template",
      at: { path, start: node.callee.start, end: node.callee.end },
      keywords,
    });
  });
  const asked = uses.length > 0 ? capturesOf(ASKS_FOR_FUNCTION, text) : [];
  return uses.filter(({ name }) => !asked.some((module) => name.startsWith(`${module}.`)));
}

/**
 * The calls in `files` that rendering `entry` on this version can reach. Where that can't be seen, because the rendering
 * fails or is given variables that aren't known here, a call counts unless its file asks for Salt's version.
 */
export function usesInTemplates(
  workspace: Workspace,
  entry: string,
  files: readonly string[],
  saltVersion: string,
  concerns: Concerns,
): Use[] {
  const written = files.flatMap((path) => callsIn(workspace, path, concerns));
  if (written.length === 0) return [];
  const reached = new Map<string, Set<number>>();
  const { tree, sls } = placeOf(workspace, entry);
  const observe = () => (node: Expression, _: unknown, path: string) => {
    if (node.kind === "call") getOrAdd(reached, path, () => new Set<number>()).add(node.callee.start);
  };
  const request = { path: entry, roots: rootsOfTree(tree), sls, saltVersion, observe };
  const renderings = entry.endsWith(".sls")
    ? renderFile(workspace, { ...request, isReactor: documentsOf(workspace, entry)[0]?.role === "reactor" })
    : renderText(workspace, request);
  const isUnseen = renderings === "foreign" || renderings.some(({ errors }) => errors.length > 0);
  return written.filter(
    ({ at }) =>
      reached.get(at.path)?.has(at.start) || (isUnseen && !ASKS_VERSION.test(workspace.file(at.path)?.text ?? "")),
  );
}
