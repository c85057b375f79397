import { contains } from "../../../base/text/span.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import type { Series } from "../../catalog/series.ts";
import { namesStates } from "../../compile/links.ts";
import { customStatesIn } from "../../tree/custom-states.ts";
import { placeOf } from "../../tree/layout.ts";
import { seriesOf } from "../../tree/runs.ts";
import { commonArguments, describeArgument, keywordArguments } from "../reference/arguments.ts";
import { findFunction, functionNames } from "../reference/functions.ts";
import type { Source } from "../source/document.ts";
import { listedIn, type Part } from "../source/sketch.ts";
import type { Call } from "../source/slots.ts";
import { named, type Suggestion } from "./suggestion.ts";
import { beginsLine } from "./typing.ts";

/** The values of arguments that take one of a few words. */
const CHOICES: ReadonlyMap<string, readonly string[]> = new Map([
  ["template", ["jinja", "mako", "py"]],
  ["recurse", ["user", "group", "mode"]],
  ["order", ["first", "last"]],
  ["tgt_type", ["glob", "list", "compound", "grain", "pillar", "pcre", "nodegroup", "ipcidr"]],
]);
const FLAGS = /^(enable|reload|refresh|hold|gpgcheck|failhard|parallel|no_log|reload_\w+)$/;

/** State functions, each with the arguments that it can't do without. With `module`, only the names of its own. */
export function stateFunctions(
  workspace: Workspace,
  { path, masked }: Source,
  part: Part,
  module?: string,
): Suggestion[] {
  const series = seriesOf(workspace, path);
  const custom = [...customStatesIn(workspace, placeOf(workspace, path).tree)].flatMap(([own, functions]) =>
    [...functions].flatMap((fun) => (/^(?!mod_)[a-z]\w*$/.test(fun) ? `${own}.${fun}` : [])),
  );
  const names = [...new Set([...functionNames("states", series), ...custom])];
  if (module !== undefined) {
    const own = names.flatMap((name) => (name.startsWith(`${module}.`) ? name.slice(module.length + 1) : []));
    return named("function", own);
  }
  const isBlock = !part.inFlow && beginsLine(masked, part);
  return names.map((label) => ({
    label,
    kind: "function",
    family: "states",
    detail: custom.includes(label) ? "from _states" : undefined,
    snippet: isBlock ? withRequiredArguments(label, series) : undefined,
  }));
}

export function executionFunctions(series: readonly Series[]): Suggestion[] {
  return functionNames("modules", series).map((label) => ({ label, kind: "function", family: "modules" }));
}

function withRequiredArguments(name: string, series: readonly Series[]): string {
  const parameters = findFunction("states", name, series)?.parameters ?? [];
  const required = parameters.filter((each) => each.default === undefined && each.name !== "name");
  const lines = ["name", ...required.map((each) => each.name)].map((each, index) => `\n  - ${each}: $${index + 1}`);
  return `${name}:${lines.join("")}`;
}

/** The arguments that a call doesn't have yet: its own, then those of every state. */
export function argumentsOf(workspace: Workspace, source: Source, call: Call, part: Part): Suggestion[] {
  const { path, template } = source;
  const series = seriesOf(workspace, path);
  const found = findFunction("states", `${call.module}.${call.fun}`, series);
  const parameters = found?.parameters ?? [];
  const required = parameters.filter((each) => each.default === undefined).map(({ name }) => name);
  const own = [...parameters.map(({ name }) => name), ...keywordArguments(call)];
  const names = new Set([...required, ...own, ...commonArguments(series)]);
  const isElsewhere = ({ start }: Part): boolean =>
    nodesAt(template.body, start).some((node) => node.kind === "branch" && !contains(node, part.start));
  // One that is given in another branch of the Jinja may be wanted in this one too.
  for (const given of listedIn(part.parent?.parent))
    if (given !== part && !isElsewhere(given)) names.delete(given.text);
  return [...names]
    .filter((name) => !name.startsWith("_"))
    .map((label) => ({
      label,
      kind: namesStates(label) ? "keyword" : "argument",
      detail: required.includes(label) && label !== "name" ? "required" : undefined,
      documentation: describeArgument(call, label, series),
      snippet: namesStates(label) && !part.inFlow ? `${label}:\n  - $0` : `${label}: $0`,
      leadsOn: namesStates(label) || valuesOf(workspace, path, call, label).length > 0,
    }));
}

export function valuesOf(workspace: Workspace, path: string, { module, fun }: Call, argument: string): Suggestion[] {
  if (argument === "source" && /^(file|cmd|archive)$/.test(module))
    return [{ label: "salt://", kind: "folder", leadsOn: true }];
  if (argument === "name" && /^(module\.(run|wait)|salt\.function)$/.test(`${module}.${fun}`))
    return executionFunctions(seriesOf(workspace, path));
  const { parameters = [] } = findFunction("states", `${module}.${fun}`, seriesOf(workspace, path)) ?? {};
  const usual = parameters.find(({ name }) => name === argument)?.default;
  const isFlag = usual === "True" || usual === "False" || FLAGS.test(argument);
  return named("value", CHOICES.get(argument) ?? (isFlag ? ["True", "False"] : []));
}
