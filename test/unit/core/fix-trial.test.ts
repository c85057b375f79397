import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { triedFixes } from "../../../server/analysis/fix-trial.ts";
import { fix } from "../../../server/analysis/fixer.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

const NOHUP = "    - name: nohup apt-get install -y salt-minion &\n";

/** For the findings that have fixes: how many of those are left after their trial. */
function trial(text) {
  const workspace = workspaceOf({ "init.sls": text });
  const fixable = check(workspace, [ROOT]).findings.filter(({ fixes }) => fixes.length > 0);
  const left = fixable.map((finding) => triedFixes(workspace, finding).length);
  return { left, changed: fix(workspace, [ROOT]).texts.size };
}

test("a fix that leaves the file sound passes", () => {
  expect(trial(`u:\n  cmd.run:\n${NOHUP}`)).toEqual({ left: [1], changed: 1 });
});

test("a fix that would give a state two different commands is withheld", () => {
  expect(trial(`u:\n  cmd.run:\n${NOHUP}${NOHUP}`)).toEqual({ left: [0], changed: 0 });
});

test("a fix that would break the YAML of another branch is withheld", () => {
  const text = "tools:\n  pkg.latest:\n    {% if pillar.a %}\n names:- curl\n{% endif %}\n";
  expect(trial(text)).toEqual({ left: [0], changed: 0 });
});

test.each([
  ["site.yml", "- hosts: all\n  tasks: []\n"],
  ["site.pp", "include a\n"],
])("edits that would break %s fail", (name, text) => {
  const workspace = workspaceOf({ [name]: text });
  const at = { path: `${ROOT}/${name}`, start: text.length, end: text.length };
  const fixes = ["# a note\n", "}"].map((added) => ({ title: added, edits: [{ at, text: added }] }));
  expect(triedFixes(workspace, { fixes })).toEqual([fixes[0]]);
});
