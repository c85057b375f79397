import { UNKNOWN } from "../../base/text/unknown.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { definitionsAt, manifestAt, type Unit } from "../project/outline.ts";
import type { Run } from "../run/run.ts";
import { type Block, type Expression, type Lambda, type Node, type ResourceBody, walk } from "../syntax/ast.ts";

// A fix is worked out from one catalog, but edits text that other callers, branches and hosts evaluate too.

/** Far more than code needs, and it ends a variable that is defined by itself. */
const MAX_HOPS = 8;
const AGENT_PACKAGE = /^package ["']?(puppet\d*|(puppet|openvox)-agent)["']?$/;

interface Declaration {
  readonly type: string;
  readonly body: ResourceBody;
  /** Its type and title, as written. */
  readonly label: string;
}

/** Whether a place lies in a defined type, a function or a lambda, whose callers may give it any values. */
export function isRepeated(manifest: Block, offset: number): boolean {
  return lambdasAround(manifest, offset).some(({ keyword }) => keyword !== "class" && keyword !== "node");
}

/** The part of an exec's command that is the same for every caller and branch. The rest is `UNKNOWN`. */
export function settledCommand(run: Run, exec: Resource): string {
  const written = exec.settings.has("command") ? exec.ownAttribute("command")?.value : exec.body?.title;
  return written ? settledText(manifestAt(run.project.workspace, exec.at.path).body, written, 0) : UNKNOWN;
}

/** Whether an end of a relationship names the same resources in every branch. */
export function isSettledReference(manifest: Block, node: Expression, hops = 0): boolean {
  if (node.kind === "array") return node.items.every((item) => isSettledReference(manifest, item, hops));
  if (node.kind === "access") return node.target.kind === "type";
  if (node.kind !== "variable") return node.kind === "resource" || node.kind === "collector";
  const value = hops < MAX_HOPS ? onlyValueOf(manifest, node) : undefined;
  return value !== undefined && isSettledReference(manifest, value, hops + 1);
}

/** The types of resource that a class and those in it declare only in branches that this run did not take. */
export function typesLeftOut({ catalog, project }: Run, outer: Resource): string[] {
  const declared = new Set(catalog.resources.map(({ body }) => body));
  const classes = new Set(outer.type === "class" ? [outer] : []);
  for (const held of classes)
    for (const it of catalog.resources) if (it.type === "class" && it.containers.includes(held)) classes.add(it);
  return [...classes].flatMap(({ title }) => {
    const unit = project.find("class", title);
    const all = unit ? declarationsIn(project.workspace, unit) : [];
    // Two branches often declare one resource, each in its own way.
    const taken = new Set(all.filter(({ body }) => declared.has(body)).map(({ label }) => label));
    const isOther = ({ type, label }: Declaration): boolean =>
      type !== "class" && !taken.has(label) && !AGENT_PACKAGE.test(label);
    return all.filter(isOther).map(({ type }) => type);
  });
}

function declarationsIn(workspace: Workspace, { path, index }: Unit): Declaration[] {
  const text = workspace.file(path)?.text ?? "";
  const found: Declaration[] = [];
  walk(definitionsAt(workspace, path)[index]?.body ?? [], (node) => {
    if (node.kind !== "resource" || node.form === "exported") return;
    const type = text.slice(node.type.start, node.type.end);
    for (const body of node.bodies.filter(({ title }) => title.kind !== "default"))
      found.push({ type, body, label: `${type} ${text.slice(body.title.start, body.title.end)}` });
  });
  return found;
}

function settledText(manifest: Block, node: Expression, hops: number): string {
  if (node.kind === "array") return node.items.map((item) => settledText(manifest, item, hops)).join(" ");
  if (node.kind === "name") return node.name;
  if (node.kind === "string")
    return node.parts.map((part) => (part.kind === "chunk" ? part.text : settledText(manifest, part, hops))).join("");
  const value = node.kind === "variable" && hops < MAX_HOPS ? onlyValueOf(manifest, node) : undefined;
  return value ? settledText(manifest, value, hops + 1) : UNKNOWN;
}

/** What a variable holds, if it is no parameter and its file sets it just once. */
function onlyValueOf(manifest: Block, { name, start }: Node<"variable">): Expression | undefined {
  if (lambdasAround(manifest, start).some(({ parameters }) => parameters.some((it) => it.name === name)))
    return undefined;
  const values: Expression[] = [];
  walk(manifest, (node) => {
    if (node.kind === "assignment" && node.left.kind === "variable" && node.left.name === name) values.push(node.right);
  });
  return values.length === 1 ? values[0] : undefined;
}

function lambdasAround(manifest: Block, offset: number): (Lambda & { keyword?: string })[] {
  const around: Lambda[] = [];
  walk(manifest, (node) => {
    const lambda = node.kind === "definition" ? node : node.kind === "call" ? node.lambda : undefined;
    if (lambda?.body.some(({ start, end }) => start <= offset && offset < end)) around.push(lambda);
  });
  return around;
}
