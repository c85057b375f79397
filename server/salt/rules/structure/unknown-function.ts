import { hasUnknown } from "../../../base/text/unknown.ts";
import { listed } from "../../../base/text/words.ts";
import { textOf } from "../../../syntax/yaml/node.ts";
import { NEWEST_REMOVALS } from "../../catalog/removals.ts";
import { stateCatalog } from "../../catalog/states.ts";
import type { Declaration } from "../../compile/model.ts";
import { fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { ANY_FUNCTION, customFunctionsIn, customStatesIn } from "../../tree/custom-states.ts";
import { hasAbsentFormulas } from "../../tree/formulas.ts";
import { isSupplied } from "../../tree/supplies.ts";
import type { Subject } from "../support/file-rule.ts";
import { functionMeant } from "../support/names/functions.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { intended } from "../support/structure/typos.ts";
import {
  ALL_SERIES,
  customFunctionsOf,
  functionsOf,
  isKeyword,
  isKnownModule,
  seriesRejecting,
} from "../support/structure/vocabulary.ts";

/** A message lists a module's functions only where they are few. */
const MOST_LISTED = 8;
/** These are one letter from a module of Salt's, and no slip for it. */
const OTHER_TOOLS = new Set(["pipx", "pip3", "pnpm", "npx"]);
/** Words that other modules or other tools have for the same thing. */
const SYNONYMS: readonly (readonly string[])[] = [
  ["installed", "present", "managed"],
  ["absent", "removed"],
  ["running", "started", "start"],
  ["dead", "stopped", "stop"],
];

export const unknownFunction = stateRule(
  {
    id: "salt/unknown-function",
    severity: "error",
    summary: "A state names a function that its module doesn't have.",
    explanation: `
      The state fails with "was not found in SLS", and so does every state that requires it. The usual cause is an
      execution function where a state function belongs, such as \`pkg.install\` for \`pkg.installed\`.

      Belay knows the state modules of Salt 3006 and 3008, and those in the tree's \`_states\` folders. Extensions add
      more, so an unknown module is reported, as a warning, only when it is a slip for a known one. Where the master
      serves formulas that are not in the tree, an unknown function too must be a slip, and so must one that
      \`module.run\` calls. The fix respells
      the name where just one is that close.`,
    basis: "The catalog is generated from real installs, and the tests run the examples on both.",
    fixable: true,
    noFix: "No function is plainly the one that was meant.",
    bad: { "web.sls": "nginx: pkg.install" },
    good: { "web.sls": "nginx: pkg.installed" },
  },
  (document, subject) =>
    [...document.declarations, ...document.extensions].flatMap(
      (each) => problemOf(each, subject) ?? misspeltCalls(each, subject),
    ),
);

function namesIn(subject: Subject, module: string, series = ALL_SERIES): string[] {
  const core = series.flatMap((each) => [...(functionsOf(module, each)?.keys() ?? [])]);
  return [...new Set([...core, ...(customFunctionsOf(subject, module) ?? [])])].filter(
    (name) => !name.startsWith("mod_"),
  );
}

function problemOf(declaration: Declaration, subject: Subject): RenderedProblem | undefined {
  const { document, module, fun, funNode, moduleEntry } = declaration;
  if (functionsOf(module, "3006")?.has(fun) && functionsOf(module, "3008")?.has(fun)) return undefined;
  // What is no word, and a requisite in the place of a module, are faults of shape.
  if (!funNode || !/^[\w-]+$/.test(fun) || hasUnknown(module) || isKeyword(module)) return undefined;
  if (!isKnownModule(subject, module)) return misspeltModule(declaration, subject);
  const custom = customFunctionsOf(subject, module);
  if (custom?.has(fun) || custom?.has(ANY_FUNCTION)) return undefined;
  if (hasExtension(subject, module)) return undefined;
  const series = seriesRejecting(subject, (each) => !functionsOf(module, each)?.has(fun));
  if (series.length === 0) return undefined;
  const names = namesIn(subject, module, subject.series);
  const meant = series.length === ALL_SERIES.length ? intended(fun, names) : undefined;
  if (!meant && series.length === ALL_SERIES.length && hasAbsentFormulas(subject.workspace, subject.place.tree))
    return undefined;
  const synonym = SYNONYMS.find((words) => words.includes(fun))?.find((word) => word !== fun && names.includes(word));
  const choices = !custom && names.length <= MOST_LISTED ? ` Its module has ${listed(names)}.` : "";
  const named = meant ?? synonym;
  return {
    at: funNode,
    evidence: [funNode, moduleEntry?.key ?? funNode],
    message: `There is no state function "${module}.${fun}", so this state fails.${named ? ` Did you mean "${module}.${named}"?` : choices}`,
    series,
    isTypo: meant !== undefined,
    fix: meant ? fixOf(document, `Run "${module}.${meant}"`, respell(document, funNode, fun, meant, true)) : undefined,
  };
}

/** `module.run` names its functions as arguments, or in the old way by its `name`. */
function misspeltCalls(declaration: Declaration, { workspace, place }: Subject): RenderedProblem[] {
  const { document, module, idEntry, arguments: given } = declaration;
  if (module !== "module" || !document.declarations.includes(declaration)) return [];
  const named = given.filter(({ name }) => name.includes(".")).map(({ key }) => key);
  const own = given.findLast(({ name }) => name === "name" || name === "names")?.value ?? idEntry.key;
  return (named.length > 0 ? named : [own]).flatMap((at): RenderedProblem | [] => {
    const name = textOf(at) ?? "";
    const meant = /^\w+\.\w+$/.test(name) && functionMeant(name, customFunctionsIn(workspace, place.tree));
    if (!meant) return [];
    return {
      at,
      message: `Salt has no function "${name}", so this state fails unless an extension adds one. Did you mean "${meant}"?`,
      severity: "warning",
      isTypo: true,
      // Other states may know it by its id.
      fix: at === idEntry.key ? undefined : fixOf(document, `Call "${meant}"`, respell(document, at, name, meant)),
    };
  });
}

/** An extension may have gained functions since it took a module over. */
function hasExtension({ workspace, place }: Subject, module: string): boolean {
  const removal = NEWEST_REMOVALS.of("states", module);
  return removal?.extension !== undefined && isSupplied(workspace, place.path, "states", module, removal);
}

function misspeltModule(
  { document, module, fun, funNode, moduleEntry }: Declaration,
  subject: Subject,
): RenderedProblem | undefined {
  const at = moduleEntry?.key ?? funNode;
  const modules = [
    ...ALL_SERIES.flatMap((series) => stateCatalog[series].moduleNames),
    ...customStatesIn(subject.workspace, subject.place.tree).keys(),
  ];
  const offersFunction = (name: string): boolean =>
    namesIn(subject, name).includes(fun) || intended(fun, namesIn(subject, name)) !== undefined;
  const meant = intended(
    module,
    modules.filter((name) => intended(module, [name]) && offersFunction(name)),
  );
  if (!at || !meant || OTHER_TOOLS.has(module)) return undefined;
  return {
    at,
    message: `Salt has no state module "${module}", so this state fails unless an extension adds one. Did you mean "${meant}"?`,
    severity: "warning",
    isTypo: true,
    fix: fixOf(document, `Use the module "${meant}"`, respell(document, at, module, meant)),
  };
}
