import assert from "node:assert/strict";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { settle } from "./activity.ts";
import { bootFleet, expectEnd, orchestrate } from "./fleet.ts";
import { failures, statesIn } from "./outcome.ts";
import { FINISH, FINISHED, SERIES, type Series, sls } from "./states.ts";

const RULE = "salt/master-restart-in-run";

const MASTER_WATCHES_CONFIG = `
  master-config:
    file.managed:
      - name: /etc/salt/master.d/jobs.conf
      - contents: "keep_jobs_seconds: 7200"

  salt-master:
    service.running:
      - watch:
        - file: master-config`;

const onMastersMinion = ({ version }: Series) => ({
  version,
  lab: { master: { version, role: "master+minion" as const, ssh: false } },
});

/** Does `work`, in the course of which the master must restart, and waits until it serves its minion again. */
async function acrossRestart<T>(lab: Lab, work: () => Promise<T>) {
  const before = await lab.master.mainPid("salt-master");
  assert.ok(await lab.answers("master"));
  const result = await work();
  await until("the master has restarted", async () => ![0, before].includes(await lab.master.mainPid("salt-master")));
  assert.deepEqual(await settle(lab.master), []);
  assert.ok(await lab.answers("master", 240), "The master's minion does not answer after the restart.");
  await lab.api.ready(lab.master);
  return result;
}

function inStateRun(series: Series): Scenario {
  const fetchFile = `
    fetch-file:
      file.managed:
        - name: /etc/motd
        - source: salt://motd`;
  const apply = async (trial: Trial) => {
    await bootFleet(trial, {});
    return acrossRestart(trial.lab, () => trial.lab.operator.attempt("salt --out=json master state.apply main"));
  };
  return {
    rule: RULE,
    name: "the master watches its config",
    ...onMastersMinion(series),
    files: { "main.sls": sls(MASTER_WATCHES_CONFIG, fetchFile, FINISH), motd: "Managed by Salt." },
    async bad(trial) {
      const { status, stdout, stderr } = await apply(trial);
      // 3006 can give up with status 0.
      assert.ok(
        status !== 0 || /timed out|Authentication error/.test(stdout + stderr),
        `The salt command succeeded: ${stdout}${stderr}`,
      );
      assert.doesNotMatch(stdout, /fetch-file/);
      return "The `salt` command gave up, and never showed the result.";
    },
    async fixed(trial) {
      const { status, stdout, stderr } = await apply(trial);
      assert.equal(status, 0, stdout + stderr);
      assert.deepEqual(failures(statesIn(JSON.parse(stdout).master)), []);
      await trial.lab.master.run(["test", "-e", FINISHED]);
      return "The `salt` command showed every state. Then the master restarted, and its minion answers.";
    },
  };
}

function inOrchestration(series: Series): Scenario {
  const step = (name: string) => `apply-${name}:\n  salt.state:\n    - tgt: master\n    - sls: ${name}`;
  return {
    rule: RULE,
    name: "an orchestration step restarts the master",
    ...onMastersMinion(series),
    files: {
      "reconfigure.sls": MASTER_WATCHES_CONFIG,
      "app.sls": FINISH,
      "orch/main.sls": sls(step("reconfigure"), step("app")),
    },
    remedy: {
      "reconfigure.sls": MASTER_WATCHES_CONFIG.replace(/\s+salt-master:.*/s, ""),
      "orch/main.sls": step("app"),
    },
    async bad(trial) {
      const { lab } = trial;
      await bootFleet(trial, {});
      const run = await acrossRestart(lab, () => orchestrate(lab, "api"));
      assert.equal(await run.ended(30), undefined);
      assert.equal(await lab.master.succeeds(["test", "-e", FINISHED]), false);
      return "The orchestration died with the master: it gave no result, and its next step never ran.";
    },
    async fixed(trial) {
      const { lab } = trial;
      await bootFleet(trial, {});
      await acrossRestart(lab, () =>
        lab.operator.run("salt master state.apply reconfigure && systemctl restart salt-master"),
      );
      expectEnd(await (await orchestrate(lab)).ended(300));
      await lab.master.run(["test", "-e", FINISHED]);
      return "With the master restarted beforehand, the orchestration succeeded.";
    },
  };
}

export const scenarios: Scenario[] = [inStateRun, inOrchestration].flatMap((make) => SERIES.map(make));
