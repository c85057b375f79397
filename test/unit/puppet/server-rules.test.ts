import { describe, test } from "vitest";
import { autosignAll } from "../../../server/puppet/rules/autosign-all.ts";
import { firewallLockout } from "../../../server/puppet/rules/firewall-lockout.ts";
import { selfServedServer } from "../../../server/puppet/rules/self-served-server.ts";
import { serverRestartInRun } from "../../../server/puppet/rules/server-restart-in-run.ts";
import { checkRule } from "../../support/check.ts";

const each = (rule, sources: string[]) => test.each(sources)("%s", (source) => void checkRule(rule, { source }));

describe(serverRestartInRun.id, () => {
  const restart = "file { '/etc/a': content => 'a' } ~> service { 'puppetserver': }";
  const fetch = "file { '/etc/b': source => 'puppet:///modules/m/b' }";
  each(serverRestartInRun, [
    `${restart} # warning: before File['/etc/b']\n${fetch}`,
    `${fetch} <- exec { 'systemctl restart openvox-server': } # warning:`,
    `class late { ${fetch} } stage { 'last': require => Stage['main'] } class { 'late': stage => last } ${restart} # warning:`,
    `define late () { ${fetch} } late { 'a': } ${restart} # warning:`,
    `exec { 'systemctl restart --no-block puppetserver && sleep 5': } ${fetch} # warning:`,
    `exec { 'systemd-run systemctl restart puppetserver': } ${fetch} # warning:`,
    `${fetch} ${restart}`,
    `service { 'puppetserver': } ${fetch}`,
    `service { 'puppetserver': subscribe => File['/etc/a'] } ${fetch} file { '/etc/a': }`,
    `${restart} file { '/etc/b': source => 'puppet://other/modules/m/b' }`,
    `${restart} file { '/etc/b': source => 'puppet:///modules/m/b', before => $somewhere }`,
    `${restart} exec { 'curl -k --retry 60 https://localhost:8140/status/v1/simple': } ${fetch}`,
    `file { '/etc/a': } ~> service { 'puppetserver': restart => 'systemctl reload puppetserver' } ${fetch}`,
    `exec { 'systemd-run --on-active=600 systemctl restart puppetserver': } ${fetch}`,
  ]);

  test("sees files in a module that has nothing else to do with Puppet", () => {
    checkRule(serverRestartInRun, {
      files: {
        "manifests/site.pp": "include primary, motd",
        "modules/motd/manifests/init.pp": `class motd { ${fetch} }`,
        "modules/primary/manifests/init.pp": `class primary { ${restart} } # warning:`,
      },
    });
  });
});

describe(selfServedServer.id, () => {
  const path = "/etc/puppetlabs/puppetserver/conf.d/webserver.conf";
  const config = `file { '${path}': content => 'a' }`;
  const server = "service { 'puppetserver': }";
  each(selfServedServer, [
    `${config} ~> ${server} # info: webserver.conf`,
    `hocon_setting { 'port': path => '${path}' } ~> ${server} # info:`,
    `file { '/etc/puppetlabs/puppet/ssl/certs/ca.pem': source => '/a' } ~> exec { 'systemctl restart puppetserver': } # info:`,
    `file { '/etc/httpd/conf.d/puppetmaster.conf': content => 'a' } ~> service { 'httpd': } # info:`,
    `${config} ~> exec { 'systemctl daemon-reload': } ~> ${server} # info:`,
    `file { '/etc/httpd/conf.d/puppetmaster_passenger.conf': content => 'a' } ~> service { 'httpd': } # info:`,
    `file { '/var/lib/puppetmaster/ssl/certs/ca.pem': content => 'a' } ~> service { 'httpd': } # info:`,
    `${config} -> ${server}`,
    `${config} ~> exec { '/usr/local/bin/check': } ~> ${server}`,
    `${config} ~> exec { '/usr/local/bin/check && systemctl restart puppetserver': }`,
    `file { '${path}': content => 'a', validate_cmd => 'check %' } ~> ${server}`,
    `file { '${path}': mode => '0640' } ~> ${server}`,
    `file { '/etc/default/puppetserver': content => 'a' } ~> ${server}`,
    `file { '/etc/httpd/conf.d/puppetboard.conf': content => 'a' } ~> service { 'httpd': }`,
  ]);
});

