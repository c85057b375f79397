import assert from "node:assert/strict";
import { builtFormula } from "../../scripts/formula.ts";
import { check } from "../../server/analysis/analyzer.ts";
import { fix } from "../../server/analysis/fixer.ts";
import { offersFor } from "../../server/analysis/verify.ts";
import { SourceFile } from "../../server/base/text/source-file.ts";
import { memoryFiles } from "../../server/base/workspace/files.ts";
import { Workspace } from "../../server/base/workspace/workspace.ts";
import { isSyntax } from "../../server/model/finding.ts";
import { isFix, textsAfter } from "../../server/model/fix.ts";
import { parseManifest } from "../../server/puppet/syntax/parse.ts";
import { readScript } from "../../server/syntax/commands/read.ts";
import { Builder } from "../../server/syntax/yaml/builder.ts";
import { readWithRecovery } from "../../server/syntax/yaml/full-reader.ts";
import { plainData } from "../../server/syntax/yaml/node.ts";
import { parseYaml } from "../../server/syntax/yaml/parse.ts";
import { GAVE_UP, QuickReader } from "../../server/syntax/yaml/quick-reader.ts";
import { CMD, JINJA, POWERSHELL, SHELL, textsEnding, trees } from "./cases.ts";

function assertInside({ start, end }, text) {
  assert.ok(start >= 0 && start <= end && end <= text.length, `the range ${start}-${end} lies outside the text`);
}

function checked(files) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`/tree/${name}`, text]));
  const workspace = new Workspace(memoryFiles(texts), { folders: ["/tree"], formula: builtFormula });
  const { findings } = check(workspace, ["/tree"]);
  for (const { at } of findings.flatMap((each) => [
    each,
    ...each.related,
    ...(each.plan?.() ?? []).filter(isFix).flatMap(({ edits }) => edits),
  ]))
    assertInside(at, workspace.file(at.path)?.text ?? "");
  return { workspace, findings };
}

/** Where both readers accept a text, they give the same data. */
function yaml(saved) {
  const { text } = new SourceFile("a.sls", saved);
  for (const error of parseYaml(text, "salt").errors) assertInside(error, text);
  const builder = new Builder("salt");
  const reader = new QuickReader(text, builder);
  let quick: unknown;
  try {
    quick = reader.document();
  } catch (error) {
    if (error === GAVE_UP) return;
    throw error;
  }
  // Unlike `yaml`, PyYAML lets a value wrap anywhere, ends an anchor's name at a colon, and adds no line break to a
  // block that ends the file. Only Salt itself can judge those (test/oracle/yaml).
  if (reader.wrapped.length > 0 || /[&*][\w-]+:/.test(text) || (/[|>]/.test(text) && !text.endsWith("\n"))) return;
  const full = readWithRecovery(text, new Builder("salt"), []);
  if (builder.errors.length + full.errors.length === 0 && quick && full.root)
    assert.deepEqual(plainData(quick), plainData(full.root));
}

const serious = (findings) => findings.filter(({ severity }) => severity !== "info");
const countOf = (rule, findings) => findings.filter((finding) => finding.rule === rule).length;
const withTexts = (files, texts) => ({
  ...files,
  ...Object.fromEntries([...texts].map(([path, text]) => [path.slice("/tree/".length), text])),
});

/**
 * Runs the product's own verification, and holds it to a fresh check of the edited tree, which shares no result with it.
 * So each fix on offer is tried as one click in the editor applies it, and then all together as `belay fix` does.
 */
function fixes(files) {
  const { workspace, findings } = checked(files);
  if (!findings.some(({ plan }) => plan)) return;
  const offers = offersFor(workspace, findings);
  assert.deepEqual(check(workspace, ["/tree"]).findings, findings, "verification changed the findings");
  const assertNoWorse = (what, after, isMended) => {
    const risen = serious(after).find(({ rule }) => countOf(rule, serious(after)) > countOf(rule, serious(findings)));
    assert.ok(!risen || (isMended && !isSyntax(risen)), `${what} leads to ${risen?.rule}\n${risen?.message}`);
  };
  for (const [{ rule }, offer] of offers) {
    for (const each of offer.fixes) {
      const after = checked(withTexts(files, textsAfter(workspace, [each]))).findings;
      const what = `"${each.title.replace(/".*"/, "…")}"`;
      assertNoWorse(what, after, each.mends);
      const isGone =
        countOf(rule, after) < countOf(rule, findings) ||
        countOf(rule, serious(after)) < countOf(rule, serious(findings));
      assert.ok(isGone || each.mends, `${what} leaves its finding`);
    }
  }
  if (![...offers.values()].some((offer) => offer.fixes.length > 0)) return;
  const { texts, applied } = fix(workspace, ["/tree"], () => true);
  const fixed = checked(withTexts(files, texts));
  assertNoWorse(
    "belay fix",
    fixed.findings,
    applied.some((trial) => trial.fix.mends),
  );
  assert.ok(applied.length > 0 && texts.size > 0, "belay fix applies none of the fixes on offer");
  assert.equal(fix(fixed.workspace, ["/tree"], () => true).texts.size, 0, "belay fix doesn't settle");
}

const script = (dialect) => (text) => {
  for (const { range } of readScript(text, { dialect }).commands) assertInside(range, text);
};

/** For each target: its inputs, and a function that throws if one is handled wrongly. */
export const TARGETS = {
  jinja: [textsEnding(/\.jinja$/, ...JINJA), (text) => checked({ "a.sls": text })],
  yaml: [textsEnding(/\.(sls|yml)$/), yaml],
  puppet: [
    textsEnding(/\.pp$/),
    (text) => {
      for (const fault of parseManifest(text).faults) assertInside(fault, text);
      checked({ "manifests/site.pp": text });
    },
  ],
  powershell: [textsEnding(/\.ps1$/, ...POWERSHELL), script("powershell")],
  cmd: [textsEnding(/\.cmd$/, ...CMD), script("cmd")],
  sh: [textsEnding(/\.sh$/, ...SHELL), script("sh")],
  fixes: [trees, fixes],
};
