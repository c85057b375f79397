import assert from "node:assert/strict";
import type { Release } from "../../images/parts.ts";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { settle } from "./activity.ts";
import { runningVersion } from "./api.ts";
import { bootMinion, type MinionOptions } from "./minion.ts";
import { expectLostJob, expectOf, expectSafe } from "./outcome.ts";
import {
  CONFIG,
  FINISH,
  LATER_WORK,
  LONG_WORK,
  NEWER,
  OLDER,
  restartAfterJob,
  SERIES,
  type Series,
  sls,
} from "./states.ts";

interface LostJob extends Pick<Scenario, "rule" | "name" | "files" | "quick"> {
  deadlocks?: boolean;
  on?: readonly Series[];
}

/** Trees that lose their job as written. Fixed, each returns and then restarts the minion once. */
const LOST_JOBS: readonly LostJob[] = [
  {
    rule: "salt/restart-in-run",
    name: "`service.running` watches the config",
    quick: true,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        salt-minion:
          service.running:
            - enable: True
            - watch:
              - file: minion-config`,
        LATER_WORK,
      ),
    },
  },
  {
    rule: "salt/restart-in-run",
    name: "`watch_in` from another file",
    on: [OLDER],
    files: {
      "minion.sls": `
        minion-service:
          service.running:
            - name: salt-minion`,
      "main.sls": sls(
        "include:\n  - minion",
        `${CONFIG}
      - watch_in:
        - service: minion-service`,
        LATER_WORK,
      ),
    },
  },
  {
    rule: "salt/stop-in-run",
    name: "`systemctl stop`, then `start`, as the last state",
    deadlocks: true,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        cycle-minion:
          cmd.run:
            - name: systemctl stop salt-minion; systemctl start salt-minion
            - order: last
            - onchanges:
              - file: minion-config`,
        FINISH,
      ),
    },
  },
  {
    rule: "salt/stop-in-run",
    name: "`service.dead`, then `service.running`",
    on: [NEWER],
    files: {
      "main.sls": sls(
        CONFIG,
        `
        stop-minion:
          service.dead:
            - name: salt-minion
            - onchanges:
              - file: minion-config

        start-minion:
          service.running:
            - name: salt-minion
            - require:
              - service: stop-minion`,
        LATER_WORK,
      ),
    },
  },
  ...[
    { name: "`systemctl restart` as the last state", work: "", on: [OLDER] },
    { name: "other work, then `systemctl restart`, as the last state", work: "mkdir /srv/new && ", on: [NEWER] },
  ].map(({ work, ...variant }) => ({
    ...variant,
    rule: "salt/restart-not-detached",
    deadlocks: true,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        restart-minion:
          cmd.run:
            - name: ${work}systemctl restart salt-minion
            - order: last
            - onchanges:
              - file: minion-config`,
        FINISH,
      ),
    },
  })),
  {
    rule: "salt/restart-not-last",
    name: "`salt-call service.restart` with `bg` and no order",
    files: {
      "main.sls": sls(
        CONFIG,
        `
        restart-minion:
          cmd.run:
            - name: salt-call --local service.restart salt-minion
            - bg: True
            - onchanges:
              - file: minion-config`,
        LONG_WORK,
      ),
    },
  },
  {
    rule: "salt/order-last-overridden",
    name: "a `require` pulls the last state forward",
    files: {
      "main.sls": sls(
        CONFIG,
        `
        restart-minion:
          cmd.run:
            - name: systemd-run --on-active=2 --timer-property=AccuracySec=1s systemctl restart salt-minion
            - order: last
            - onchanges:
              - file: minion-config

        note-restart:
          file.directory:
            - name: /srv/restart-ordered
            - require:
              - cmd: restart-minion`,
        LONG_WORK,
      ),
    },
  },
];

const applyOn = async (trial: Trial, version: Release, options?: MinionOptions) =>
  (await bootMinion(trial, version, options)).apply();

function restartLoop(version: Release): Scenario {
  const boot = (trial: Trial) => bootMinion(trial, version, { config: { startup_states: "sls", sls_list: ["main"] } });
  const guarded = restartAfterJob("file: minion-config");
  return {
    rule: "salt/unguarded-restart",
    name: "the state is in `startup_states`",
    version,
    files: { "main.sls": sls(CONFIG, guarded.replace(/\s+- onchanges:.*/s, "")) },
    remedy: { "main.sls": sls(CONFIG, guarded) },
    async bad(trial) {
      await boot(trial);
      await until("the minion has restarted three times", () => trial.lab.starts(trial.name) > 3, { interval: 2 });
      return "The minion restarted again each time it started, until the lab ended it after three rounds.";
    },
    async fixed(trial) {
      const { lab, name } = trial;
      const { host } = await boot(trial);
      const runs = () => lab.events().filter(({ data }) => data.id === name && data.fun === "state.sls" && data.return);
      await until("the run after the restart has returned", () => runs().length >= 2, { interval: 2 });
      assert.deepEqual(await settle(host), []);
      assert.equal(await runningVersion(lab, name, 90), version);
      assert.equal(lab.starts(name), 2);
      return "With `onchanges`, the minion restarted once and stayed up.";
    },
  };
}

function checkedConfig(version: Release): Scenario {
  return {
    rule: "salt/restart-in-run",
    name: "the service requires a check of the config",
    version,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        check-config:
          cmd.run:
            - name: test ! -e /etc/config-is-bad

        salt-minion:
          service.running:
            - require:
              - cmd: check-config
            - watch:
              - file: minion-config`,
        LATER_WORK,
      ),
    },
    bad: async (trial) => expectLostJob(await applyOn(trial, version)),
    async fixed(trial) {
      const minion = await bootMinion(trial, version, { files: { "/etc/config-is-bad": "" } });
      const held = await minion.apply();
      expectOf(held, held.states && held.restarts === 0, "a failed check holds the restart back");
      await minion.host.run("rm /etc/config-is-bad /etc/salt/minion.d/keepalive.conf");
      return `While the check failed, the minion kept running. ${expectSafe(await minion.apply())}`;
    },
  };
}

