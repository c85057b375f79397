import assert from "node:assert/strict";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { bootMinion } from "./minion.ts";
import { expectOf, expectSafe, failures } from "./outcome.ts";
import { FINISH, NEWER, OLDER, restartAfterJob, SERIES, type Series, sls } from "./states.ts";

const RULE = "salt/broken-minion-config";

const tree = (state: string) => ({ "main.sls": sls(state, restartAfterJob("file: config"), FINISH) });

/** Its name puts it after the lab's own file. */
const writing = (...lines: string[]) =>
  tree(`
    config:
      file.managed:
        - name: /etc/salt/minion.d/upstream.conf
        - contents: |
            ${lines.join("\n            ")}`);

function unusable(name: string, { version }: Series, bad: string[], remedy: string[]): Scenario {
  return {
    rule: RULE,
    name,
    version,
    files: writing(...bad),
    remedy: writing(...remedy),
    async bad(trial) {
      const outcome = await (await bootMinion(trial, version)).apply({ patience: 30 });
      expectOf(outcome, outcome.states && failures(outcome.states).length === 0, "the run reports success");
      expectOf(outcome, !outcome.version, "the minion no longer answers");
      return "The run reported success, and after the restart the minion no longer answers.";
    },
    fixed: async (trial) => expectSafe(await (await bootMinion(trial, version)).apply()),
  };
}

function cleaned({ version }: Series): Scenario {
  const keepsSchedule = async (trial: Trial) => {
    const files = {
      "/etc/salt/minion.d/stale.conf": "log_level: warning\n",
      // As the minion writes it after `schedule.add`.
      "/etc/salt/minion.d/_schedule.conf": "schedule:\n  nightly: {function: test.ping, hours: 24}\n",
    };
    const minion = await bootMinion(trial, version, { files });
    const isScheduled = async () => /nightly/.test(await minion.host.run("salt-call --local schedule.list"));
    assert.ok(await isScheduled());
    expectSafe(await minion.apply());
    return isScheduled();
  };
  return {
    rule: RULE,
    name: "minion.d is cleaned",
    version,
    files: tree(`
      /etc/salt/minion.d/lab.conf:
        file.exists: []

      config:
        file.directory:
          - name: /etc/salt/minion.d
          - clean: True
          - require:
            - file: /etc/salt/minion.d/lab.conf`),
    async bad(trial) {
      assert.ok(!(await keepsSchedule(trial)));
      return "The minion came back without its scheduled job.";
    },
    async fixed(trial) {
      assert.ok(await keepsSchedule(trial));
      return "The minion came back with its scheduled job.";
    },
  };
}

export const scenarios: Scenario[] = [
  ...SERIES.flatMap((series) => [
    unusable("a file in minion.d is not YAML", series, ["master: [salt"], ["master: [salt]"]),
    unusable(
      "pillar lacks the master's name",
      series,
      ["master: {{ salt['pillar.get']('site:master') }}"],
      ["master: {{ salt['pillar.get']('site:master', 'salt') }}"],
    ),
  ]),
  unusable("a key is written twice", OLDER, ["master: salt", "master: salt"], ["master: salt"]),
  cleaned(NEWER),
];
