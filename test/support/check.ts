import { expect } from "vitest";
import { builtFormula } from "../../scripts/formula.ts";
import { check } from "../../server/analysis/analyzer.ts";
import { fix } from "../../server/analysis/fixer.ts";
import { offersFor } from "../../server/analysis/verify.ts";
import { lazy } from "../../server/base/collections.ts";
import { dedent } from "../../server/base/text/dedent.ts";
import { memoryFiles } from "../../server/base/workspace/files.ts";
import { Workspace } from "../../server/base/workspace/workspace.ts";
import { compareModes } from "./exhaustive.ts";
import { readMarks } from "./marks.ts";

export const ROOT = "/tree";
const DEFAULT_NAMES = { salt: "init.sls", puppet: "manifests/init.pp", ansible: "site.yml" };

/** Texts by relative path, dedented, as a table of absolute paths. */
export function treeOf(files) {
  return new Map(
    Object.entries(files).map(([name, text]) => [`${ROOT}/${name}`, typeof text === "string" ? dedent(text) : text]),
  );
}

export function workspaceOf(files, options = {}) {
  return new Workspace(memoryFiles(files instanceof Map ? files : treeOf(files)), {
    folders: [ROOT],
    formula: builtFormula,
    ...options,
  });
}

/** Every finding in a tree, with `path` relative and `line` counted from 1. Its `fixes` are those that pass, or `noFix` says why there is none. */
export function findingsIn(files, options = {}) {
  const workspace = workspaceOf(files, options);
  return check(workspace, [ROOT]).findings.map((finding) => {
    const offer = lazy(() => offersFor(workspace, [finding]).get(finding));
    return {
      ...finding,
      path: finding.at.path.slice(ROOT.length + 1),
      line: (workspace.file(finding.at.path)?.position(finding.at.start).line ?? 0) + 1,
      get fixes() {
        return offer().fixes;
      },
      get noFix() {
        return offer().reason;
      },
    };
  });
}

/**
 * Holds a rule to annotated source: one text (`source`) or several (`files`).
 * A trailing `# error: some words` expects a finding on that line whose message holds those words, and any unmarked
 * finding of the rule fails. `fixed` is the text (or the changed texts, by name) after `belay fix`.
 * Gives the tree after the fix.
 */
export function checkRule(rule, { source, files, fixed, options = {} }) {
  const defaultName = DEFAULT_NAMES[rule.id.split("/")[0]];
  const texts = Object.entries({ ...(source === undefined ? {} : { [defaultName]: source }), ...files });
  const { files: plain, marks } = readMarks(Object.fromEntries(texts.map(([name, text]) => [name, dedent(text)])));
  const tree = new Map(Object.entries(plain).map(([name, text]) => [`${ROOT}/${name}`, text]));
  const expected = marks.map(({ path, line, severity, words }) => ({
    path,
    line,
    severity,
    message: expect.stringContaining(words),
  }));
  if (!rule.id.startsWith("salt/"))
    expect(compareModes(memoryFiles(tree), ROOT, options).differences, "what the shortcuts change").toEqual([]);
  const found = findingsIn(tree, options).filter((finding) => finding.rule === rule.id);
  expect(found.map(({ path, line, severity, message }) => ({ path, line, severity, message }))).toEqual(expected);
  if (!rule.fixable) expect(found.flatMap((finding) => finding.plan?.() ?? [])).toEqual([]);
  const after = found.some((finding) => finding.fixes.length > 0) ? checkFixes(tree, options) : tree;
  if (fixed !== undefined) {
    const wanted = treeOf(typeof fixed === "string" ? { [defaultName]: fixed } : fixed);
    expect(Object.fromEntries(after)).toEqual(Object.fromEntries([...tree, ...wanted]));
  }
  return after;
}

/** Applies every fix, those of notes and guesses too. Each is applied, settles, adds no warning or error, and keeps the file's BOM and line ends. */
export function checkFixes(tree, options = {}) {
  const run = (texts) =>
    fix(new Workspace(memoryFiles(texts), { folders: [ROOT], formula: builtFormula, ...options }), [ROOT], () => true);
  const before = findingsIn(tree, options);
  const { texts, remaining, workspace } = run(tree);
  const after = new Map([...tree, ...texts]);
  const describe = (finding) => `${finding.rule}: ${finding.message}`;
  const untaken = [...offersFor(workspace, remaining)].filter(([, { fixes }]) => fixes.length > 0);
  expect(
    untaken.map(([finding]) => describe(finding)),
    "fixes that did not take",
  ).toEqual([]);
  const known = new Set(before.map((finding) => finding.rule));
  const added = remaining.filter((finding) => finding.severity !== "info" && !known.has(finding.rule));
  expect(added.map(describe), "findings that the fix added").toEqual([]);
  const onWindows = (table) =>
    new Map([...table].map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]));
  const edited = new Map([...texts].filter(([path]) => tree.has(path)));
  expect(run(onWindows(tree)).texts).toEqual(new Map([...texts, ...onWindows(edited)]));
  return after;
}
