import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import { textOf, type YamlNode, type YamlScalar } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { placeOfNode } from "../../effects/step.ts";
import { quoteScalar } from "../../fixes/recipes/pins.ts";
import type { FileRule } from "../support/file-rule.ts";
import { winrepoReleases } from "../support/winrepo.ts";

const INSTALLERS = new Set(["pkg", "pip", "gem", "npm", "chocolatey", "pecl", "module", "salt"]);
const MAY_LOSE_DIGIT = /\d\.\d+0\b/;
const VERSION_KEY = /(^|[_-])version$/i;

const example = (version: string): Record<string, string> => ({
  "web.sls": `
      nginx:
        pkg.installed:
          - version: ${version}`,
});

export const versionAsNumber: FileRule = {
  id: "salt/version-as-number",
  severity: "error",
  summary: "An unquoted version is read as a number, and loses a digit.",
  explanation: `
    YAML reads \`3007.10\` as the number 3007.1, so Salt asks for another release: a silent downgrade if it exists, and a
    failure if not. The same happens to a version that Jinja writes without quotes, and to one in pillar. A number that
    reads back as it was written, such as \`2.8\`, is quiet.

    The fix quotes it.`,
  fixable: true,
  bad: example("1.20"),
  good: example("'1.20'"),

  check: ({ workspace, documents }) => documents.flatMap((document) => [...problemsIn(workspace, document)]),
};

function* problemsIn(workspace: Workspace, document: SlsDocument): Iterable<Problem> {
  if (!workspace.options.exhaustive && !MAY_LOSE_DIGIT.test(document.rendering.text)) return;
  for (const node of versionsIn(document)) {
    if (node.kind !== "scalar" || !losesDigit(node)) continue;
    const fix = quoteScalar(workspace, document, node);
    yield {
      at: placeOfNode(document, node),
      message: `YAML reads ${node.text} as the number ${Number.isInteger(node.value) ? `${node.value}.0` : node.value}, which is another version. Write it in quotes.`,
      fixes: fix ? [fix] : [],
    };
  }
}

function losesDigit({ isFloat, text }: YamlScalar): boolean {
  return isFloat && /^\d+\.\d+0$/.test(text);
}

function versionsIn(document: SlsDocument): YamlNode[] {
  if (document.role === "pillar") return document.data ? versionsUnder(document.data, "") : [];
  const declarations = [...document.declarations, ...document.extensions].filter(({ module }) =>
    INSTALLERS.has(module),
  );
  const given = declarations.flatMap((declaration) =>
    declaration.arguments.flatMap(({ name, value }) => versionsUnder(value, name)),
  );
  return [...given, ...winrepoReleases(document).map(({ release }) => release.key)];
}

/** The values of keys that say "version", and of the packages in a `pkgs` list. */
function versionsUnder(node: YamlNode, key: string): YamlNode[] {
  if (node.kind === "scalar") return VERSION_KEY.test(key) ? [node] : [];
  if (node.kind === "list") return node.items.flatMap((item) => versionsUnder(item, key));
  return node.entries.flatMap((entry) =>
    versionsUnder(entry.value, key === "pkgs" ? "version" : (textOf(entry.key) ?? "")),
  );
}
