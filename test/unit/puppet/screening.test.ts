import { expect, test } from "vitest";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { ROOT, treeOf } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";
import { compareModes } from "../../support/exhaustive.ts";

const compare = (files) => compareModes(memoryFiles(treeOf(files)), ROOT);
const classes = (bodies: Record<string, string>) =>
  Object.fromEntries(Object.entries(bodies).map(([name, text]) => [`modules/${name}/manifests/init.pp`, text]));

/** Each is a mistake whose parts lie in modules of their own, of which some hold no clue. */
const SPREAD = {
  "a process that is named in quotes": [`exec { 'Stop-Process -Name "ruby"': provider => powershell }`],
  "a collector": ["package { 'puppet-agent': }", "Package <| |> { ensure => latest }"],
  "an override": ["package { 'agent': name => 'puppet-agent' }", "Package['agent'] { ensure => latest }"],
  "a virtual resource": ["@package { 'agent': name => 'puppet-agent', ensure => latest }", "realize Package['agent']"],
  "a script": [`file { '/opt/patch': content => "#!/bin/sh\\nyum -y update puppet-agent" }`, "exec { '/opt/patch': }"],
  "a script that another runs": [
    `file { '/opt/inner.sh': content => 'pkill puppet' }`,
    `file { '/opt/outer.sh': content => '/opt/inner.sh' }`,
    "exec { 'sh /opt/outer.sh': }",
  ],
  "a notification by title": [
    "service { 'server': name => 'puppetserver' }",
    "if $busy { } else { file { '/a': notify => Service['server'] } }",
    "file { '/b': source => 'puppet:///modules/base/b', require => Service['server'] }",
  ],
  "an edge from a restart whose place is unknown": [
    "service { 'server': name => 'puppetserver', require => $needs, subscribe => File['/a'] } file { '/a': }",
    "if $busy { } else { file { '/b': source => 'puppet:///modules/base/b', require => Service['server'] } }",
  ],
  "a unit file": [
    "file { '/etc/systemd/system/puppet.service': content => '[Service]' }",
    "service { 'agent': name => 'puppet' }",
    "notify { 'changed': notify => Service['agent'] }",
  ],
  "a web server": [
    "file { '/etc/nginx/puppetmaster.conf': content => 'a', notify => Service['nginx'] }",
    "service { 'nginx': }",
  ],
  "a list at any path": [
    "ini_setting { 'a': path => '/etc/puppet/puppet.conf', setting => 'autosign', value => '/etc/names' }",
    "file { '/etc/names': content => '*' }",
  ],
  "an order through other code": [
    "firewall { '000 ssh': dport => 22, jump => accept, require => Package['filter'] }",
    "firewall { '999 rest': proto => all, jump => drop }",
    "package { 'filter': }",
  ],
};

test.each(Object.entries(SPREAD))("finds %s across the modules of a role", (_, bodies) => {
  const parts = Object.fromEntries(bodies.map((body, n) => [`m${n}`, `class m${n} { ${body} }`]));
  const { normal, differences } = compare(classes({ ...parts, web: `class web { include ${Object.keys(parts)} }` }));
  expect([normal.length, differences]).toEqual([1, []]);
});

const TOOL = "class tool ($package = 'vim', $version = present) { include tool::install }";
const INSTALL = "class tool::install { package { $tool::package: ensure => $tool::version } }";
const AGENT = "class agent ($v = present) { package { 'puppet-agent': ensure => $v } }";
const BASE = "class base { include agent }";

test.each([
  [
    "defaults",
    { base: BASE, agent: "class agent { package { 'puppet': } }" },
    "Package { ensure => latest } include base",
  ],
  ["an argument", { base: BASE, agent: AGENT }, "class { 'agent': v => latest } include base"],
  [
    "a node's name for a package",
    { base: "class base { package { $pkg: ensure => latest } }" },
    "$pkg = 'puppet' include base",
  ],
  ["a node's version", { base: "class base { package { 'puppet': ensure => $v } }" }, "$v = latest include base"],
  [
    "a parameter that another class reads",
    { tool: `${TOOL} ${INSTALL}` },
    "class { 'tool': package => 'puppet', version => latest }",
  ],
  [
    "a version that a class without clues sets",
    {
      tool: "class tool ($v) { }",
      pin: "class pin { class { 'tool': v => latest } }",
      base: "class base { package { 'puppet': ensure => $tool::v } }",
    },
    "include pin, base",
  ],
  [
    "a parameter that a class beside it reads",
    {
      tool: "class tool ($package) { }",
      pin: "class pin { class { 'tool': package => 'puppet' } }",
      base: "class base { package { $tool::package: ensure => latest } }",
    },
    "include pin, base",
  ],
  [
    "a function",
    { lib: "function lib::agent() { 'puppet' }", base: "class base { package { lib::agent(): ensure => latest } }" },
    "include base",
  ],
  [
    "a defined type",
    { pin: "define pin { package { $title: ensure => latest } }", base: "class base { pin { 'puppet': } }" },
    "include base",
  ],
])("follows %s into a shared base", (_, modules, node) => {
  const { normal, differences } = compare({ ...classes(modules), "manifests/site.pp": `node a { ${node} }` });
  expect([normal.length, differences]).toEqual([1, []]);
});

const HARMLESS = ["notify { 'N': }", "file { '/N': source => 'puppet:///modules/base/N' }", "exec { '/bin/check N': }"];
const ALONE = [
  "package { 'openvox-agent': ensure => $v }",
  "exec { 'systemctl restart puppetserver': }",
  "exec { 'puppet apply a.pp': }",
];

/** Classes that hold the parts above under conditions of their own, and roles that include some of them. */
function seededSite(dice: Dice) {
  const parts = [...dice.pick(Object.values(SPREAD)), dice.pick(ALONE), dice.pick(HARMLESS), dice.pick(HARMLESS)];
  const bodies = parts.map((part, n) => {
    const code = part.replaceAll("N'", `n${n}'`);
    const guarded = dice.pick([
      code,
      code,
      `if $fact${n} { ${code} }`,
      `case $kind${n} { a: { } b: { } c: { ${code} } }`,
    ]);
    const next =
      n + 1 < parts.length && dice.below(3) === 0 ? `${dice.pick(["include", "contain", "require"])} m${n + 1}` : "";
    return [`m${n}`, `class m${n} ($v = ${dice.pick(["present", "latest"])}) { ${guarded} ${next} }`];
  });
  const some = () =>
    bodies
      .filter(() => dice.below(4) > 0)
      .map(([name]) => `include ${name}`)
      .join(" ");
  const pinned = () =>
    dice.pick(["", "", `class { 'm${parts.length - 3}': v => ${dice.pick(["present", "latest"])} }`]);
  return {
    ...classes({ ...Object.fromEntries(bodies), base: `class base { ${some()} }` }),
    "modules/role/manifests/a.pp": `class role::a { ${pinned()} include base }`,
    "modules/role/manifests/b.pp": `class role::b { ${some()} }`,
    ...(dice.below(2) === 0 && { "manifests/site.pp": "node a { include role::a } node b { include role::b }" }),
    ...(dice.below(3) === 0 && { "data/nodes/a.yaml": `m${parts.length - 3}::v: latest` }),
  };
}

test("seeded sites get the same findings with and without the screening", () => {
  const dice = new Dice(1);
  let findings = 0;
  for (let round = 0; round < 150; round++) {
    const site = seededSite(dice);
    const { normal, differences } = compare(site);
    expect(differences, JSON.stringify(site, undefined, 1)).toEqual([]);
    findings += normal.length;
  }
  expect(findings).toBeGreaterThan(100);
});
