import { getOrAdd } from "../../../base/collections.ts";
import { contains, type Range } from "../../../base/text/span.ts";
import { overlaid } from "../../../base/workspace/overlay.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import type { Value } from "../../../syntax/jinja/values/value.ts";
import { renderText } from "../../render/render.ts";
import type { Host } from "../../render/rendering.ts";
import { templateOf } from "../../render/template.ts";
import { dataFor, deliveriesOf } from "../../tree/delivered.ts";
import { placeOf, rootsOf } from "../../tree/layout.ts";
import { bindingsOf } from "./bindings.ts";

/** Turns a value into what is wanted of it, at once, since a template may change it afterwards. */
export type Reading = (value: Value) => readonly string[];

/** For each host that gets there, the distinct readings of an expression, the likeliest first. */
export type Readings = ReadonlyMap<Host, ReadonlySet<string>>;

/** Renders a file, and listens to the expression that is written at `range`. */
export function readExpression(workspace: Workspace, path: string, range: Range, reading: Reading): Readings {
  return listen(workspace, workspace, path, range, reading);
}

/** Reads an expression that the file doesn't hold, as if it stood just before the tag at `offset`, or just after. */
export function readProbe(
  workspace: Workspace,
  path: string,
  { offset, expression, after = false }: { offset: number; expression: string; after?: boolean },
  reading: Reading,
): Readings {
  const { text, tags, body } = templateOf(workspace, path);
  const tag = tags.findLast(({ start }) => start <= offset) ?? { start: offset, end: offset };
  // What stands before an `elif` belongs to the branch above it.
  const opened = nodesAt(body, offset).findLast(
    (node) => node.kind === "if" && node.branches.some(({ open }) => open.start === tag.start),
  );
  const at = after ? tag.end : (opened ?? tag).start;
  return readInserted(workspace, path, [text.slice(0, at), expression, text.slice(at)], reading);
}

/** For a branch that no host takes, or a macro that the file never calls: reads a lookup just before that block. */
export function readOutside(
  workspace: Workspace,
  path: string,
  { offset, expression }: { offset: number; expression: string },
  reading: Reading,
): Readings {
  const [block] = nodesAt(templateOf(workspace, path).body, offset);
  const root = /^\w*/.exec(expression)?.[0];
  const isItsOwn = bindingsOf(workspace, path).some(
    (each) => block && each.name === root && contains(block, each.start),
  );
  if (!block || !("open" in block) || isItsOwn) return new Map();
  return readProbe(workspace, path, { offset: block.start, expression }, reading);
}

/** Reads an expression between two texts that together take the place of a file's own. */
export function readInserted(
  workspace: Workspace,
  path: string,
  [before, expression, after]: readonly [string, string, string],
  reading: Reading,
): Readings {
  const head = `${before}{% do `;
  const scratch = overlaid(workspace, [[path, `${head}${expression} %}${after}`]]);
  return listen(workspace, scratch, path, { start: head.length, end: head.length + expression.length }, reading);
}

export function onAnyHost(readings: Readings): string[] {
  return [...new Set([...readings.values()].flatMap((texts) => [...texts]))];
}

function listen(real: Workspace, rendered: Workspace, path: string, range: Range, reading: Reading): Readings {
  const readings = new Map<Host, Set<string>>();
  const [delivery] = deliveriesOf(real, path);
  renderText(rendered, {
    path,
    roots: rootsOf(real, path),
    sls: placeOf(real, delivery?.declaration.document.path ?? path).sls,
    context: delivery && dataFor(delivery),
    observe: (host) => (node, value, nodePath) => {
      if (node.start !== range.start || node.end !== range.end || nodePath !== path) return;
      for (const text of reading(value)) getOrAdd(readings, host, () => new Set<string>()).add(text);
    },
  });
  return readings;
}
