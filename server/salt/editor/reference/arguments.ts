import { entryOf } from "../../../syntax/jinja/library/builtin.ts";
import type { Series } from "../../catalog/series.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { namesStates } from "../../compile/links.ts";
import type { Call } from "../source/slots.ts";
import { findFunction } from "./functions.ts";
import { code, paragraphs } from "./markdown.ts";
import summaries from "./summaries.json" with { type: "json" };

/** The requisites and other arguments that every state takes, without those that Salt keeps for itself. */
export function commonArguments(series: readonly Series[]): string[] {
  const requisites = Object.keys(summaries.requisites).flatMap((name) => [name, `${name}_in`]);
  return [...requisites, ...Object.keys(summaries.globalArguments)].filter((name) =>
    series.some((each) => stateCatalog[each].keywords.has(name)),
  );
}

/** The common ones of the arguments that a function reads from `**kwargs`, which its signature doesn't show. */
export function keywordArguments({ module, fun }: Call): readonly string[] {
  return entryOf<string[]>(summaries.keywordArguments, `${module}.${fun}`) ?? [];
}

export function describeArgument({ module, fun }: Call, name: string, series: readonly Series[]): string | undefined {
  if (namesStates(name)) return describeRequisite(name);
  const parameter = findFunction("states", `${module}.${fun}`, series)?.parameters.find((each) => each.name === name);
  const summary =
    entryOf<string>(summaries.arguments, `${module}.${fun}.${name}`) ??
    entryOf<string>(summaries.arguments, `${module}.${name}`) ??
    entryOf<string>(summaries.globalArguments, name);
  if (!parameter || name === "name" || (summary && parameter.default === "None")) return summary;
  const owner = code(`${module}.${fun}`);
  return paragraphs(
    summary,
    parameter.default === undefined
      ? `${owner} requires it.`
      : `Its default in ${owner} is ${code(parameter.default)}.`,
  );
}

function describeRequisite(name: string): string | undefined {
  const plain = name.replace(/_in$/, "");
  const summary = entryOf<string>(summaries.requisites, plain);
  if (plain === name) return summary;
  return paragraphs(`Adds \`${plain}\` on this state to each state listed.`, `\`${plain}\`: ${summary}`);
}
