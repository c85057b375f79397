// What Salt's functions, arguments, filters and grains are, as Markdown for hovers and suggestions.

import { listed } from "../../../base/text/words.ts";
import { entryOf } from "../../../syntax/jinja/library/builtin.ts";
import { executionCatalog } from "../../catalog/modules.ts";
import type { Series } from "../../catalog/series.ts";
import type { Catalog, Signature } from "../../catalog/signature.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { ALL_SERIES } from "../../rules/support/structure/vocabulary.ts";
import { paragraphs } from "./markdown.ts";
import pages from "./pages.json" with { type: "json" };
import summaries from "./summaries.json" with { type: "json" };

/** State functions or execution functions, by the word that Salt's documentation has for them. */
export type Family = "states" | "modules";

const CATALOGS: Readonly<Record<Family, Readonly<Record<Series, Catalog>>>> = {
  states: stateCatalog,
  modules: executionCatalog,
};

/** Each `module.function` that one of these series has, the commonest first, without the hooks that only Salt calls. */
export function functionNames(family: Family, series: readonly Series[]): string[] {
  const names = new Set(
    series.flatMap((each) => {
      const catalog = CATALOGS[family][each];
      return catalog.moduleNames.flatMap((module) =>
        [...(catalog.functionsOf(module)?.keys() ?? [])].map((fun) => `${module}.${fun}`),
      );
    }),
  );
  const common = Object.keys(summaries[family]).filter((name) => names.has(name));
  return [...new Set([...common, ...names])].filter((name) => family === "modules" || !name.includes(".mod_"));
}

/** A function in the newest of these series that has it, or else in any. */
export function findFunction(
  family: Family,
  name: string,
  preferred: readonly Series[],
): (Signature & { readonly series: Series }) | undefined {
  const [module = "", fun = ""] = name.split(".");
  for (const series of [...preferred.toReversed(), ...ALL_SERIES]) {
    const signature = CATALOGS[family][series].functionsOf(module)?.get(fun);
    if (signature) return { ...signature, series };
  }
  return undefined;
}

/** Markdown: the summary, the versions that have the function, Salt's page, and the signature. */
export function describeFunction(family: Family, name: string, preferred: readonly Series[]): string | undefined {
  const found = findFunction(family, name, preferred);
  if (!found) return undefined;
  const words = found.parameters.map(({ name, default: value }) => (value === undefined ? name : `${name}=${value}`));
  const having = ALL_SERIES.filter((series) => findFunction(family, name, [series])?.series === series);
  const lacking = ALL_SERIES.filter((series) => !having.includes(series));
  return paragraphs(
    entryOf<string>(summaries[family], name),
    `In Salt ${listed(having)}${lacking.map((series) => `, **not in ${series}**`).join("")}. ` +
      `[Salt's page](${pageOf(family, name, found.series)})`,
    `\`\`\`python\n${name}(${[...words, ...(found.takesAnything ? ["**kwargs"] : [])].join(", ")})\n\`\`\``,
  );
}

/** Pages are named for a module's file, which is not always the name that it loads under. */
function pageOf(family: Family, name: string, series: Series): string {
  const [module = "", fun] = name.split(".");
  const page = `salt.${family}.${entryOf<string>({ ...pages.both, ...pages[family] }, module) ?? module}`;
  const release = series === "3006" ? series : "latest";
  return `https://docs.saltproject.io/en/${release}/ref/${family}/all/${page}.html#${page}.${fun}`;
}
