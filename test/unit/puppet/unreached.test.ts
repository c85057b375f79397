import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";

const rulesIn = (text: string) => findingsIn({ "manifests/site.pp": text }).map(({ rule }) => rule);
const kill = (guard = "") => `exec { '/usr/bin/pkill -9 puppet': ${guard} }`;

test.for([
  kill("onlyif => false"),
  kill("onlyif => '/bin/false'"),
  kill("unless => 'true'"),
  `fail('retired')\n${kill()}`,
])("%s never runs", (text) => expect(rulesIn(text)).toEqual([]));

test.for([kill("onlyif => '/usr/bin/test -e /go'"), `if $facts['old'] { fail('retired') }\n${kill()}`])(
  "%s may run",
  (text) => expect(rulesIn(text)).toEqual(["puppet/agent-killed-in-run"]),
);

test.for([
  ["Firewall { before => Firewall['999 drop'] }", []],
  ["notice('debian')", ["puppet/firewall-lockout"]],
])("where a case has %s for one system, the findings are %j", ([statement, expected]) => {
  const text = `
    case $facts['os']['family'] { 'Debian': { ${statement} } default: {} }
    firewall { '999 drop': proto => 'all', jump => 'drop', before => undef }
    firewall { '100 ssh': proto => 'tcp', dport => 22, jump => 'accept' }`;
  expect(rulesIn(text)).toEqual(expected);
});
