import assert from "node:assert/strict";
import type { Host } from "../../host.ts";
import { poll, until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { agentFor, agentRun, daemonRun, exists, isUpgraded, offerNextAgent, SITE, VERSION } from "./site.ts";

async function outdatedAgent(trial: Trial, installSeconds = 0) {
  const host = await agentFor(trial);
  await offerNextAgent(host, installSeconds);
  return host;
}

/** Starts one run after another until the upgrade is over, and gives their logs. */
async function runsDuringUpgrade(trial: Trial) {
  const host = await outdatedAgent(trial, 25);
  let logs = "";
  const runAgain = async () => {
    logs += (await agentRun(host)).log;
    return isUpgraded(host);
  };
  await until("the agent is upgraded", runAgain, { timeout: 400 });
  return { host, logs };
}

async function daemonAfterUpgrade(trial: Trial) {
  const host = await outdatedAgent(trial);
  await daemonRun(host, "/var/tmp/finished");
  assert.ok(await isUpgraded(host), "The run did not upgrade the agent.");
  const isGone = async () => (await host.mainPid("puppet")) === 0;
  return { host, died: (await poll(isGone, { timeout: 15 })) === true };
}

const mixedFiles = async (host: Host) => (await host.attempt("cat /var/tmp/mixed")).stdout;

export const scenarios: Scenario[] = [
  {
    rule: "puppet/upgrade-in-run",
    name: "`ensure => latest`, as the run's last resource",
    version: VERSION,
    files: { [SITE]: "package { 'puppet-agent': ensure => latest }\n" },
    remedy: { [SITE]: "package { 'puppet-agent': ensure => installed }\n" },
    async bad(trial) {
      const host = await outdatedAgent(trial);
      const { log } = await agentRun(host);
      assert.ok(await isUpgraded(host), log);
      assert.match(await mixedFiles(host), /puppet\/.*\.rb/);
      return "The old agent went on to load Ruby files of the new release.";
    },
    async fixed(trial) {
      const host = await outdatedAgent(trial);
      assert.equal((await agentRun(host)).status, 0);
      await host.run("apt-get install -y -o Dpkg::Options::=--force-confold puppet-agent");
      assert.ok(await isUpgraded(host));
      assert.equal((await agentRun(host)).status, 0);
      assert.equal(await mixedFiles(host), "");
      return "Upgraded between two runs, no process loaded files of both releases.";
    },
  },
  {
    rule: "puppet/upgrade-without-lock",
    name: "An upgrade under `systemd-run`, while runs are started one after another",
    version: VERSION,
    files: {
      [SITE]: `
        exec { 'note an overlap':
          command => '/bin/touch /var/tmp/overlap',
          onlyif  => '/usr/bin/test -e /run/upgrading',
        }

        # Only once, so that no run starts a second upgrade.
        file { '/var/tmp/queued': ensure => file }
        ~> exec { 'upgrade the agent':
          command     => '/usr/bin/systemd-run apt-get install -y -o Dpkg::Options::=--force-confold puppet-agent',
          refreshonly => true,
        }`,
    },
    async bad(trial) {
      const { host, logs } = await runsDuringUpgrade(trial);
      assert.ok(await exists(host, "/var/tmp/overlap"), logs);
      return "A run applied its catalog while dpkg was installing the agent.";
    },
    async fixed(trial) {
      const { host, logs } = await runsDuringUpgrade(trial);
      assert.ok(!(await exists(host, "/var/tmp/overlap")), logs);
      assert.match(logs, /The agent is being upgraded/);
      await until("a run is accepted", async () => (await agentRun(host)).status === 0, { timeout: 120 });
      return "Runs were refused with a message during the upgrade, and accepted after it.";
    },
  },
  {
    rule: "puppet/reload-after-upgrade",
    name: "The package notifies a service that reloads",
    version: VERSION,
    files: {
      [SITE]: `
        package { 'puppet-agent': ensure => latest }
        ~> service { 'puppet':
          ensure  => running,
          restart => '/bin/systemctl reload puppet',
        }
        -> file { '/var/tmp/finished': ensure => file }`,
    },
    async bad(trial) {
      const { host, died } = await daemonAfterUpgrade(trial);
      assert.ok(died, await host.run("journalctl -u puppet --no-pager"));
      return "The reload killed the new daemon, and the host was left with no agent.";
    },
    async fixed(trial) {
      assert.ok(!(await daemonAfterUpgrade(trial)).died);
      return "The new daemon kept running.";
    },
  },
];
