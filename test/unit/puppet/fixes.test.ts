import { describe, expect, test } from "vitest";
import { applyExitCode } from "../../../server/puppet/rules/apply-exit-code.ts";
import { reloadAfterUpgrade } from "../../../server/puppet/rules/reload-after-upgrade.ts";
import { upgradeWithoutLock } from "../../../server/puppet/rules/upgrade-without-lock.ts";
import { checkRule, findingsIn } from "../../support/check.ts";
import { FIX_CASES, UNLOCKED_UPGRADES } from "./fix-cases.ts";

describe.each([applyExitCode, reloadAfterUpgrade])("$id", (rule) => {
  test.each(Object.entries(FIX_CASES[rule.id]))("fixes %s", (_, [source, fixed]) => {
    checkRule(rule, { source, fixed });
  });
});

test.each(Object.entries(UNLOCKED_UPGRADES))("holds runs off an upgrade through %s", (_, [source, command]) => {
  const [fixed] = checkRule(upgradeWithoutLock, { source }).values();
  expect(fixed).toContain(command);
  expect(fixed).toMatch(/^(class.*\n|define.*\n)? *unless defined\(File\['\/usr\/local\/sbin\/puppet-hold'\]\)/);
  expect(fixed).toMatch(/require => .*File\['\/usr\/local\/sbin\/puppet-hold'\]/);
});

test.each([
  [
    "set -e\npuppet apply a.pp >log\necho ok",
    "set -e\npuppet apply --detailed-exitcodes a.pp >log || test $? -eq 2\necho ok",
  ],
  [
    "if ! sudo puppet apply a.pp; then exit 1; fi",
    "if ! { sudo puppet apply --detailed-exitcodes a.pp || test $? -eq 2; }; then exit 1; fi",
  ],
  [
    'puppet apply a.pp\necho "gave $?"\nRETRIES=2',
    'puppet apply --detailed-exitcodes a.pp || test $? -eq 2\necho "gave $?"\nRETRIES=2',
  ],
  ['puppet apply "$1"\nrc=$?', 'puppet apply --detailed-exitcodes "$1" || test $? -eq 2\nrc=$?'],
  ["A=1 \\\n  puppet apply \\\n  a.pp", "A=1 \\\n  puppet apply --detailed-exitcodes \\\n  a.pp || test $? -eq 2"],
  [
    "set -eo pipefail\npuppet apply a.pp | tee log",
    "set -eo pipefail\n{ puppet apply --detailed-exitcodes a.pp || test $? -eq 2; } | tee log",
  ],
])("fixes the script %j", (script, fixed) => {
  const [finding] = findingsIn({ "run.sh": script });
  const edits = finding.fixes[0].edits.toReversed();
  expect(
    edits.reduce((text, { at, text: added }) => text.slice(0, at.start) + added + text.slice(at.end), script),
  ).toBe(fixed);
});

test.each([
  [
    "a class whose other resources must still refresh",
    `
    class install { package { 'puppet-agent': ensure => latest } file { '/etc/puppet/puppet.conf': } }
    include install
    service { 'puppet': restart => 'systemctl reload puppet', subscribe => Class['install'] }`,
  ],
  [
    "a notification that serves other packages",
    `
    package { ['puppet-agent', 'facter']: ensure => latest, notify => Service['puppet'] }
    service { 'puppet': restart => 'systemctl reload puppet' }`,
  ],
  [
    "a require that would hide a default",
    `
    Service { require => File['/etc/a'] }
    package { 'puppet-agent': ensure => latest }
    service { 'puppet': restart => 'systemctl reload puppet', subscribe => Package['puppet-agent'] }`,
  ],
  [
    "a script that detaches the upgrade itself",
    `
    file { '/opt/up.sh': content => "#!/bin/sh\\nsystemd-run yum -y update puppet-agent\\n" }
    exec { 'nohup /opt/up.sh &': }`,
  ],
  [
    "a defined type that runs any command",
    `
    define run ($cmd) { exec { $title: command => $cmd } }
    run { 'a': cmd => 'puppet apply a.pp' }`,
  ],
  [
    "a defined type that runs any subcommand",
    `
    define run ($sub) { exec { "puppet \${sub} && touch /done": } }
    run { 'a': sub => 'apply a.pp' }`,
  ],
  ["a loop over commands", "['puppet apply a.pp', 'make'].each |$cmd| { exec { $cmd: } }"],
  [
    "a command that a branch picks",
    "if $a { $cmd = 'puppet apply a.pp' } else { $cmd = 'make' } exec { 'x': command => $cmd }",
  ],
  ["a command that is a parameter", "class m ($cmd = 'puppet apply a.pp') { exec { 'x': command => $cmd } }"],
  ["exit codes that are a parameter", "class m ($ok = 0) { exec { 'puppet apply a.pp': returns => $ok } }"],
  [
    "a defined type that detaches any command",
    `
    define later ($cmd) { exec { $title: command => "systemd-run \${cmd}" } }
    later { 'a': cmd => 'yum -y update puppet-agent' }`,
  ],
  [
    "a defined type that notifies for any package",
    `
    define managed ($service) { package { $title: ensure => latest, notify => Service[$service] } }
    managed { 'puppet-agent': service => 'puppet' }
    service { 'puppet': restart => 'systemctl reload puppet' }`,
  ],
  [
    "a loop over packages that Hiera can add to",
    `
    class m ($names = ['puppet-agent']) {
      $names.each |$name| { package { $name: ensure => latest } ~> Service['puppet'] }
      service { 'puppet': restart => 'systemctl reload puppet' }
    }`,
  ],
  [
    "a notification that a branch picks",
    `
    if $a { $whom = Service['puppet'] } else { $whom = Service['pxp-agent'] }
    package { 'puppet-agent': ensure => latest, notify => $whom }
    service { 'puppet': restart => 'systemctl reload puppet' }`,
  ],
  [
    "a class that holds a file for other nodes",
    `
    class install ($configure = false) {
      package { 'puppet-agent': ensure => latest }
      if $configure { file { '/etc/puppet/puppet.conf': } }
    }
    include install
    service { 'puppet': restart => 'systemctl reload puppet', subscribe => Class['install'] }`,
  ],
  [
    "a class that holds another service for other nodes",
    `
    class daemon ($pxp = false) {
      service { 'puppet': restart => 'systemctl reload puppet' }
      if $pxp { service { 'pxp-agent': } }
    }
    include daemon
    package { 'puppet-agent': ensure => latest, notify => Class['daemon'] }`,
  ],
  ["exit codes from a splat", "$all = { returns => 0 } exec { 'x': command => 'puppet apply a.pp', * => $all }"],
  ["a guard", "exec { '/bin/true': unless => 'puppet apply --noop a.pp' }"],
  ["an exec that accepts failures of its own", "exec { 'puppet apply a.pp': returns => [0, 1] }"],
  [
    "a Windows task",
    String.raw`exec { 'schtasks /create /tn up /sc once /st 23:00 /tr "msiexec /qn /i C:\puppet-agent-x64.msi"': }`,
  ],
])("offers no fix for %s", (_, source) => {
  const findings = findingsIn({ "site.pp": source }).filter(({ rule }) => rule !== "puppet/upgrade-in-run");
  expect(findings.map(({ fixes }) => fixes)).toEqual([[]]);
});

test("offers no fix that would hide the status from a script that looks for changes", () => {
  const findings = findingsIn({ "run.sh": "puppet apply a.pp\nrc=$?\nif [ $rc -eq 2 ]; then echo changed; fi\n" });
  expect(findings.map(({ fixes }) => fixes)).toEqual([[]]);
});
