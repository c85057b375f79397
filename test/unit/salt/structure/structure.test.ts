import { expect, test } from "vitest";
import { STRUCTURE_RULES, VALUE_RULES } from "../../../../server/salt/rules/registry.ts";
import { checkRule, findingsIn } from "../../../support/check.ts";
import { STRUCTURE_CASES } from "./cases.ts";
import { PILLAR_CASES } from "./pillar.cases.ts";
import { VALUE_CASES } from "./values.cases.ts";

test.for([...STRUCTURE_CASES, ...VALUE_CASES, ...PILLAR_CASES].map((each) => [each.title, each]))(
  "%s",
  ([, { rule, files, fixed, options }]) => {
    checkRule(rule, { files, fixed, options });
    const findings = findingsIn(files, options);
    const others = [...STRUCTURE_RULES, ...VALUE_RULES].map(({ id }) => id).filter((id) => id !== rule.id);
    expect(
      findings.filter((finding) => others.includes(finding.rule)),
      "one cause, one finding",
    ).toEqual([]);
    if (!fixed)
      expect(findings.filter((finding) => finding.rule === rule.id).flatMap(({ fixes }) => fixes)).toEqual([]);
  },
);

test("a slip in a tag doesn't hide that the tag is never closed", () => {
  const rules = findingsIn({ "web.sls": "{% if 'a' | lowr %}" }).map(({ rule }) => rule);
  expect(rules).toEqual(["salt/syntax", "salt/unknown-name"]);
});
