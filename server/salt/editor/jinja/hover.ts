import { append } from "../../../base/collections.ts";
import { contains } from "../../../base/text/span.ts";
import { showUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { someOf } from "../../../base/text/words.ts";
import { basename, parentOf } from "../../../base/workspace/paths.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { entryOf } from "../../../syntax/jinja/library/builtin.ts";
import type { Node } from "../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import { repr } from "../../../syntax/jinja/values/print.ts";
import { Unknown } from "../../../syntax/jinja/values/unknown.ts";
import { Instance, Undefined, type Value } from "../../../syntax/jinja/values/value.ts";
import { HOSTS, type Host } from "../../render/rendering.ts";
import { seriesOf } from "../../tree/runs.ts";
import { describeFilter } from "../reference/filters.ts";
import { describeFunction } from "../reference/functions.ts";
import { code, type Hover, paragraphs } from "../reference/markdown.ts";
import summaries from "../reference/summaries.json" with { type: "json" };
import type { Source } from "../source/document.ts";
import { writtenAt } from "../source/expansions.ts";
import { placesOfPillarKey } from "../source/pillar.ts";
import { bindingsOf, meaningOf } from "./bindings.ts";
import { originsOf } from "./imports.ts";
import { dataKeys, type Lookup, lookupOf, saltFunctionOf } from "./lookups.ts";
import { type Readings, readExpression, readOutside, readProbe } from "./values.ts";

const UNKNOWN_TEXT = "a value that only the minion knows";

/** What the expression under the cursor evaluates to on each kind of host. */
export function jinjaHover(workspace: Workspace, source: Source, offset: number): Hover | undefined {
  const { path, template } = source;
  const nodes = nodesAt(template.body, offset);
  const called = nodes.map(saltFunctionOf).find((name) => name && contains(name, offset));
  const node = subjectAmong(nodes);
  if (!node) return undefined;
  const bound = bindingsOf(workspace, path).find(({ start }) => start === node.start && node.kind === "name");
  // A name that is being bound is not evaluated, so it is read just after its tag.
  const here = bound
    ? readProbe(workspace, path, { offset: node.start, expression: bound.name, after: true }, shown)
    : readExpression(workspace, path, node, shown);
  const lookup = lookupOf(node);
  const isPlain = lookup && (node.kind === "name" || node.kind === "attribute" || node.kind === "item");
  const probe = { offset: node.start, expression: writtenAt(source, node) };
  const readings = here.size === 0 && isPlain ? readOutside(workspace, path, probe, shown) : here;
  const markdown = paragraphs(
    node.kind === "filter" ? describeFilter(node.name) : undefined,
    node.kind === "name" ? describeName(workspace, source, node.name, node.start) : undefined,
    byHost(readings, lookup?.root === "pillar"),
    lookup?.root === "pillar" ? pillarPlaces(workspace, path, lookup) : undefined,
    called && describeFunction("modules", called.name, seriesOf(workspace, path)),
  );
  return markdown ? { at: node, markdown } : undefined;
}

/** The innermost expression that has something to tell: for a key or a function, the lookup or call around it. */
function subjectAmong(nodes: readonly Node[]): Node | undefined {
  for (const [index, node] of [...nodes.entries()].reverse()) {
    const parent = nodes[index - 1];
    if (node.kind === "output") return node.value;
    if (node.kind === "branch") return node.test;
    if (node.kind === "imported") return node.alias;
    if ("open" in node || node.kind === "set" || node.kind === "from") return undefined;
    const isCallee = parent?.kind === "call" && parent.callee === node && node.kind !== "name";
    const isModule = parent?.kind === "attribute" && node.kind === "attribute" && saltFunctionOf(parent);
    if (!isCallee && !isModule && !["literal", "keyword", "pair"].includes(node.kind)) return node;
  }
  return undefined;
}

function shown(value: Value): string[] {
  if (value instanceof Instance) return [];
  if (value instanceof Undefined) return ["undefined"];
  if (value instanceof Unknown || value === UNKNOWN) return [UNKNOWN_TEXT];
  return [code(showUnknown(typeof value === "string" && /^\S(.*\S)?$/.test(value) ? value : repr(value)))];
}

/** What is read from the pillar is never certain: a default is only what a minion without the key gets. */
function byHost(readings: Readings, isPillar: boolean): string {
  const hostsWith = new Map<string, Host[]>();
  for (const [host, texts] of readings) {
    const known = [...texts].filter((text) => text !== UNKNOWN_TEXT);
    const parts = [someOf(known, 8), isPillar || texts.has(UNKNOWN_TEXT) ? UNKNOWN_TEXT : ""];
    append(hostsWith, parts.filter(Boolean).join(", or "), host);
  }
  const lines = [...hostsWith].map(
    ([values, hosts]) => `**${hosts.length === HOSTS.length ? "Every host" : hosts.join(", ")}**: ${values}`,
  );
  return paragraphs(...lines);
}

function describeName(workspace: Workspace, source: Source, name: string, offset: number): string | undefined {
  const bindings = meaningOf(bindingsOf(workspace, source.path), name, offset);
  const [origin] = originsOf(workspace, source.path, bindings);
  if (!origin) return entryOf<string>(summaries.variables, name);
  if (origin.by.kind !== "macro") return undefined;
  const tag = workspace.file(origin.path)?.text.slice(origin.start, origin.by.open.end) ?? "";
  return code(
    `macro ${tag
      .replace(/\s*[-+]?%\}$/, "")
      .replace(/(?<=\()\s+|\s+(?=\))/g, "")
      .replace(/\s+/g, " ")}`,
  );
}

function pillarPlaces(workspace: Workspace, path: string, lookup: Lookup): string | undefined {
  const key = dataKeys(lookup).map(({ name }) => name);
  const files = placesOfPillarKey(workspace, path, key.join(":")).map(({ path: file }) =>
    code(`${basename(parentOf(file) ?? "")}/${basename(file)}`),
  );
  return files.length > 0 ? `Set in ${someOf([...new Set(files)])}.` : undefined;
}
