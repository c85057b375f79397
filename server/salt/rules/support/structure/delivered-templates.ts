// What is sure to fail in the files that states deliver with `template: jinja`. Slips in their names are in ../names.

import { showUnknown } from "../../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Problem } from "../../../../model/finding.ts";
import { jinjaGlobal } from "../../../../syntax/jinja/library/globals.ts";
import type { Name, Node } from "../../../../syntax/jinja/syntax/ast.ts";
import type { YamlNode } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import type { Declaration } from "../../../compile/model.ts";
import { renderText } from "../../../render/render.ts";
import { templateOf } from "../../../render/template.ts";
import { contextsOf, type Delivery, dataFor, deliveriesBy, GIVEN, variablesOf } from "../../../tree/delivered.ts";
import { rootsOfTree } from "../../../tree/layout.ts";
import { codeIn, isAskedAbout } from "../../../tree/templates.ts";
import type { Subject } from "../file-rule.ts";
import { mayGainArguments } from "./additions.ts";
import { holdsStates } from "./certain-problems.ts";
import { nearMissOf } from "./near-files.ts";

const FAILS = "so the state that delivers it fails";

export function deliveredTemplateProblems(subject: Subject): Problem[] {
  const { workspace, place } = subject;
  return deliveriesBy(workspace, place.path).flatMap((delivery) => {
    const { path, declaration, source } = delivery;
    if (!holdsStates(declaration.document)) return [];
    const problem =
      syntaxProblem(workspace, path) ??
      missingImport(path, subject) ??
      undefinedName(delivery, subject) ??
      failureOnContext(delivery, subject);
    if (!problem) return [];
    const at = declaration.document.rendering.map.locate(source);
    return { ...problem, related: [{ at, message: "This state delivers it." }] };
  });
}

function syntaxProblem(workspace: Workspace, path: string): Problem | undefined {
  const [error] = templateOf(workspace, path).errors;
  if (!error || error.isLimit) return undefined;
  return { at: { path, start: error.start, end: error.end }, message: error.message };
}

function missingImport(path: string, { workspace, place }: Subject): Problem | undefined {
  for (const node of templateOf(workspace, path).imports) {
    const name = node.kind === "literal" && typeof node.value === "string" ? node.value : ".";
    const near = name.startsWith(".") ? undefined : nearMissOf(workspace, place.tree, name);
    if (!near?.isSlip) continue;
    return {
      at: { path, start: node.start, end: node.end },
      severity: "warning",
      message: `The template "${name}" is not in the roots, ${FAILS}. Did you mean "${near.name}"?`,
    };
  }
  return undefined;
}

function undefinedName(delivery: Delivery, subject: Subject): Problem | undefined {
  const { path, declaration } = delivery;
  const needed = namesNeededBy(subject.workspace, path);
  const variables = needed.length > 0 ? variablesOf(delivery) : undefined;
  const name = needed.find((each) => !variables?.has(each.name));
  if (!name || !isTypedOut(declaration, subject) || mayGainArguments(declaration, subject)) return undefined;
  return {
    at: { path, start: name.start, end: name.end },
    message: `The state "${showUnknown(declaration.id)}" gives this template no "${name.name}" in its "context" or "defaults", so it fails.`,
  };
}

/** Renders a template whose state spells out a mapping or a list for it. Data that Jinja prints may have more on a host. */
function failureOnContext(delivery: Delivery, subject: Subject): Problem | undefined {
  const { path, declaration } = delivery;
  const values = contextsOf(declaration).flatMap((context) => entriesOf(context).map(({ value }) => value));
  const isTyped = (value: YamlNode): boolean => declaration.document.rendering.map.exact(value) !== undefined;
  if (values.every(({ kind }) => kind === "scalar") || !values.every(isTyped)) return undefined;
  if (!isTypedOut(declaration, subject) || mayGainArguments(declaration, subject)) return undefined;
  const request = { path, roots: rootsOfTree(subject.place.tree), context: dataFor(delivery) };
  const [first, ...others] = renderText(subject.workspace, request).map(({ errors }) => errors[0]);
  if (first?.kind !== "runtime" || first.via || !/has no (attribute|element)/.test(first.message)) return undefined;
  if (others.some((other) => other?.at.start !== first.at.start)) return undefined;
  return { at: first.at, message: `With this state's context Jinja fails here, ${FAILS}: ${first.message}.` };
}

/** Whether no Jinja in a state can add an argument, or a key of its `context` or `defaults`. */
function isTypedOut(declaration: Declaration, { workspace }: Subject): boolean {
  const { document, idEntry, funNode } = declaration;
  const { map } = document.rendering;
  const start = map.exact(funNode ?? idEntry.key);
  const { text, hasLineTags } = templateOf(workspace, document.path);
  if (start?.path !== document.path || hasLineTags) return false;
  // The state's text goes on to the next line that is no tag and has no indent.
  const [typed = ""] = text.slice(start.start).split(/\n(?:[^\s{#]|\{\{.*:$)/m, 1);
  const hasTags = /^\s*(- *)?\{\{|\{%(?![-+]?\s*end).*^ +\S/ms.test(typed);
  const isTyped = (each: YamlNode): boolean =>
    each.kind === "map" && !each.flow && each.entries.every(({ key }) => map.exact(key));
  return !hasTags && contextsOf(declaration).every(isTyped);
}

/** The variables that a template reads outside any branch, loop or macro, and that it neither sets nor asks about. */
const namesNeededBy = query((workspace, path): readonly Name[] => {
  const { body, hasBlocks } = templateOf(workspace, path);
  const read = hasBlocks ? [] : body.flatMap((statement) => surelyReadBy(statement) ?? []);
  const needed = read.filter(({ name }) => !GIVEN.has(name) && jinjaGlobal(name) === undefined);
  const code = needed.length > 0 ? codeIn(workspace, path) : "";
  const isHandled = (name: string): boolean =>
    new RegExp(`\\b(set|import|as|macro)\\b[^=%]*\\b${name}\\b`).test(code) || isAskedAbout(name, code);
  const unhandled = [...new Set(needed.map(({ name }) => name))].filter((name) => !isHandled(name));
  return needed.filter(({ name }) => unhandled.includes(name));
});

/** The variable that a node begins with, where Jinja fails if that is undefined. */
function surelyReadBy(node: Node | undefined): Name | undefined {
  switch (node?.kind) {
    case "name":
      return node;
    case "output":
      return surelyReadBy(node.value);
    case "for":
      return surelyReadBy(node.items);
    case "if":
      return surelyReadBy(node.branches[0]?.test);
    case "attribute":
    case "item":
      return surelyReadBy(node.object);
    case "call":
      return surelyReadBy(node.callee);
    case "compare":
      return surelyReadBy(node.operands[0]);
    default:
      return undefined;
  }
}
