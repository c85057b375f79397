import assert from "node:assert/strict";
import { releaseDebs } from "../../images/parts.ts";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { settle } from "./activity.ts";
import { runningVersion } from "./api.ts";
import { bootFleet, expectEnd, orchestrate } from "./fleet.ts";
import {
  CONFIG,
  FINISHED,
  LONG_WORK,
  NEWER,
  restartAfterJob,
  SERIES,
  type Series,
  sls,
  upgradeAfterJob,
} from "./states.ts";

/** Seconds: longer than any poll that a fix writes. */
const TO_THE_END = 900;

const RESTART = sls(CONFIG, restartAfterJob("file: minion-config"));

const restartStep = (target: string) => `
  restart:
    salt.state:
      - tgt: "${target}"
      - sls: restart`;

/** Other work on the master, which lasts until the lab ends it. That way no race decides what comes first. */
const SLOW_STEP = `
  slow-step:
    cmd.run:
      - name: until test -e /tmp/go-on; do sleep 1; done
      - shell: /bin/sh`;
const endSlowStep = (lab: Lab) => lab.master.write("/tmp/go-on", "");

const onSeries = ({ version }: Series) => ({ version, lab: { master: { version, ssh: false } } });

/** Runs an orchestration that reaches its wait only when the minion is already back. */
async function waitTooLate(trial: Trial, { version }: Series) {
  await bootFleet(trial, { version }, "web1");
  const run = await orchestrate(trial.lab);
  await until("the minion is back", () => trial.lab.starts("web1") === 2);
  await endSlowStep(trial.lab);
  return run;
}

function lateWait(series: Series, wait: string) {
  return {
    ...onSeries(series),
    files: { "restart.sls": RESTART, "orch/main.sls": sls(restartStep("web1"), SLOW_STEP, wait) },
    async fixed(trial: Trial) {
      expectEnd(await (await waitTooLate(trial, series)).ended(TO_THE_END));
      return "The poll found the minion, and the orchestration succeeded.";
    },
  };
}

const waitWithoutTimeout = (series: Series): Scenario => ({
  rule: "salt/wait-without-timeout",
  name: "the minion is back before `state.event` listens",
  ...lateWait(
    series,
    `
    await-minion:
      salt.runner:
        - name: state.event
        - tagmatch: salt/minion/web1/start
        - count: 1`,
  ),
  async bad(trial) {
    assert.equal(await (await waitTooLate(trial, series)).ended(60), undefined);
    const listens = trial.lab
      .events()
      .some(({ data }) => data.fun === "runner.state.event" || data.name === "state.event");
    assert.ok(listens, "The orchestration never reached its wait.");
    return "The orchestration was still waiting a minute after the minion was back.";
  },
});

const waitCanMissEvent = (series: Series): Scenario => ({
  rule: "salt/wait-can-miss-event",
  name: "the minion is back before `wait_for_event` listens",
  ...lateWait(
    series,
    `
    await-minion:
      salt.wait_for_event:
        - name: salt/minion/*/start
        - id_list:
          - web1
        - timeout: 20`,
  ),
  async bad(trial) {
    expectEnd(await (await waitTooLate(trial, series)).ended(TO_THE_END), /await-minion/);
    assert.ok(await runningVersion(trial.lab, "web1", 90));
    return "The wait timed out and failed the orchestration, although the minion answers.";
  },
});

function noWaitAfterRestart(series: Series): Scenario {
  const deploy = `
    deploy:
      salt.state:
        - tgt: web1
        - sls: app
        - require:
          - salt: restart`;
  const run = async (trial: Trial) => {
    await bootFleet(trial, series, "web1");
    return (await orchestrate(trial.lab)).ended(TO_THE_END);
  };
  return {
    rule: "salt/no-wait-after-restart",
    name: "the next step follows at once",
    ...onSeries(series),
    files: { "restart.sls": RESTART, "app.sls": LONG_WORK, "orch/main.sls": sls(restartStep("web1"), deploy) },
    async bad(trial) {
      expectEnd(await run(trial), /deploy/);
      return "The next step got no return, and the orchestration failed.";
    },
    async fixed(trial) {
      expectEnd(await run(trial));
      assert.equal(trial.lab.starts("web1"), 2);
      await trial.lab.host("web1").run(["test", "-e", FINISHED]);
      return "The next step waited for the new minion, and the orchestration succeeded.";
    },
  };
}

