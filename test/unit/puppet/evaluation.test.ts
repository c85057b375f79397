import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { Project } from "../../../server/puppet/project/project.ts";
import { upgradeInRun } from "../../../server/puppet/rules/upgrade-in-run.ts";
import { checkRule, findingsIn, ROOT, treeOf, workspaceOf } from "../../support/check.ts";

const AGENT = "package { 'puppet-agent': ensure => $v }";
const module = (name: string, text: string) => ({ [`modules/${name}/manifests/init.pp`]: text });

test.each([
  "$v = $facts['os']['name'] ? { 'Rocky' => latest, default => present }",
  "case $::osfamily { /^(Debian|Suse)$/: { $v = present } default: { $v = latest } }",
  "$v = { 'RedHat' => latest, 'Debian' => present }[$facts['os']['family']]",
  "if $a { $v = present } elsif $b { if $c { $v = present } else { $v = latest } }",
  "unless $facts['frozen'] { $v = latest }",
  "$v = lookup('v', String, 'first', 'latest')",
  "$v = lookup('v', { 'default_value' => 'latest' })",
  "$v = pick(undef, '', 'LATEST'.downcase)",
  "[$w, $v] = ['a', sprintf('%d.%s', 8, '1')]",
  "$v = ({ a => { b => present } } + { a => { b => latest } }).dig('a', 'b')",
  '$v = [1, 2, 3].filter |$n| { $n * 2 > 5 }.map |$n| { "8.${n}" }[0]',
  "function newest($it = latest) { if true { return $it } present } $v = newest()",
  "$v = @(END)\n  latest\n  |- END\n",
  "class p { $v = latest } $v = $p::v",
  "$v = union(['m'], ['latest']).sort.delete('m').reverse[0]",
  "$v = ['test'].prefix('la').suffix('')[0]",
  "$v = deep_merge({ a => { b => latest } }, { a => { c => present } })['a']['b']",
  "$v = ({ a => present, b => latest } - ['a']).values[0]",
  "$v = Array(assert_type(String, 'latest'), true)[0]",
  "$v = Sensitive.new('latest').unwrap",
  "$v = { a => test }.reduce('la') |$memo, $pair| { [$memo, $pair[1]].join }",
  "$v = 'LATEST'.then |$it| { $it.downcase }",
  "$v = hiera_array('v', ['latest'])[0]",
  "if 80 =~ Integer[1, 65535] { $v = latest }",
  "if versioncmp('7.10', '7.9') > 0 { $v = latest }",
  "$v = [1, 2].map |$n| { if $n == 1 { next('present') } 'latest' }[1]",
])("knows the version after %j", (code) => {
  checkRule(upgradeInRun, { source: `${code}\n${AGENT} # warning:` });
});

test.each([
  "$v = lookup('v')",
  "$v = pick($given, 'latest')",
  "$v = other::function('latest')",
  "$on = false $v = $on ? { true => latest, false => present }",
  "if $a { $w = latest } if !$a { $v = $w }",
  "if $::osfamily == 'Debian' and $facts['os']['name'] == 'Rocky' { $v = latest }",
  "class other { $v = latest } include other",
  "[1].each |$n| { $v = latest }",
  "$v = ['present', 'latest'].map |$it| { if $it == 'latest' { break() } $it }[-1]",
  "function first() { ['present'].each |$it| { return $it } 'latest' } $v = first()",
  "if undef =~ String[1] { $v = latest }",
  "if [1].any |$n| { $n > 1 } or [1, 2].all |$n| { $n > 1 } { $v = latest }",
  "$v = 'on' ? { Enum['on', 'yes'] => present, default => latest }",
  "if has_key({ a => 1 }, 'b') or versioncmp('7.1.0', '8.0.0') >= 0 { $v = latest }",
])("makes no guess after %j", (code) => {
  checkRule(upgradeInRun, { source: `${code}\n${AGENT}` });
});

