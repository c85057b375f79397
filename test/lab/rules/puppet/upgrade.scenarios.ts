import assert from "node:assert/strict";
import type { Host } from "../../host.ts";
import { NO_MASTER } from "../../lab.ts";
import { poll, until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { isUpgraded, MIXED, offerNextAgent, UPGRADING } from "./next-agent.ts";
import { agentFor, agentRun, applyRun, daemonRun, exists, masterless, SITE, VERSION } from "./site.ts";

const UPGRADE = "apt-get install -y -o Dpkg::Options::=--force-confold puppet-agent";

async function outdatedAgent(trial: Trial, installSeconds = 0) {
  const host = await agentFor(trial);
  await offerNextAgent(host, installSeconds);
  return host;
}

/** Starts one run after another until the upgrade is over, and gives their logs. */
async function runsDuringUpgrade(trial: Trial) {
  // The install outlasts a whole run, also on a busy machine.
  const host = await outdatedAgent(trial, 75);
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

/** The run upgrades the agent ahead of the resources in `rest`, and then loads `lateFile`. */
function mixedReleases(boot: typeof agentFor, run: typeof agentRun, rest: string, lateFile: string) {
  const manifest = (ensure: string) => ({ [SITE]: `package { 'puppet-agent': ensure => ${ensure} }\n${rest}` });
  const assertRunPasses = async (host: Host) => {
    const { status, log } = await run(host);
    assert.ok(status === 0 || status === 2, log);
  };
  const afterOneRun = async (trial: Trial) => {
    const host = await boot(trial);
    await offerNextAgent(host);
    await assertRunPasses(host);
    return host;
  };
  return {
    rule: "puppet/upgrade-in-run",
    version: VERSION,
    files: manifest("latest"),
    remedy: manifest("installed"),
    async bad(trial: Trial) {
      const host = await afterOneRun(trial);
      assert.ok(await isUpgraded(host));
      const mixed = await host.read(MIXED);
      assert.ok(mixed?.includes(lateFile), `Of the new release, the run loaded: ${mixed ?? "nothing"}`);
      return `The old process went on to load \`${lateFile}\` of the new release.`;
    },
    async fixed(trial: Trial) {
      const host = await afterOneRun(trial);
      assert.ok(!(await isUpgraded(host)));
      await host.run(UPGRADE);
      assert.ok(await isUpgraded(host));
      await assertRunPasses(host);
      assert.equal(await host.read(MIXED), undefined);
      return "Upgraded between two runs, no process loaded files of both releases.";
    },
  };
}

export const scenarios: Scenario[] = [
  {
    ...mixedReleases(
      agentFor,
      (host) => agentRun(host, "--no-preprocess_deferred"),
      "-> file { '/etc/motd': content => Deferred('inline_epp', ['Managed']) }\n",
      "puppet/functions/inline_epp.rb",
    ),
    name: "`ensure => latest`, then a `Deferred` value, with `preprocess_deferred` off as in Puppet 8",
  },
  {
    ...mixedReleases(masterless, applyRun, "", "puppet/reports/store.rb"),
    name: "`ensure => latest`, as the last resource of `puppet apply`",
    lab: NO_MASTER,
  },
  {
    rule: "puppet/upgrade-without-lock",
    name: "An upgrade under `systemd-run`, while runs are started one after another",
    version: VERSION,
    files: {
      [SITE]: `
        exec { 'note an overlap':
          command => '/bin/touch /var/tmp/overlap',
          onlyif  => '/usr/bin/test -e ${UPGRADING}',
        }

        # Only once, so that no run starts a second upgrade.
        file { '/var/tmp/queued': ensure => file }
        ~> exec { 'upgrade the agent':
          command     => '/usr/bin/systemd-run ${UPGRADE}',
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
