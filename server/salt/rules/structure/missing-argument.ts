import { getOrAdd } from "../../../base/collections.ts";
import { listed } from "../../../base/text/words.ts";
import { textOf } from "../../../syntax/yaml/node.ts";
import type { Series } from "../../catalog/series.ts";
import type { Signature } from "../../catalog/signature.ts";
import { writtenArgument } from "../../compile/declarations.ts";
import type { Argument, Declaration } from "../../compile/model.ts";
import type { Subject } from "../support/file-rule.ts";
import { mayGainArguments } from "../support/structure/additions.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { intended } from "../support/structure/typos.ts";
import { unrendered } from "../support/structure/unrendered.ts";
import { customFunctionsOf, functionsOf } from "../support/structure/vocabulary.ts";

/** With one of these, a download needs no hash. */
const UNVERIFIED = ["skip_verify", "use_etag"];

export const missingArgument = stateRule(
  {
    id: "salt/missing-argument",
    severity: "error",
    summary: "A state lacks an argument that its function requires.",
    explanation: `
      Salt fails the state, most often with "Missing parameter". A download needs \`source_hash\` unless it has
      \`skip_verify\`, and \`file.line\` needs \`mode\`. A source that reads grains or pillar in Jinja needs
      \`template\`, unless it stays a template on the host; that is a warning.

      The rule is quiet where an \`extend\`, a \`use\` or a branch of the
      template may give the argument, and for a module that the tree has a copy of. A misspelt argument is for
      [salt/unknown-argument](unknown-argument.md).`,
    basis: "The catalog is generated from real installs, and the tests run the mistake on both.",
    fixable: false,
    bad: { "app.sls": "/srv/current: file.symlink" },
    good: { "app.sls": "/srv/current:\n  file.symlink:\n    - target: /srv/v2" },
  },
  (document, subject) =>
    document.declarations.flatMap((each) => problemOf(each, subject) ?? unrendered(each, subject) ?? []),
);

/** What a function turns out to need as it runs, although its signature has a default. */
function neededBy(declaration: Declaration): string[] {
  const name = `${declaration.module}.${declaration.fun}`;
  if (name === "file.line") return ["mode"];
  const source = textOf(writtenArgument(declaration, "source")?.value) ?? "";
  if (!/^(https?|ftp):\/\//.test(source) || !/^(file\.managed|archive\.extracted)$/.test(name)) return [];
  const waives = ({ name }: Argument): unknown => UNVERIFIED.includes(name) || intended(name, UNVERIFIED);
  return declaration.arguments.some(waives) ? [] : ["source_hash"];
}

const requiredBySignature = new Map<Signature | undefined, readonly string[]>();

/** What a function's signature requires in both series. */
function requiredBy({ module, fun }: Declaration): readonly string[] {
  const namesIn = (series: Series): string[] =>
    (functionsOf(module, series)?.get(fun)?.parameters ?? []).flatMap((each) =>
      each.default === undefined && each.name !== "name" ? each.name : [],
    );
  return getOrAdd(requiredBySignature, functionsOf(module, "3006")?.get(fun), () =>
    namesIn("3006").filter((name) => namesIn("3008").includes(name)),
  );
}

function problemOf(declaration: Declaration, subject: Subject): RenderedProblem | undefined {
  const { module, fun, funNode, moduleEntry, arguments: given } = declaration;
  const isMeant = (wanted: string): boolean => given.some(({ name }) => name === wanted || intended(name, [wanted]));
  const missing = [...requiredBy(declaration), ...neededBy(declaration)].filter((name) => !isMeant(name));
  if (missing.length === 0 || !funNode || customFunctionsOf(subject, module)) return undefined;
  // Arguments that are no list are a fault of shape.
  const isList = !moduleEntry || (moduleEntry.value.kind === "list" && !moduleEntry.value.items.some(isStray));
  if (!isList || mayGainArguments(declaration, subject)) return undefined;
  return {
    at: funNode,
    message: `"${module}.${fun}" needs ${listed(missing.map((name) => `"${name}"`))}, so this state fails. Add ${missing.length > 1 ? "them" : "it"}.`,
  };

  function isStray(item: { readonly kind: string }): boolean {
    return item.kind !== "map" && item !== funNode;
  }
}
