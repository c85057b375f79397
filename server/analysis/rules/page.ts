import { dedent } from "../../base/text/dedent.ts";
import type { Example, RuleInfo } from "../../model/rule.ts";
import labResults from "./lab-results.json" with { type: "json" };

/** What one lab scenario saw of a rule's bad example, and of its fix. */
export interface LabResult {
  readonly scenario: string;
  readonly version: string;
  readonly bad: string;
  readonly fixed: string;
}

const LANGUAGES: Readonly<Record<string, string>> = { sls: "yaml", yml: "yaml", yaml: "yaml", pp: "puppet", sh: "sh" };

export function labResultsOf(rule: RuleInfo): readonly LabResult[] {
  return (labResults as Readonly<Record<string, readonly LabResult[]>>)[rule.id] ?? [];
}

export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n");
}

/** A rule's page, as Markdown. `fix` has the diff of each file of its bad example that the fix changes. */
export function rulePage(rule: RuleInfo, fix: Example = {}): string {
  const results = labResultsOf(rule).map(({ scenario, version, bad, fixed }) => [scenario, version, bad, fixed]);
  const table = markdownTable(["Scenario", "Version", "As written", "After the fix or remedy"], results);
  const evidence = [
    ...(results.length > 0 ? ["Seen on real hosts in the lab:", table] : []),
    ...(rule.basis ? [rule.basis] : []),
  ];
  const diffs = Object.entries(fix).map(([path, diff]) => block(path, "diff", diff));
  const sections = [
    `# ${rule.id}`,
    rule.summary,
    `Severity: ${rule.severity}. ${rule.fixable ? "`belay fix` and the editor can fix it." : "It has no automatic fix."}`,
    "## What happens",
    // The first line may follow the opening quote, and the rest be indented.
    rule.explanation.startsWith("\n") ? dedent(rule.explanation) : rule.explanation.replace(/\n +/g, "\n"),
    "## Bad",
    listing(rule.bad),
    ...(diffs.length > 0 ? ["## What the fix writes", ...diffs] : []),
    "## Good",
    listing(rule.good),
    ...(evidence.length > 0 ? ["## Evidence", ...evidence] : []),
  ];
  return `${sections.map((section) => section.trim()).join("\n\n")}\n`;
}

function listing(example: Example): string {
  const files = Object.entries(example).map(([path, text]) => {
    const language = LANGUAGES[path.slice(path.lastIndexOf(".") + 1)] ?? "";
    return block(path, language, dedent(text));
  });
  return files.join("\n\n");
}

function block(path: string, language: string, text: string): string {
  return `\`${path}\`\n\n\`\`\`${language}\n${text}\`\`\``;
}
