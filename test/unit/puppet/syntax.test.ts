import fc from "fast-check";
import { expect, test } from "vitest";
import { syntax } from "../../../server/puppet/rules/syntax.ts";
import { parseManifest } from "../../../server/puppet/syntax/parse.ts";
import { checkRule, findingsIn } from "../../support/check.ts";
import { INVALID, VALID } from "./syntax-cases.ts";

test.each(VALID)("accepts %j", (text) => {
  expect(parseManifest(text).faults).toEqual([]);
});

test.each(INVALID)("marks the fault in %j", (text, marked, message) => {
  const [fault] = parseManifest(text).faults;
  expect(text.slice(fault.start, fault.end)).toBe(marked);
  expect(fault.message).toContain(message);
});

test("reports only the first fault", () => {
  checkRule(syntax, { source: "$a = = 1 # error: Expected a value\n$b = = 2" });
});

test("still judges what lies around a broken statement, in a class that is not closed", () => {
  const findings = findingsIn({ "a.pp": "class a {\n  file { 'b' => { } }\n  exec { 'pkill puppet': }\n" });
  expect(findings.map(({ rule, line }) => [rule, line])).toEqual([
    ["puppet/syntax", 2],
    ["puppet/agent-killed-in-run", 3],
  ]);
});

const POLICY = Buffer.from([0x8f, 0xff, 0x7c, 0xf9, 1, 0, 0, 0]);

test.for([
  { "modules/web/files/web.pp": POLICY },
  { "policy/web.pp": POLICY, "policy/web.te": "module web 1.0;" },
  { "web/web.pp": POLICY, "web/init.sls": "a: test.nop" },
])("leaves a compiled SELinux policy alone: %#", (files) => expect(findingsIn(files)).toEqual([]));

test.for(["site.pp", "modules/selinux/manifests/init.pp"])("says that %s is not text", (path) => {
  expect(findingsIn({ [path]: POLICY }).map(({ message }) => message)).toEqual([expect.stringContaining("not UTF-8")]);
});

test("leaves Pascal alone", () => {
  expect(findingsIn({ "crt.pp": "{ Screen }\nunit crt;\ninterface\nend." })).toEqual([]);
});

test.each(["[", "(", "{", "!", '"${', "if $a {", "$a = ", "a { b: c => ", "a.b |$c| {", "$a ? ", "}", "@(A)\n"])(
  "gets through %j nested 5,000 deep",
  (opener) => {
    expect(parseManifest(opener.repeat(5000)).faults.length).toBeGreaterThan(0);
  },
);

test("any text gives findings within it, and no exception", () => {
  const words = [...new Set(VALID.join(" ").match(/\w+|\s|[^\w\s]{1,2}/g)), "'puppet'", "exec", "package"];
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const isSound = (text: string) =>
    findingsIn(new Map([["/tree/a.pp", `notice('puppet') ${text}`]])).every(
      ({ at }) => at.start <= at.end && at.end <= text.length + 17,
    );
  fc.assert(fc.property(texts, isSound), { seed: 7, numRuns: 1000 });
});
