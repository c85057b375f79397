import { append, reachable } from "../../../base/collections.ts";
import type { Range, Span } from "../../../base/text/span.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Node, Template } from "../../../syntax/jinja/syntax/ast.ts";
import type { Binding } from "../../../syntax/jinja/syntax/bindings.ts";
import { childrenOf, walk } from "../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../render/template.ts";
import { masked } from "../source/mask.ts";
import { lineageOf, partsBelow, sketch } from "../source/sketch.ts";
import { bindingsOf, meaningOf, namesUsedIn } from "./bindings.ts";
import { importedFiles, originsOf } from "./imports.ts";
import { keyOf, type Lookup } from "./lookups.ts";

/** A key in a Jinja literal or in YAML. */
interface WrittenKey extends Span {
  /** The keys that lead to it there, itself last. */
  readonly lineage: readonly string[];
}

/**
 * Where the last key of a lookup is written, in the data that its variable is made of. Values don't remember where they
 * came from, so this goes by the text. A table has keys of its own above the map's, such as `Debian`, so in each piece of
 * data the shallowest keys that fit count.
 */
export function placesOfMapKey(workspace: Workspace, path: string, offset: number, { root, keys }: Lookup): Span[] {
  const fits = ({ lineage }: WrittenKey): boolean =>
    keys.every(({ name }, index) => lineage.at(index - keys.length) === name);
  const variables = meaningOf(bindingsOf(workspace, path), root, offset);
  const origins = originsOf(workspace, path, variables).map((origin) => `${origin.start}\0${origin.path}`);
  const pieces = new Map(origins.flatMap((origin) => [...dataBehind(workspace, origin)]));
  return [...pieces.values()].flatMap((written) => {
    const found = written.filter(fits);
    const least = found.reduce((depth, { lineage }) => Math.min(depth, lineage.length), Infinity);
    return found.filter(({ lineage }) => lineage.length === least);
  });
}

/** The keys that each statement behind a binding writes. Every file of a formula asks this of the same map. */
const dataBehind = query((workspace, key): ReadonlyMap<Node, readonly WrittenKey[]> => {
  const [start, path = ""] = key.split("\0");
  const bindings = bindingsOf(workspace, path).filter((binding) => binding.start === Number(start));
  const statements = [...statementsBehind(workspace, path, bindings)];
  return new Map(statements.map(([statement, file]) => [statement, keysWrittenBy(workspace, file, statement)]));
});

/** The statements that set or update some variables, and the variables that those use, each with its file. */
function statementsBehind(workspace: Workspace, path: string, variables: readonly Binding[]): Map<Node, string> {
  const files = new Map<Node, string>();
  const sourcesOf = (file: string, bindings: readonly Binding[]): Node[] =>
    originsOf(workspace, file, bindings).flatMap((origin) => {
      // A loop's body makes none of its items.
      if (!["set", "set-block", "import"].includes(origin.by.kind)) return [];
      const statements = [origin.by, ...(updatesIn(workspace, origin.path).get(origin.name) ?? [])];
      for (const statement of statements) files.set(statement, origin.path);
      return statements;
    });
  reachable(sourcesOf(path, variables), (statement) => {
    const file = files.get(statement) ?? path;
    const meanings = [...namesUsedIn(statement)].map((used) =>
      meaningOf(bindingsOf(workspace, file), used, statement.start),
    );
    return sourcesOf(file, meanings.flat());
  });
  return files;
}

/** For each variable of a template, its `do map.update(…)` and `do salt['defaults.merge'](map, …)`. */
const updatesIn = query((workspace, path): ReadonlyMap<string, readonly Node[]> => {
  const updates = new Map<string, Node[]>();
  walk(templateOf(workspace, path).body, (node) => {
    if (node.kind !== "do" || node.value.kind !== "call") return;
    const { callee, args } = node.value;
    const changed = [callee, ...(namesUsedIn(callee).has("salt") ? args.slice(0, 1) : [])];
    for (const name of new Set(changed.flatMap((it) => [...namesUsedIn(it)]))) append(updates, name, node);
  });
  return updates;
});

function keysWrittenBy(workspace: Workspace, path: string, statement: Node): WrittenKey[] {
  if (statement.kind === "import") {
    const files = statement.filter ? importedFiles(workspace, path, statement.template) : [];
    return files.flatMap((file) => keysOfYaml(templateOf(workspace, file)));
  }
  if (statement.kind !== "set-block") return keysOfLiterals(path, statement, []);
  const inside = { start: statement.open.end, end: statement.close?.start ?? statement.end };
  return keysOfYaml({ ...templateOf(workspace, path), body: statement.body }, inside);
}

function keysOfYaml(template: Template, { start, end }: Range = { start: 0, end: template.text.length }): WrittenKey[] {
  const parts = partsBelow(sketch(masked(template).slice(start, end))).filter(({ kind }) => kind === "key");
  return parts.map((part) => ({
    path: template.path,
    start: start + part.start,
    end: start + part.end,
    lineage: lineageOf(part).map(({ text }) => text),
  }));
}

function keysOfLiterals(path: string, node: Node, above: readonly string[]): WrittenKey[] {
  const key = node.kind === "pair" ? keyOf(node.key) : undefined;
  const lineage = key ? [...above, key.name] : above;
  const below = childrenOf(node).flatMap((child) => keysOfLiterals(path, child, lineage));
  return key ? [{ path, start: key.start, end: key.end, lineage }, ...below] : below;
}
