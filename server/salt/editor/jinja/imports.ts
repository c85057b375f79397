import { reachable } from "../../../base/collections.ts";
import type { Span } from "../../../base/text/span.ts";
import { join, parentOf } from "../../../base/workspace/paths.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Expression, Node } from "../../../syntax/jinja/syntax/ast.ts";
import type { Binding } from "../../../syntax/jinja/syntax/bindings.ts";
import { walk } from "../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../render/template.ts";
import { resolveSaltUrl } from "../../tree/layout.ts";
import { bindingsOf, namesUsedIn } from "./bindings.ts";
import { onAnyHost, readInserted } from "./values.ts";

/** The expression by which a statement names another template. */
export function templateNamedBy(node: Node): Expression | undefined {
  return "template" in node ? node.template : undefined;
}

/** The files that such an expression leads to. */
export function importedFiles(workspace: Workspace, path: string, name: Expression): string[] {
  const names = name.kind === "literal" ? [String(name.value)] : computedNames(workspace, `${name.start}\0${path}`);
  return names.flatMap((each) => {
    if (!/^\.\.?\//.test(each)) return resolveSaltUrl(workspace, path, `salt://${each}`) ?? [];
    const beside = join(parentOf(path) ?? path, each);
    return workspace.isFile(beside) ? beside : [];
  });
}

/** Runs only the assignments that a name such as `tplroot ~ "/map.jinja"` rests on, since the imports are the slow part. */
const computedNames = query((workspace, key): readonly string[] => {
  const [start, path = ""] = key.split("\0");
  const { text, body } = templateOf(workspace, path);
  let wanted: Expression | undefined;
  walk(body, (node) => {
    if (templateNamedBy(node)?.start === Number(start)) wanted = templateNamedBy(node);
  });
  if (!wanted) return [];
  const assignments = bindingsOf(workspace, path).filter(({ by }) => by.kind === "set" && by.end <= Number(start));
  const needed = reachable<Node>([wanted], (node) => {
    const names = namesUsedIn(node);
    return assignments.filter(({ name }) => names.has(name)).map(({ by }) => by);
  });
  const [expression = "", ...rest] = [wanted, ...[...needed].slice(1).sort((a, b) => a.start - b.start)].map((node) =>
    text.slice(node.start, node.end),
  );
  const prelude = rest.filter((tag) => tag.startsWith("{%")).join("");
  return onAnyHost(readInserted(workspace, path, [prelude, expression, ""], (v) => (typeof v === "string" ? [v] : [])));
});

/** What a file offers to those that import it. */
export function exportsOf(workspace: Workspace, path: string): Binding[] {
  return bindingsOf(workspace, path).filter(({ scope }) => !scope);
}

export type Origin = Binding & Span;

/** The bindings behind some, through any number of `from … import`. An import that leads nowhere is its own origin. */
export function originsOf(workspace: Workspace, path: string, bindings: readonly Binding[], depth = 0): Origin[] {
  return bindings.flatMap((binding) => {
    const { by } = binding;
    const name = by.kind === "from" ? by.names.find(({ alias }) => alias.start === binding.start)?.name : undefined;
    const found = by.kind === "from" && name ? exportsNamed(workspace, path, by.template, name, depth + 1) : [];
    return found.length > 0 ? found : { ...binding, path };
  });
}

const MAX_IMPORT_DEPTH = 4;

/** The origins of one name in the templates that an import leads to. */
export function exportsNamed(workspace: Workspace, path: string, from: Expression, name: string, depth = 0): Origin[] {
  if (depth > MAX_IMPORT_DEPTH) return [];
  return importedFiles(workspace, path, from).flatMap((file) => {
    const exported = exportsOf(workspace, file).filter((binding) => binding.name === name);
    return originsOf(workspace, file, exported, depth);
  });
}