test.each([
  "Package { ensure => latest } package { 'puppet-agent': }",
  "class a { package { 'puppet-agent': } } Package { ensure => latest } include a",
  "package { default: ensure => latest; 'puppet-agent': ; }",
  "package { 'puppet-agent': * => { ensure => latest } }",
  "Package <| tag == 'core' |> { ensure => latest } package { 'puppet-agent': tag => core }",
  "class a { package { 'puppet-agent': } } class b inherits a { Package['puppet-agent'] { ensure => latest } }",
  "@package { 'puppet-agent': ensure => latest } realize Package['puppet-agent']",
  "stdlib::ensure_packages(['puppet-agent'], { ensure => latest })",
  "ensure_resource('package', 'puppet-agent', { ensure => latest })",
  "create_resources(package, { 'puppet-agent' => {} }, { ensure => latest })",
  "Resource['package'] { 'puppet-agent': ensure => latest }",
  "{ 'puppet-agent' => latest }.each |$name, $v| { package { $name: ensure => $v } }",
  "$facts['disks'].each |$disk| { package { 'puppet-agent': ensure => latest } }",
  "define a ($v = latest) { b { $title: v => $v } } define b ($v) { package { $name: ensure => $v } } a { 'puppet': }",
  "node 'a' { notice('a') } node /b/ { package { 'puppet-agent': ensure => latest } }",
])("follows %s", (code) => {
  checkRule(upgradeInRun, { source: `${code} # warning:` });
});

test("judges a class as the tree declares it, and with its defaults only where nothing does", () => {
  const agent = `class agent ($v = latest) { ${AGENT} }`;
  checkRule(upgradeInRun, {
    files: { ...module("agent", agent), "manifests/site.pp": "class { 'agent': v => present }" },
  });
  const example = { "modules/agent/examples/init.pp": "class { 'agent': v => present }" };
  checkRule(upgradeInRun, { files: { ...module("agent", `${agent} # warning:`), ...example } });
});

test("follows a role into a general module that is given the agent's name", () => {
  checkRule(upgradeInRun, {
    files: {
      "environment.conf": "modulepath = own:vendor:$basemodulepath",
      "manifests/nodes.pp": "node default { include role }",
      "own/role/manifests/init.pp": "class role { class { 'tool': package => 'puppet-agent' } }",
      "vendor/tool/manifests/init.pp": 'class tool ($package) { contain "${module_name}::install" }',
      "vendor/tool/manifests/install.pp":
        "class tool::install { package { $tool::package: ensure => latest } } # warning:",
    },
  });
});

test("takes parameters from Hiera's data", () => {
  const agent = `class agent ($v = latest) { ${AGENT} }`;
  const pinned = { "data/common.yaml": "agent::v: present" };
  checkRule(upgradeInRun, { files: { ...module("agent", agent), ...pinned } });
  checkRule(upgradeInRun, { files: { ...module("agent", agent), "data/common.yaml": "agent::v: '%{facts.v}'" } });
  const canary = { "data/nodes/canary.yaml": "agent::v: latest" };
  checkRule(upgradeInRun, { files: { ...module("agent", `${agent} # warning:`), ...pinned, ...canary } });
  checkRule(upgradeInRun, {
    files: {
      ...module("base", "class base { create_resources(package, lookup('packages')) } # warning:"),
      "hieradata/common.yaml": "packages:\n  puppet-agent:\n    ensure: latest",
    },
  });
});

test("follows an exec into a script of its module", () => {
  const script = "file { '/opt/patch': source => \"puppet:///modules/${module_name}/patch\" }";
  checkRule(upgradeInRun, {
    files: {
      ...module("patch", `class patch { ${script} -> exec { '/opt/patch': } } # warning:`),
      "modules/patch/files/patch": "#!/bin/sh\nyum -y update puppet-agent",
    },
  });
});

test("finds an EPP template that is named without its ending", () => {
  const script = "file { '/opt/patch': content => epp('patch/run') }";
  checkRule(upgradeInRun, {
    files: {
      ...module("patch", `class patch { ${script} -> exec { '/opt/patch': } } # warning:`),
      "modules/patch/templates/run.epp": "#!/bin/sh\nyum -y update puppet-agent",
    },
  });
});