function atWithoutDaemon(version: Release): Scenario {
  const noDaemon = { setup: "systemctl --root=/ disable atd.service" };
  return {
    rule: "salt/at-unavailable",
    name: "the restart goes to `at`, and atd is not running",
    version,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        restart-minion:
          cmd.run:
            - name: echo systemctl restart salt-minion | at now
            - order: last
            - onchanges:
              - file: minion-config`,
        FINISH,
      ),
    },
    async bad(trial) {
      const outcome = await applyOn(trial, version, noDaemon);
      expectSafe(outcome, { restarts: 0 });
      return "Every state reported success, but the minion never restarted.";
    },
    fixed: async (trial) => expectSafe(await applyOn(trial, version, noDaemon)),
  };
}

function reboot(version: Release): Scenario {
  const run = async (trial: Trial) => {
    const minion = await bootMinion(trial, version);
    // /run is empty after a boot.
    await minion.host.write("/run/same-boot", "");
    const outcome = await minion.apply();
    expectOf(outcome, (await minion.host.read("/run/same-boot")) === undefined, "the host reboots");
    return outcome;
  };
  return {
    rule: "salt/reboot-in-run",
    name: "`systemctl reboot` with states to come",
    version,
    files: {
      "main.sls": sls(
        CONFIG,
        `
        reboot-host:
          cmd.run:
            - name: systemctl reboot
            - onchanges:
              - file: minion-config`,
        LATER_WORK,
      ),
    },
    bad: async (trial) => `The host rebooted at once. ${expectLostJob(await run(trial))}`,
    async fixed(trial) {
      expectSafe(await run(trial));
      return "The job returned and every state ran. Then the host rebooted, and the minion answers.";
    },
  };
}

function lostJob({ deadlocks, on = SERIES, ...tree }: LostJob): Scenario[] {
  return on.map(({ version }) => ({
    ...tree,
    version,
    bad: async (trial) => expectLostJob(await applyOn(trial, version, { deadlocks })),
    fixed: async (trial) => expectSafe(await applyOn(trial, version)),
  }));
}

export const scenarios: Scenario[] = [
  ...LOST_JOBS.flatMap(lostJob),
  ...[restartLoop, checkedConfig, atWithoutDaemon, reboot].flatMap((make) =>
    SERIES.map(({ version }) => make(version)),
  ),
];