describe(autosignAll.id, () => {
  const list = "/etc/puppetlabs/puppet/autosign.conf";
  const setting = (rest: string) =>
    `ini_setting { 'a': path => '/etc/puppet/puppet.conf', setting => 'autosign', ${rest} }`;
  each(autosignAll, [
    `file { 'list': path => '${list}', content => "a.example.com\\n*\\n" } # warning: every certificate request`,
    `file { "\${settings::confdir}/autosign.conf": content => join(['a', '*'], "\\n") } # warning:`,
    `file_line { 'all': path => '${list}', line => '*' } # warning:`,
    `concat::fragment { 'all': target => '${list}', content => '*' } # warning:`,
    `${setting("value => '/etc/hosts.ok'")} file { '/etc/hosts.ok': content => '*' } # warning: hosts.ok`,
    `${setting("value => 'true'")} # warning:`,
    `file { '/etc/puppet/puppet.conf': content => "[server]\\n  autosign=true\\n" } # warning:`,
    `augeas { 'a': context => '/files/etc/puppet/puppet.conf', changes => ['set master/autosign true'] } # warning:`,
    "exec { 'puppet config set --section server autosign true': } # warning:",
    `exec { 'echo "*" >> ${list}': } # warning:`,
    `exec { 'echo "*" | tee ${list}': } # warning:`,
    "class { 'puppet': server => true, autosign_entries => ['*'] } # warning:",
    "puppet::config::server { 'autosign': value => true } # warning:",
    `file { '${list}': content => "*.example.com\\n# *\\n" }`,
    `file { '${list}': content => "*\${domain}" }`,
    `file_line { 'all': ensure => absent, path => '${list}', line => '*' }`,
    `file { '/etc/puppet/puppet.conf': content => "# autosign = true\\nautosign = false" }`,
    "file { '/usr/share/doc/notes': content => 'autosign = true' }",
    setting("value => false"),
    setting("value => lookup('sign')"),
    "ini_setting { 'a': path => '/etc/other.ini', setting => 'autosign', value => true }",
  ]);

  test("reads a module's files and templates", () => {
    checkRule(autosignAll, {
      files: {
        "modules/ca/files/list": "*\n",
        "modules/ca/templates/on.epp": "<%- | $sign | -%>\nautosign = <%= $sign %>\n",
        "modules/ca/templates/maybe.erb": "<% if @testing -%>\nautosign = true\n<% end -%>\n",
        "modules/ca/manifests/init.pp": `
          class ca {
            file { '${list}': source => 'puppet:///modules/ca/list' } # warning:
            file { '/a/puppet.conf': content => epp('ca/on.epp', { sign => true }) } # warning:
            file { '/b/puppet.conf': content => template('ca/maybe.erb') }
          }`,
      },
    });
  });
});

describe(firewallLockout.id, () => {
  const drop = "firewall { '999 drop': proto => all, action => drop }";
  const ssh = "firewall { '010 ssh': dport => [22], jump => 'ACCEPT' }";
  const web = "firewall { '100 web': dport => 443, jump => accept }";
  const purge = "resources { 'firewall': purge => true }";
  each(firewallLockout, [
    `${drop} # warning: is applied before Firewall['010 ssh']\n${ssh}`,
    `${drop} ${web} # warning:`,
    `${ssh} <- firewall { '999 no': jump => reject } # warning:`,
    `firewallchain { 'INPUT:filter:IPv4': policy => drop, purge => true } ${ssh} # warning:`,
    `${ssh} -> firewall { '001 drop': proto => all, jump => drop } # warning: sorts above`,
    `${purge} ${ssh} # info: can delete`,
    `${ssh} firewallchain { 'INPUT:filter:IPv4': purge => true } # info:`,
    `${ssh} ${drop} ${web}`,
    `${drop} ${ssh} Firewall <| jump == accept |> -> Firewall['999 drop']`,
    `class post { ${drop} } include post Firewall { before => Class['post'] } ${ssh}`,
    `firewall { '999 drop': proto => all, jump => drop, require => $accepts } ${ssh}`,
    `firewall { '001 pest': source => '192.0.2.1', jump => drop } ${ssh}`,
    `firewall { '001 telnet': dport => 23, jump => drop } ${ssh}`,
    `firewall { '001 invalid': proto => all, ctstate => 'INVALID', jump => drop } ${ssh}`,
    `firewall { '001 ping': proto => icmp, jump => drop } ${ssh}`,
    `firewall { '999 forward': chain => 'FORWARD', proto => all, jump => drop } ${ssh}`,
    `firewall { '999 v6': protocol => 'IPv6', proto => all, jump => drop } ${ssh}`,
    `if $closed { ${drop} } if !$closed { ${ssh} }`,
    drop,
    `${ssh} -> ${purge}`,
    "resources { 'host': purge => true }",
  ]);
});

test.each([
  [
    "a drop that follows the rules for open connections and SSH",
    `
    firewall { '000 open': proto => all, state => ['RELATED', 'ESTABLISHED'], jump => accept }
    -> firewall { '010 ssh': dport => 22, jump => accept }
    -> firewall { '999 rest': proto => all, jump => drop }
    firewall { '100 backups': proto => all, source => '10.0.0.9', jump => accept }`,
  ],
  [
    "a drop of one port before an accept of another",
    `
    firewall { '010 no ssh out': chain => 'OUTPUT', dport => 22, jump => reject }
    firewall { '020 https out': chain => 'OUTPUT', dport => 443, jump => accept }`,
  ],
])("%s is quiet", (_, source) => {
  checkRule(firewallLockout, { source });
});

test("a drop that follows the rule for SSH can still shut out the server's port", () => {
  const source = `
    firewall { '000 open': proto => all, state => ['ESTABLISHED'], jump => accept }
    -> firewall { '010 ssh': dport => 22, jump => accept }
    -> firewall { '100 rest': proto => all, jump => drop } # warning: 200 puppet
    -> firewall { '200 puppet': dport => 8140, jump => accept }`;
  checkRule(firewallLockout, { source });
});