test("follows a reference to a class that is written as text", () => {
  const source = `
class srv::service { service { 'puppetserver': } }
file { '/etc/default/puppetserver': content => 'x', notify => 'Class[Srv::Service]' }
include srv::service
file { '/etc/motd': source => 'puppet:///modules/base/motd' }`;
  expect(findingsIn({ "site.pp": source })).toMatchObject([{ rule: "puppet/server-restart-in-run" }]);
});

test("sees an edit of another file", () => {
  const tree = treeOf({ ...module("agent", `class agent ($v) { ${AGENT} }`), "manifests/site.pp": "include agent" });
  const workspace = workspaceOf(tree);
  expect(check(workspace, [ROOT]).findings).toEqual([]);
  tree.set(`${ROOT}/manifests/site.pp`, "class { 'agent': v => latest }");
  workspace.edited(`${ROOT}/manifests/site.pp`);
  expect(check(workspace, [ROOT]).findings).toMatchObject([
    { related: [{ message: "Class['agent'] is declared here." }] },
  ]);
});

test("a comment above a resource silences it", () => {
  const source = `# belay: ignore ${upgradeInRun.id}\npackage { 'puppet':\n  ensure => latest,\n}`;
  checkRule(upgradeInRun, { source: `${source}\npackage { 'puppet-agent': ensure => latest } # warning:` });
});

const numbered = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");
const doubling = (step: string) => numbered(200, (n) => `$a${n + 1} = ${step.replaceAll("A", `$a${n}`)}`);

test.each([
  [
    "classes that inherit from each other",
    "class a inherits b { contain b } class b inherits a { contain a $x = $a::x }",
  ],
  ["a function that calls itself", "function f($n) { f($n) + f($n) } f(1)"],
  ["a walk of unknown data", "function f($it, $n) { $it.each |$x| { f($x, $n + 1) } } f($facts['tree'], 0)"],
  ["a type that walks up an unknown path", "define d () { d { dirname($title): } } d { $facts['home']: }"],
  [
    "a cycle",
    "exec { 'systemctl restart puppetserver': } -> file { '/a': before => Exec['systemctl restart puppetserver'] }",
  ],
])("gets through %s", (_, code) => {
  const findings = findingsIn({ "site.pp": `package { 'puppet': ensure => latest }\n${code}` });
  expect(findings.map(({ rule }) => rule)).toEqual([upgradeInRun.id]);
});

test.each([
  [
    "the last of 100 branches",
    `case $role { ${numbered(100, (n) => `r${n}: { $v = present }`)} last: { $v = latest } }`,
  ],
  ["a function that calls itself 30 times", "function f($n) { if $n > 0 { f($n - 1) } else { latest } } $v = f(30)"],
  ["a text of 300,000 characters", `$text = '${"x".repeat(300_000)},latest' $v = $text.split(',')[1]`],
])("follows %s", (_, code) => {
  checkRule(upgradeInRun, { source: `${code}\n${AGENT} # warning:` });
});

test("follows a type that declares itself to the end of its data", () => {
  const agent = `package { 'puppet-agent': ensure => latest } # warning:`;
  checkRule(upgradeInRun, {
    source: `define d ($n) { if $n > 0 { d { "d\${n}": n => $n - 1 } } else {\n${agent}\n} } d { a: n => 20 }`,
  });
});

test("a pattern decides a branch however long the text is", () => {
  checkRule(upgradeInRun, { source: `if '${"a".repeat(500)}' =~ /^(a|b)+c$/ { $v = latest }\n${AGENT}` });
});

test("takes the last of 100 values from Hiera, and the end of a long list", () => {
  const hosts = Array.from({ length: 100 }, (_, n) => [
    `data/nodes/n${100 + n}.yaml`,
    `agent::v: [${n < 99 ? `v${n}` : `${"a, ".repeat(6000)}latest`}]`,
  ]);
  const agent = "class agent ($v) { package { 'puppet-agent': ensure => $v[-1] } } # warning:";
  checkRule(upgradeInRun, { files: { ...Object.fromEntries(hosts), ...module("agent", agent) } });
});

