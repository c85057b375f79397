import assert from "node:assert/strict";
import { NO_MASTER } from "../../lab.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { agentFor, agentRun, daemonRun, exists, masterless, SITE, TREE, VERSION } from "./site.ts";

/** An application's file changes first, and its restart is due after the agent's. */
const owingRefresh = (agentRestart: string, before = "") => ({
  [SITE]: `${before}
    file { '/etc/app.conf': content => 'new', notify => Exec['restart the application'] }
    -> file { '/etc/agent-setting': content => 'new' }
    ~> ${agentRestart}
    -> exec { 'let a signal arrive': command => '/bin/sleep 3' }
    -> exec { 'restart the application': command => '/bin/touch /var/tmp/restarted', refreshonly => true }`,
});

const KILL = `exec { '/usr/bin/pkill -f "[p]uppet agent"': refreshonly => true }`;
const SERVICE = "service { 'puppet': ensure => running }";
const killMode = (mode: string) => `
    file { '/etc/systemd/system/puppet.service.d': ensure => directory }
    -> file { '/etc/systemd/system/puppet.service.d/stop.conf': content => "[Service]\\nKillMode=${mode}\\n" }
    ~> exec { '/bin/systemctl daemon-reload': refreshonly => true }`;

async function isApplicationRestarted(trial: Trial) {
  const host = await agentFor(trial);
  await daemonRun(host, "/etc/agent-setting");
  await host.run("systemctl stop puppet");
  const { status, log } = await agentRun(host);
  assert.equal(status, 2, log);
  return exists(host, "/var/tmp/restarted");
}

const lostRefresh = {
  rule: "puppet/agent-killed-in-run",
  version: VERSION,
  async bad(trial: Trial) {
    assert.ok(!(await isApplicationRestarted(trial)));
    return "The run died, and not even the next one restarted the application whose file had changed.";
  },
  async fixed(trial: Trial) {
    assert.ok(await isApplicationRestarted(trial));
    return "The run outlived its daemon, and restarted the application.";
  },
};

const INNER = {
  "broken.pp": "exec { '/bin/false': }\n",
  "working.pp": "file { '/var/tmp/changed': ensure => file }\n",
};

/** Which of the two inner runs were taken for successes. */
async function successes(trial: Trial, command: string) {
  const host = await masterless(trial);
  await host.attempt(command, { cwd: TREE });
  return host.run("cd /var/tmp && echo *.ok");
}

const trustedStatus = (command: string) => ({
  rule: "puppet/apply-exit-code",
  version: VERSION,
  lab: NO_MASTER,
  async bad(trial: Trial) {
    assert.equal(await successes(trial, command), "broken.ok working.ok");
    return "A run with a failed resource was taken for a success.";
  },
  async fixed(trial: Trial) {
    assert.equal(await successes(trial, command), "working.ok");
    return "The failed run was seen to fail, and one that made a change still passed.";
  },
});

const throughFirewall = (arrow: string) => ({
  [SITE]: `
    firewall { '999 drop the rest': proto => 'all', action => 'drop' }
    file { '/etc/motd': source => 'puppet:///modules/base/motd' }
    firewall { '000 keep connections': proto => 'all', state => ['RELATED', 'ESTABLISHED'], action => 'accept' }
    ${arrow}`,
  "modules/base/files/motd": "Managed\n",
});

export const scenarios: Scenario[] = [
  { ...lostRefresh, name: "An `exec` runs `pkill`", files: owingRefresh(KILL), remedy: owingRefresh(SERVICE) },
  {
    ...lostRefresh,
    name: "A refresh of the service, under `KillMode=control-group`",
    files: owingRefresh(SERVICE, killMode("control-group")),
    remedy: owingRefresh(SERVICE, killMode("process")),
  },
  {
    ...trustedStatus(`puppet apply ${SITE}`),
    name: "A nested run in an `exec`",
    files: {
      ...INNER,
      [SITE]: `
        ['broken', 'working'].each |$layer| {
          exec { $layer: command => "/usr/bin/puppet apply ${TREE}/\${layer}.pp" }
          -> file { "/var/tmp/\${layer}.ok": ensure => file }
        }`,
    },
  },
  {
    ...trustedStatus("sh bootstrap.sh"),
    name: "A shell script",
    quick: true,
    files: {
      ...INNER,
      "bootstrap.sh": `
        if puppet apply broken.pp; then touch /var/tmp/broken.ok; fi
        cd ${TREE} && puppet apply working.pp && touch /var/tmp/working.ok`,
    },
  },
  {
    rule: "puppet/firewall-lockout",
    name: "A drop rule that is written first, and a file to fetch before the accept rule",
    version: VERSION,
    files: throughFirewall(""),
    remedy: throughFirewall("-> Firewall['999 drop the rest']"),
    async bad(trial) {
      const host = await agentFor(trial);
      // A server's first catalog can take longer than the timeout below.
      await agentRun(host, "--noop");
      const { log } = await agentRun(host, "--http_read_timeout=30");
      assert.match(
        log,
        /Firewall\[999 drop the rest\]\/ensure: created[\s\S]*File\[\/etc\/motd\].*(Timeout|timed out)/,
      );
      return "The run stalled until its request to the server timed out, and the file failed.";
    },
    async fixed(trial) {
      const { status, log } = await agentRun(await agentFor(trial));
      assert.equal(status, 2, log);
      return "Both rules and the file were applied.";
    },
  },
];
