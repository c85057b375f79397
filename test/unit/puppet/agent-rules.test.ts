import { describe, test } from "vitest";
import { agentKilledInRun } from "../../../server/puppet/rules/agent-killed-in-run.ts";
import { applyExitCode } from "../../../server/puppet/rules/apply-exit-code.ts";
import { reloadAfterUpgrade } from "../../../server/puppet/rules/reload-after-upgrade.ts";
import { upgradeInRun } from "../../../server/puppet/rules/upgrade-in-run.ts";
import { upgradeWithoutLock } from "../../../server/puppet/rules/upgrade-without-lock.ts";
import { checkRule } from "../../support/check.ts";

const { raw } = String;
const each = (rule, sources: string[]) => test.each(sources)("%s", (source) => void checkRule(rule, { source }));

describe(upgradeInRun.id, () => {
  each(upgradeInRun, [
    "package { 'puppet-agent': ensure => latest } # warning: Package['puppet-agent'] upgrades the agent",
    "package { 'agent': name => 'openvox-agent', ensure => '8.19.0' } # warning:",
    "package { ['vim', 'puppet']: ensure => 'latest' } # warning: Package['puppet']",
    "package { 'puppet-agent': ensure => \"8.10.0-1${facts['os']['distro']['codename']}\" } # warning:",
    "exec { '/usr/bin/yum -y update puppet-agent': } # warning:",
    "exec { 'up': command => ['/usr/bin/dnf', 'upgrade', '-y', 'puppet-agent'] } # warning:",
    "exec { 'sudo sh -c \"apt-get update && apt-get install puppet-agent\"': } # warning:",
    "exec { 'dpkg -i /tmp/puppet-agent_8.10.0-1_amd64.deb': } # warning:",
    "package { 'agent': ensure => latest, provider => dpkg, source => '/a/puppet-agent_8.4.0-1_amd64.deb' } # warning:",
    "exec { 'systemd-run --wait apt-get install -y puppet-agent': } # warning:",
    "package { 'puppet-agent': ensure => latest, provider => chocolatey } # error: installer",
    "package { 'Puppet Agent (64-bit)': ensure => '8.10.0' } # error:",
    raw`package { 'agent': ensure => '8.10.0', source => 'C:\puppet-agent-8.10.0-x64.msi' } # error:`,
    `file { 'C:/a.msi': source => 'https://example.com/puppet-agent-x64-latest.msi' }
     package { 'agent': ensure => '8.10.0', source => 'C:/a.msi' } # error:`,
    raw`file { 'C:/a.msi': source => 'https://example.com/openvox-agent-8.19.0-x64.msi' }
     exec { 'up': command => 'Start-Process msiexec -ArgumentList "/qn /i C:\a.msi" -Wait', provider => powershell } # error:`,
    "exec { 'choco upgrade puppet-agent -y': } # error:",
    "if $facts['os']['family'] == 'windows' { package { 'puppet-agent': ensure => latest } } # error:",
    "if $::kernel == 'windows' { notice('a') }\npackage { 'puppet-agent': ensure => latest } # warning:",
    "package { 'puppet-agent': ensure => present }",
    "package { 'puppet-agent': }",
    "package { 'puppet-agent': ensure => held }",
    "package { 'puppet-agent': ensure => $wanted }",
    "package { 'puppet-agent': ensure => \"${wanted}-1\" }",
    "package { 'puppet-agent': ensure => $facts['aio_agent_version'] }",
    "package { 'puppet-agent': name => 'vim', ensure => latest }",
    "package { 'puppet': ensure => '8.10.0', provider => gem }",
    "package { 'puppet-agent': ensure => latest, noop => true }",
    "package { ['puppetdb', 'puppet8-release', 'puppetserver']: ensure => latest }",
    "exec { 'apt-get install --download-only puppet-agent': }",
    "exec { 'docker exec web apt-get install puppet-agent': }",
    "cron { 'up': command => 'yum -y update puppet-agent' }",
    "class puppet_agent::install { package { 'puppet-agent': ensure => latest } }",
  ]);
});

describe(upgradeWithoutLock.id, () => {
  const queue = "systemd-run yum -y update puppet-agent";
  each(upgradeWithoutLock, [
    raw`exec { 'cmd /c start /b msiexec /qn /i C:\puppet-agent-x64.msi': } # warning: --disable`,
    raw`scheduled_task { 'up':
       command   => 'C:\Windows\System32\msiexec.exe', # warning:
       arguments => '/qn /i C:\puppet-agent-x64.msi',
       trigger   => { schedule => once, start_time => '23:00' },
     }`,
    `file { '/opt/up.sh': content => "#!/bin/sh\\nyum -y update puppet-agent\\n" }
     exec { 'nohup /opt/up.sh &': } # warning:`,
    `exec { '${queue}': } # warning:\n-> exec { 'puppet agent --disable': }`,
    `exec { 'puppet agent --disable up && ${queue}': }`,
    `exec { 'puppet agent --disable': } -> exec { '${queue}': }`,
    `exec { 'systemd-run flock /opt/puppetlabs/puppet/cache/state/agent_catalog_run.lock yum update puppet-agent': }`,
    "exec { 'systemd-run /usr/local/sbin/upgrade-puppet-agent': }",
    `exec { 'systemd-run sh -c "/usr/local/bin/quiesce; yum update puppet-agent"': }`,
    "exec { 'systemd-run yum -y update nginx': }",
    "exec { 'yum -y update puppet-agent': }",
  ]);
});

