import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { dedent } from "../base/text/dedent.ts";
import { memoryFiles } from "../base/workspace/files.ts";
import { type Options, Workspace } from "../base/workspace/workspace.ts";
import type { Example, RuleInfo } from "../model/rule.ts";
import { check } from "./analyzer.ts";
import { offersFor } from "./verify.ts";

const ROOT = "/example";

/** What a rule's fix makes of its bad example: the diff of each file that it changes, whole, and the names of new files. */
export function exampleFixOf(rule: RuleInfo, formula: Options["formula"]): Example {
  const texts = new Map(Object.entries(rule.bad).map(([name, text]) => [`${ROOT}/${name}`, dedent(text)]));
  const workspace = new Workspace(memoryFiles(texts), { folders: [ROOT], formula });
  const findings = check(workspace, [ROOT]).findings.filter((finding) => finding.rule === rule.id);
  const fixes = [...offersFor(workspace, findings).values()].flatMap((offer) => offer.fixes);
  const diffs = Object.keys(rule.bad).flatMap((name) => {
    const file = workspace.file(`${ROOT}/${name}`);
    const edits = fixes[0]?.edits.filter(({ at }) => at.path === file?.path) ?? [];
    if (!file || edits.length === 0) return [];
    const options = { context: file.lineCount, headerOptions: OMIT_HEADERS };
    const diff = createTwoFilesPatch(name, name, file.saved, file.edited(edits), undefined, undefined, options);
    return [[name, diff.replace(/^@@.*\n/, "")]];
  });
  const created = (fixes[0]?.creates ?? []).map(({ path }) => `+${path.slice(ROOT.length + 1)}\n`);
  return { ...Object.fromEntries(diffs), ...(created.length > 0 && { "New files": created.sort().join("") }) };
}
