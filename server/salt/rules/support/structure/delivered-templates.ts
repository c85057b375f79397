// The files that states deliver with `template: jinja`. They are read as text: what they do with data is not judged.

import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Problem } from "../../../../model/finding.ts";
import { jinjaGlobal } from "../../../../syntax/jinja/library/globals.ts";
import type { Name, Node } from "../../../../syntax/jinja/syntax/ast.ts";
import { itemsOf, textOf, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import type { Declaration } from "../../../compile/model.ts";
import { hasOtherSyntax, templateOf } from "../../../render/template.ts";
import { resolveSaltUrl } from "../../../tree/layout.ts";
import type { Subject } from "../file-rule.ts";
import { codeIn } from "../templates.ts";
import { mayGainArguments } from "./additions.ts";
import { holdsStates } from "./certain-problems.ts";
import { intended } from "./typos.ts";

const DELIVERS = new Set(["file.managed", "cmd.script"]);
/** What Salt gives every such template, beside the state's own arguments. */
const GIVEN = new Set(
  `name source user group mode attrs saltenv env context salt pillar grains opts proxy odict raise ifelse show_full_context
  sls slspath sls_path slsdotpath slscolonpath tplpath tplfile tpldir tpldot tplroot self super loop order
  accumulator`.split(/\s+/),
);

export function deliveredTemplateProblems(subject: Subject): Problem[] {
  const declarations = subject.documents.filter(holdsStates).flatMap((document) => document.declarations);
  return declarations.flatMap((declaration) => problemOf(declaration, subject) ?? []);
}

function problemOf(declaration: Declaration, subject: Subject): Problem | undefined {
  const { workspace, place } = subject;
  const { module, fun, document } = declaration;
  const given = (name: string): YamlNode | undefined => declaration.arguments.findLast((it) => it.name === name)?.value;
  if (textOf(given("template")) !== "jinja" || !DELIVERS.has(`${module}.${fun}`) || given("saltenv")) return undefined;
  const [source, fallback] = itemsOf(given("source"));
  const path = fallback ? undefined : resolveSaltUrl(workspace, place.path, textOf(source) ?? "");
  if (!source || path === undefined || !isPlainJinja(workspace, path)) return undefined;
  const related = [{ at: document.rendering.map.locate(source), message: "This state delivers it." }];
  const problem = syntaxProblem(workspace, path) ?? undefinedName(path, declaration, subject);
  return problem && { ...problem, related };
}

function isPlainJinja(workspace: Workspace, path: string): boolean {
  return !/^#jinja2:/m.test(workspace.file(path)?.text.slice(0, 200) ?? "") && !hasOtherSyntax(workspace, path);
}

function syntaxProblem(workspace: Workspace, path: string): Problem | undefined {
  const [error] = templateOf(workspace, path).errors;
  if (!error || error.isLimit) return undefined;
  return { at: { path, start: error.start, end: error.end }, message: error.message };
}

function undefinedName(path: string, declaration: Declaration, subject: Subject): Problem | undefined {
  const { arguments: given } = declaration;
  const maps = given.flatMap(({ name, value }) => (name === "context" || name === "defaults" ? value : []));
  const names = [...given, ...maps.flatMap(entriesOf)].map(({ key }) => textOf(key) ?? "");
  const name = namesNeededBy(subject.workspace, path).find((each) => !names.includes(each.name));
  if (!name || !isTypedOut(declaration, maps, subject) || mayGainArguments(declaration, subject)) return undefined;
  const meant = intended(name.name, [...names, ...GIVEN]);
  const advice = meant ? `Did you mean "${meant}"?` : 'Give it in the state\'s "context", or set it here.';
  return {
    at: { path, start: name.start, end: name.end },
    message: `Nothing gives this template "${name.name}", so the state that delivers it fails. ${advice}`,
  };
}

/** Whether no Jinja in a state can add an argument, or a key of these maps. */
function isTypedOut({ document, idEntry, funNode }: Declaration, maps: readonly YamlNode[], subject: Subject): boolean {
  const { map } = document.rendering;
  const start = map.exact(funNode ?? idEntry.key);
  if (start?.path !== document.path) return false;
  // The state's text goes on to the next line that is no tag and has no indent.
  const [typed = ""] =
    subject.workspace
      .file(document.path)
      ?.text.slice(start.start)
      .split(/\n(?:[^\s{#]|\{\{.*:$)/m, 1) ?? [];
  const hasTags = /^\s*(- *)?\{\{|\{%(?![-+]?\s*end).*^ +\S/ms.test(typed);
  return (
    !hasTags &&
    maps.every((each) => each.kind === "map" && !each.flow && each.entries.every(({ key }) => map.exact(key)))
  );
}

/** The variables that a template reads outside any branch, loop or macro, and that it neither sets nor asks about. */
const namesNeededBy = query((workspace, path): readonly Name[] => {
  const { body, hasBlocks } = templateOf(workspace, path);
  const read = hasBlocks ? [] : body.flatMap((statement) => surelyReadBy(statement) ?? []);
  const needed = read.filter(({ name }) => !GIVEN.has(name) && jinjaGlobal(name) === undefined);
  const code = needed.length > 0 ? codeIn(workspace, path) : "";
  const isHandled = (name: string): boolean =>
    new RegExp(`\\b(set|import|as|macro)\\b[^=%]*\\b${name}\\b|\\b${name}\\s*(is\\s|\\|\\s*d(efault)?\\b)`).test(code);
  return needed.filter(({ name }) => !isHandled(name));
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
