import { exampleFixOf } from "../server/analysis/example-fix.ts";
import { allRules } from "../server/analysis/rules/index.ts";
import { rulePage } from "../server/analysis/rules/page.ts";
import { didYouMean } from "../server/base/text/suggest.ts";
import { shippedFormula } from "../server/disk/formula.ts";
import type { RuleInfo } from "../server/model/rule.ts";
import { withNamedDocs } from "./shared/doc-links.ts";
import { Failure } from "./shared/failure.ts";
import { colors, printJson } from "./shared/terminal.ts";

export function rules(id: string | undefined, { format }: { readonly format: "text" | "json" }): number {
  const rule = id === undefined ? undefined : ruleNamed(id);
  const page = rule && withNamedDocs(rulePage(rule, exampleFixOf(rule, shippedFormula)), rule.id);
  if (format === "json") printJson({ rules: rule ? [{ ...entry(rule), page }] : allRules.map(entry) });
  else process.stdout.write(page ? page.replace(/^#+ .*(?=\n\n)/gm, (line) => colors.bold(line)) : listing());
  return 0;
}

function ruleNamed(id: string): RuleInfo {
  const rule = allRules.find((each) => each.id === id);
  if (rule) return rule;
  const ids = allRules.map((each) => each.id);
  const guess = didYouMean(ids.find((each) => each.endsWith(`/${id}`)) ?? id, ids);
  throw new Failure(`There is no rule "${id}".${guess || ' "belay rules" lists them.'}`);
}

function entry({ id, severity, summary, fixable }: RuleInfo): object {
  return { id, severity, summary, fixable };
}

function listing(): string {
  const width = Math.max(...allRules.map(({ id }) => id.length));
  const rows = allRules.map(({ id, severity, fixable, summary }) =>
    [colors.bold(id.padEnd(width)), severity.padEnd(7), fixable ? colors.green("fix") : "   ", summary].join("  "),
  );
  return `${rows.join("\n")}\n`;
}