test("one role's data is not tried in another role", () => {
  const tree = (mark: string, role: string) => ({
    ...module("agent", `class agent ($v = present) { ${AGENT} }${mark}`),
    "modules/role/manifests/web.pp": "class role::web { include agent }",
    "modules/role/manifests/db.pp": "class role::db { }",
    [`hieradata/role/common/${role}.yaml`]: "agent::v: latest",
  });
  checkRule(upgradeInRun, { files: tree("", "db") });
  checkRule(upgradeInRun, { files: tree(" # warning:", "web") });
  checkRule(upgradeInRun, { files: tree(" # warning:", "no_such_class") });
});

test("a finding in a costly class stays when unrelated modules are added", () => {
  const list = (count: number) => `[${"1,".repeat(count)}]`;
  const branches = numbered(8, (n) => `r${n}: { $v = ${n < 7 ? "present" : "latest"} }`);
  const costly = `class a { ${list(100)}.each |$n| { ${list(100)} } case $role { ${branches} }\n${AGENT} } # warning:`;
  checkRule(upgradeInRun, {
    files: {
      ...module("a", costly),
      ...module(
        "b",
        numbered(3000, (n) => `class b::c${n} {}`),
      ),
    },
  });
});

test.each([
  ["a long sum", "200 levels", `$a = 1${" + 1".repeat(5000)}`],
  ["a chain of classes", "200 levels", `include c0\n${numbered(300, (n) => `class c${n} { include c${n + 1} }`)}`],
  ["a line of heirs", "200 levels", `include c0\n${numbered(300, (n) => `class c${n} inherits c${n + 1} {}`)}`],
  ["a chain of defined types", "200 levels", `d0 { x: }\n${numbered(300, (n) => `define d${n} { d${n + 1} { x: } }`)}`],
  ["a type that declares itself for ever", "200 levels", 'define a () { a { "${title}1": } } a { "x": }'],
  [
    "loops in loops",
    "1,000,000 steps",
    `$a = [${"1,".repeat(200)}] $a.each |$x| { $a.each |$y| { [${"1,".repeat(200)}] } }`,
  ],
  ["a string that doubles", "5,000,000 items", `$a0 = 'x'\n${doubling('"AA"')}`],
  ["a list that doubles", "5,000,000 items", `$a0 = ['x']\n${doubling("[A, A]")}`],
  ["a list that deepens", "5,000,000 items", `$a0 = ['x']\n${doubling("[[[[[[[[[[[[[[[[[[[[A]]]]]]]]]]]]]]]]]]]]")}`],
  ["a slow pattern", "1 second", `if '${"a".repeat(60)}!' =~ /^(a+)+$/ { notice(1) }`],
  ["a command in too many wrappers", "50 others", `exec { '${"sudo ".repeat(60)}ls': }`],
])("%s gets one note that names the limit of %s", (_, limit, code) => {
  const findings = findingsIn({ "site.pp": `\npackage { 'puppet': ensure => latest }\n${code}` });
  expect(findings.toSorted((a, b) => a.rule.localeCompare(b.rule))).toMatchObject([
    { rule: "puppet/syntax", severity: "info", message: expect.stringContaining(limit) },
    { rule: upgradeInRun.id },
  ]);
});

test("a limit that keeps an edge out of the catalog invents no finding", () => {
  const source = `service { 'puppetserver': subscribe => File['/a'] } file { '/a': }
    file { '/etc/motd': source => 'puppet:///modules/base/motd' }
    $a = [${"1,".repeat(200)}] $a.each |$x| { $a.each |$y| { [${"1,".repeat(200)}] } }
    File['/etc/motd'] -> Service['puppetserver']`;
  expect(findingsIn({ "site.pp": source })).toMatchObject([{ rule: "puppet/syntax", severity: "info" }]);
});

test("finds the way to a class at the end of a very long chain", () => {
  const chain = numbered(8000, (n) => `class c${n} { include c${n + 1} }`);
  const workspace = workspaceOf({ "manifests/chain.pp": chain, "manifests/last.pp": "class c8000 {}" });
  const names = new Project(workspace, `${ROOT}/manifests/last.pp`).unitsLeadingHere().map(({ name }) => name);
  expect([names.length, names[0], names.at(-1)]).toEqual([8001, "c0", "c8000"]);
});
