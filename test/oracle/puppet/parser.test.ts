import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { dedent } from "../../../server/base/text/dedent.ts";
import { HOLD_SCRIPT } from "../../../server/puppet/fixes/hold-script.ts";
import { puppet } from "../../../server/puppet/front-end.ts";
import { syntax } from "../../../server/puppet/rules/syntax.ts";
import { upgradeWithoutLock } from "../../../server/puppet/rules/upgrade-without-lock.ts";
import { parseManifest } from "../../../server/puppet/syntax/parse.ts";
import { checkRule, workspaceOf } from "../../support/check.ts";
import { debianPackages } from "../../support/packages.ts";
import { snippetsIn } from "../../support/snippets.ts";
import { FIX_CASES, UNLOCKED_UPGRADES } from "../../unit/puppet/fix-cases.ts";
import { INVALID, VALID } from "../../unit/puppet/syntax-cases.ts";
import { mutationsOf } from "./mutations.ts";
import { askPuppet, complaintsOfPuppet, debianModules, manifestsUnder } from "./real-puppet.ts";

const MUTATIONS = Number(process.env.BELAY_MUTATIONS ?? 2000);

function verdictsOn(texts: string[]) {
  const complaints = complaintsOfPuppet(texts);
  return texts.map((text, index) => ({
    text,
    puppet: complaints[index],
    belay: parseManifest(text).faults[0]?.message,
  }));
}

test("Belay and Puppet agree on Debian's modules, and on the corners of the grammar", () => {
  const texts = manifestsUnder(debianModules()).map(({ text }) => text);
  expect(texts.length).toBeGreaterThan(250);
  const verdicts = verdictsOn([...texts, ...VALID, ...INVALID.map(([text]) => text)]);
  expect(verdicts.filter(({ puppet, belay }) => !puppet !== !belay)).toEqual([]);
});

test("Belay refuses no mutation that Puppet accepts, and nearly all that it refuses", () => {
  const texts = manifestsUnder(debianModules()).map(({ text }) => text);
  const verdicts = verdictsOn(mutationsOf(texts, MUTATIONS, 1));
  expect(verdicts.filter(({ puppet, belay }) => belay && !puppet)).toEqual([]);
  const broken = verdicts.filter(({ puppet }) => puppet);
  expect(broken.filter(({ belay }) => belay).length / broken.length).toBeGreaterThan(0.95);
});

test("Debian's modules have no findings", () => {
  const files = new Map(manifestsUnder(debianModules()).map(({ path, text }) => [path, text]));
  const report = check(workspaceOf(files, { folders: [debianModules()] }), [debianModules()]);
  expect(report).toMatchObject({ files: { length: files.size }, findings: [] });
});

test("Puppet accepts what the fixes write", () => {
  const fixed = [
    ...Object.values(FIX_CASES).flatMap((cases) => Object.values(cases).map(([, text]) => text)),
    ...Object.values(UNLOCKED_UPGRADES).flatMap(([source]) => [...checkRule(upgradeWithoutLock, { source }).values()]),
  ];
  expect(verdictsOn(fixed).filter(({ puppet }) => puppet)).toEqual([]);
});

test("Puppet parses every example and snippet, and compiles those that need no module", () => {
  const examples = puppet.rules.flatMap((rule) => [rule.good, ...(rule === syntax ? [] : [rule.bad])]);
  const texts = [...examples.flatMap(Object.values).map(dedent), ...Object.values(snippetsIn("puppet.json"))];
  expect(verdictsOn(texts).filter(({ puppet }) => puppet)).toEqual([]);
  const plain = texts.filter((text) => !/firewall|epp\(|puppet_agent/.test(text));
  expect(askPuppet("order.rb", plain)).toHaveLength(plain.length);
  expect(() => askPuppet("order.rb", ["exec { '/bin/true': return => 0 }"])).toThrow(/no parameter named 'return'/);
});

test("shellcheck accepts the script that holds the agent's locks", () => {
  debianPackages("shellcheck");
  expect(spawnSync("shellcheck", ["-"], { input: HOLD_SCRIPT, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
