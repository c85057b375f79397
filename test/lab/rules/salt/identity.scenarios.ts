import assert from "node:assert/strict";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { publish, runningVersion } from "./api.ts";
import { bootMinion, serveTree } from "./minion.ts";
import { expectOf, expectSafe } from "./outcome.ts";
import { FINISH, restartAfterJob, SERIES, type Series, sls } from "./states.ts";

const MASTER_KEYS = "/etc/salt/pki/master";

function identityLost({ version }: Series): Scenario {
  const forget = (path: string) => ({
    "main.sls": sls(
      `forget-master:\n  file.absent:\n    - name: ${path}`,
      restartAfterJob("file: forget-master"),
      FINISH,
    ),
  });
  return {
    rule: "salt/identity-lost",
    name: "the key folder is removed before a restart",
    version,
    files: forget("/etc/salt/pki/minion"),
    remedy: forget("/etc/salt/pki/minion/minion_master.pub"),
    async bad(trial) {
      const outcome = await (await bootMinion(trial, version)).apply({ patience: 30 });
      const denied = await trial.lab.master.succeeds(["test", "-e", `${MASTER_KEYS}/minions_denied/${trial.name}`]);
      expectOf(outcome, denied && !outcome.version, "the master turns the minion away");
      return "The minion made a new key, which the master denied. It no longer answers.";
    },
    fixed: async (trial) =>
      `With only the master's key removed: ${expectSafe(await (await bootMinion(trial, version)).apply())}`,
  };
}

function idChange({ version }: Series): Scenario {
  const rename = (comment: string) => ({
    "main.sls": sls(
      `${comment}new-id:\n  file.managed:\n    - name: /etc/salt/minion_id\n    - contents: web7`,
      restartAfterJob("file: new-id"),
    ),
  });
  const boot = async (trial: Trial) => {
    await serveTree(trial, "/srv/salt");
    await trial.addHost({ version, config: { id: undefined }, files: { "/etc/salt/minion_id": "web1\n" } }, "web1");
    assert.ok(await runningVersion(trial.lab, "web1", 90));
  };
  const masterConfig = { auto_accept: false, autosign_file: "/etc/salt/autosign.conf" };
  return {
    rule: "salt/minion-id-change",
    name: "`minion_id` is rewritten before a restart",
    version,
    lab: { master: { ssh: false, masterConfig, files: { [masterConfig.autosign_file]: "web1\n" } } },
    files: rename(""),
    remedy: rename("# belay: ignore salt/minion-id-change -- the master has the key under the new id\n"),
    async bad(trial) {
      const { lab } = trial;
      await boot(trial);
      await publish(lab, "web1", "state.apply", "main");
      await until("a new key waits", () => lab.master.succeeds(["test", "-e", `${MASTER_KEYS}/minions_pre/web7`]));
      assert.equal(await runningVersion(lab, "web1", 10), undefined);
      assert.equal(lab.starts("web7"), 0);
      return "The old id no longer answers, and the new one waits for its key to be accepted.";
    },
    async fixed(trial) {
      const { lab } = trial;
      await boot(trial);
      await lab.master.run(["cp", "-p", `${MASTER_KEYS}/minions/web1`, `${MASTER_KEYS}/minions/web7`]);
      await publish(lab, "web1", "state.apply", "main");
      await until("the minion starts under its new id", () => lab.starts("web7"));
      assert.equal(await runningVersion(lab, "web7", 90), version);
      return "With its key copied on the master first, the minion answers under the new id.";
    },
  };
}

export const scenarios: Scenario[] = [identityLost, idChange].flatMap((make) => SERIES.map(make));