describe(agentKilledInRun.id, () => {
  const unit = (path: string, text: string) => `file { '/etc/systemd/system/${path}': content => "${text}" }`;
  each(agentKilledInRun, [
    "exec { 'pkill puppet': } # error: kills the agent by name",
    "exec { 'killall -9 puppet': refreshonly => true } # error:",
    "exec { 'kill -TERM $(pgrep -f \"puppet agent\")': } # error:",
    "exec { \"ps aux | grep '[p]uppet agent' | awk '{print \\$2}' | xargs kill\": } # error:",
    "exec { 'taskkill /f /im puppet.exe': } # error:",
    "exec { 'taskkill /f /im ruby.exe': } # error:",
    "exec { 'systemctl kill puppet': } # error:",
    "exec { 'systemctl kill --kill-who main puppet': }",
    "exec { 'taskkill /im ruby.exe /fi \"USERNAME eq web\"': }",
    "exec { '/bin/true': refresh => 'pkill -f puppet' } # error:",
    "exec { '(sleep 60; pkill puppet) &': } # warning: if it is still going",
    "service { 'puppet': ensure => stopped, stop => 'pkill puppet' } # error:",
    "file { '/etc/a': } ~> service { 'puppet': restart => 'pkill puppet; puppet agent' } # error:",
    `${unit("puppet.service.d/a.conf", "KillMode=mixed")} ~> service { 'puppet': } # error: KillMode=process`,
    `${unit("puppet.service", "[Service]")} exec { 'systemctl restart puppet': } # error:`,
    `${unit("puppet.service", "KillMode=process")} ~> service { 'puppet': }`,
    `${unit("puppet.service.d/a.conf", "LimitNOFILE=9999")} ~> service { 'puppet': }`,
    `${unit("puppet.service.d/a.conf", "KillMode=mixed")} -> service { 'puppet': }`,
    "service { 'puppet': restart => 'pkill puppet' }",
    "exec { 'systemctl restart puppet': }",
    "exec { 'pkill -HUP puppet': }",
    "exec { 'pkill -USR1 -f \"puppet agent\"': }",
    "exec { 'pkill -0 puppet': }",
    "exec { 'pkill -f puppetserver': }",
    "exec { 'pkill puppetdb': }",
    "exec { 'kill $(cat /run/puppetlabs/agent.pid)': }",
    "exec { 'systemd-run --on-active=600 pkill puppet': }",
    'exec { "pkill ${process}": }',
    "@exec { 'pkill puppet': }",
    "@@exec { 'pkill puppet': }",
  ]);
});

describe(reloadAfterUpgrade.id, () => {
  const agent = "package { 'puppet-agent': ensure => latest }";
  const service = "service { 'puppet': restart => 'systemctl reload puppet' }";
  each(reloadAfterUpgrade, [
    `${agent} ~> exec { 'systemctl reload puppet': refreshonly => true } # warning:`,
    `${agent} ~> exec { 'systemctl daemon-reload': refreshonly => true } ~> ${service} # warning:`,
    `Package { notify => Service['puppet'] } ${agent} ${service} # warning:`,
    `${agent} ~> file { '/etc/a': } ~> ${service}`,
    `${agent} ~> service { 'puppet': }`,
    `${agent} ~> service { 'puppet': restart => $command }`,
    `${agent} ~> service { 'puppet': ensure => stopped, restart => 'systemctl reload puppet' }`,
    `package { 'puppet-agent': ensure => installed } ~> ${service}`,
    `if $facts['os']['family'] == 'FreeBSD' { ${agent} ~> ${service} }`,
  ]);
});

describe(applyExitCode.id, () => {
  each(applyExitCode, [
    'exec { "puppet apply --modulepath ${path} ${manifest}": } # warning:',
    "exec { 'puppet apply -t a.pp': }",
    "exec { 'puppet apply --test a.pp': }",
    "exec { 'puppet apply a.pp || true': }",
    "exec { 'puppet apply a.pp | logger': }",
    'exec { "puppet apply ${options} a.pp": }',
    "exec { \"puppet apply ${options} -e 'include a'\": }",
    "exec { 'kubectl apply -f puppet.yaml': }",
    "cron { 'a': command => 'puppet apply a.pp' }",
  ]);
  test.each([
    "puppet apply a.pp # warning:",
    "#!/bin/bash -e\npuppet apply a.pp # warning:\necho done",
    "puppet apply a.pp || exit 1 # warning:\necho done",
    "converge() {\n  puppet apply a.pp # warning:\n}\nconverge && echo done",
    "PUPPET=/opt/puppetlabs/bin/puppet\n$PUPPET apply a.pp # warning:",
    "exec puppet apply a.pp # warning:",
    "puppet apply a.pp\necho done",
    "set -e\nset +e\npuppet apply a.pp\necho done",
    "FLAGS=--detailed-exitcodes\npuppet apply $FLAGS a.pp",
    'puppet apply "$@"',
    'puppet apply "$@" a.pp',
    "echo 'run puppet apply a.pp'",
    "# puppet apply a.pp",
    `puppet apply -e 'notice("it works")'`,
    `puppet apply -e 'notice("first") include(base)' # warning:`,
  ])("in a script: %j", (script) => void checkRule(applyExitCode, { files: { "run.sh": script } }));
});