/** What an operator sees at the prompt. There the packaged master's user has no shell, so a pause can't be a command. */
function pauseUnderSudo(series: Series): Scenario {
  const saltRun = async ({ lab }: Trial, name: string) => {
    const command = ["salt-run", "--no-color", "state.orchestrate", name];
    const { status, stdout, stderr } = await lab.operator.attempt(command, { timeout: TO_THE_END });
    return { status, output: stdout + stderr };
  };
  return {
    rule: "salt/no-wait-after-restart",
    name: "under `sudo salt-run`, where the master's user has no shell",
    ...onSeries(series),
    files: { ...noWaitAfterRestart(series).files, "orch/sleep.sls": "sleep 0: cmd.run" },
    async bad(trial) {
      await bootFleet(trial, series, "web1");
      assert.match((await saltRun(trial, "orch.sleep")).output, /account is currently not available/);
      assert.match((await saltRun(trial, "orch.main")).output, /ID: deploy\n.*\n +Result: False/);
      return "The next step failed. So did `cmd.run` of `sleep`, which therefore can't be the pause.";
    },
    async fixed(trial) {
      await bootFleet(trial, series, "web1");
      const { status, output } = await saltRun(trial, "orch.main");
      assert.equal(status, 0, output);
      assert.doesNotMatch(output, /False|ERROR|failed on/);
      assert.equal(trial.lab.starts("web1"), 2);
      await trial.lab.host("web1").run(["test", "-e", FINISHED]);
      return "The next step waited for the new minion, and the output showed no failure.";
    },
  };
}

function silentMinionsPass(series: Series): Scenario {
  const check = `
    check:
      salt.function:
        - name: test.ping
        - tgt: "web*"`;
  const run = async (trial: Trial) => {
    const { lab } = trial;
    await bootFleet(trial, series, "web1", "web2");
    const doomed = lab.host("web2");
    await doomed.write("/etc/systemd/system/salt-minion.service.d/broken.conf", "[Service]\nExecStartPre=/bin/false\n");
    await doomed.run("systemctl daemon-reload");
    const orchestration = await orchestrate(lab);
    await until("web1 is back", async () => lab.starts("web1") === 2 && (await runningVersion(lab, "web1", 0)));
    await until("web2 is down", () => doomed.succeeds("systemctl is-failed --quiet salt-minion"));
    await endSlowStep(lab);
    return orchestration.ended(TO_THE_END);
  };
  return {
    rule: "salt/silent-minions-pass",
    name: "one of two minions stays down",
    ...onSeries(series),
    files: {
      // That rule's fix would catch the silent minion first.
      "belay.yaml": "rules: {salt/no-wait-after-restart: off}",
      "restart.sls": RESTART,
      "orch/main.sls": sls(restartStep("web*"), SLOW_STEP, check),
    },
    async bad(trial) {
      expectEnd(await run(trial));
      return "The check passed, and the orchestration reported success.";
    },
    async fixed(trial) {
      expectEnd(await run(trial), /check/);
      return "The check failed the orchestration.";
    },
  };
}

function upgradeNotVerified(series: Series): Scenario {
  const { previous, version } = series;
  const files = {
    "upgrade.sls": upgradeAfterJob(version),
    "orch/main.sls": "upgrade:\n  salt.state:\n    - tgt: web1\n    - sls: upgrade",
  };
  /** The upgrade fails, since the host's package source lacks the new release. */
  const run = async (trial: Trial) => {
    await bootFleet(trial, { version: previous, offers: [previous] }, "web1");
    const steps = await (await orchestrate(trial.lab)).ended(TO_THE_END);
    assert.deepEqual(await settle(trial.lab.host("web1")), []);
    assert.equal(await runningVersion(trial.lab, "web1", 90), previous);
    return steps;
  };
  return {
    rule: "salt/upgrade-not-verified",
    name: "the detached upgrade fails",
    ...onSeries(series),
    version: `${previous} to ${version}`,
    files,
    async bad(trial) {
      expectEnd(await run(trial));
      return `The orchestration reported success, with the minion still on ${previous}.`;
    },
    async fixed(trial) {
      const { lab } = trial;
      // The poll is cut short where it can only fail.
      const poll = trial.files["orch/main.sls"] ?? "";
      const hurried = { ...trial.files, "orch/main.sls": poll.replace(/timeout: \d+/, "timeout: 20") };
      expectEnd(await run({ ...trial, files: hurried }), /^(?!upgrade$)/);
      await lab.master.write("/srv/salt/orch/main.sls", poll);
      lab.publish(Object.values(releaseDebs(version)));
      await lab.host("web1").run("apt-get update -qq");
      expectEnd(await (await orchestrate(lab)).ended(TO_THE_END));
      assert.equal(await runningVersion(lab, "web1", 0), version);
      return `The poll failed the orchestration. Once the upgrade could work, it succeeded with the minion on ${version}.`;
    },
  };
}

export const scenarios: Scenario[] = [
  ...[upgradeNotVerified, waitWithoutTimeout, waitCanMissEvent, noWaitAfterRestart, silentMinionsPass].flatMap((make) =>
    SERIES.map(make),
  ),
  pauseUnderSudo(NEWER),
];
