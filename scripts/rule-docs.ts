import { exampleFixOf } from "../server/analysis/example-fix.ts";
import { allRules } from "../server/analysis/rules/index.ts";
import { labResultsOf, markdownTable, rulePage } from "../server/analysis/rules/page.ts";
import type { RuleInfo } from "../server/model/rule.ts";
import { builtFormula } from "./formula.ts";

export const RULE_DOCS = "docs/rules";

const GENERATED = "<!-- Generated from the rules by `npm run docs`. -->\n\n";

/** The text of every page under `docs/rules`, by its path there. */
export function ruleDocs(): Map<string, string> {
  const pages: [string, string][] = [
    ["README.md", index()],
    ["lab.md", labTable()],
    ...allRules.map((rule): [string, string] => [`${rule.id}.md`, rulePage(rule, exampleFixOf(rule, builtFormula))]),
  ];
  return new Map(pages.map(([path, text]) => [path, GENERATED + text]));
}

function link({ id }: RuleInfo): string {
  return `[${id}](${id}.md)`;
}

function index(): string {
  const rows = allRules.map((rule) => [
    link(rule),
    rule.severity,
    rule.fixable ? "yes" : "",
    labResultsOf(rule).length > 0 ? "yes" : "",
    rule.summary,
  ]);
  const table = markdownTable(["Rule", "Severity", "Fix", "[Lab](lab.md)", "Finds"], rows);
  return `# Rules\n\n\`belay rules\` prints this list, and \`belay rules ID\` a rule's page.\n\n${table}\n`;
}

function labTable(): string {
  const rows = allRules.flatMap((rule) =>
    labResultsOf(rule).map(({ scenario, version, bad, fixed }) => [link(rule), scenario, version, bad, fixed]),
  );
  const table = markdownTable(["Rule", "Scenario", "Version", "As written", "After the fix or remedy"], rows);
  const method = "Each row is one run of `npm run lab:rules` on real hosts. [The lab](../dev/lab.md) gives the method.";
  return `# What the lab saw\n\n${method}\n\n${table}\n`;
}
