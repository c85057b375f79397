import assert from "node:assert/strict";
import type { Host, HostOptions } from "../../host.ts";
import type { Release } from "../../images/parts.ts";
import type { Lab } from "../../lab.ts";
import { poll } from "../../shell.ts";
import { SHARED_ROOTS } from "../harness/prover.ts";
import type { Trial } from "../harness/scenario.ts";
import { filesAt } from "../harness/trees.ts";
import { activity, settle } from "./activity.ts";
import { publish, returnOf, runningVersion } from "./api.ts";
import { changed, expectOf, expectSafe, type Outcome, statesIn } from "./outcome.ts";
import { FINISHED } from "./states.ts";

/** Seconds that a running minion has to answer. */
const PATIENCE = 90;

const SHORT_STOP = { "/etc/systemd/system/salt-minion.service.d/lab.conf": "[Service]\nTimeoutStopSec=25\n" };

export interface MinionOptions extends HostOptions {
  /**
   * The job, as written, waits for its own minion to stop, which only the unit's timeout ends: so shorten that.
   * Anywhere else a short timeout would do harm of its own, and a fix always meets the unit as it is shipped.
   */
  deadlocks?: boolean;
}

export const serveTree = ({ lab, files }: Trial, root: string) => lab.master.writeAll(filesAt(root, files));

/** Boots a minion of the shared master, which serves it the trial's tree. */
export async function bootMinion(trial: Trial, version: Release, { deadlocks, ...options }: MinionOptions = {}) {
  await serveTree(trial, `${SHARED_ROOTS}/${trial.name}`);
  const host = await trial.addHost({
    ...options,
    version,
    config: { saltenv: trial.name, ...options.config },
    files: { ...(deadlocks && trial.half === "bad" ? SHORT_STOP : {}), ...options.files },
  });
  return new Minion(trial.lab, host, version);
}

/** A minion under watch. */
export class Minion {
  constructor(
    private readonly lab: Lab,
    readonly host: Host,
    private version: string,
  ) {}

  /** Has the master apply `main.sls`, and waits for all that follows from it. */
  async apply({ patience = PATIENCE } = {}): Promise<Outcome> {
    const { lab, host } = this;
    const versionBefore = this.version;
    const startsBefore = lab.starts(host.name);
    const jid = await this.startRun();
    const busy = await settle(host);
    assert.deepEqual(busy, [], `${host.name} never came to rest: ${busy.join("; ")}\n${await this.log()}`);
    const version = await this.answer(patience);
    this.version = version ?? versionBefore;
    const returned = returnOf(lab, jid, host.name);
    return {
      states: returned && statesIn(returned.return),
      finished: await host.succeeds(["test", "-e", FINISHED]),
      restarts: lab.starts(host.name) - startsBefore,
      versionBefore,
      version,
      dpkgIsWhole: await host.dpkgIsWhole(),
      log: await this.log(),
    };
  }

  /** Applies `main.sls` again, which must change nothing and leave the minion alone. */
  async expectNothingMore() {
    const outcome = await this.apply();
    expectSafe(outcome, { restarts: 0 });
    const ids = changed(outcome.states).map((state) => state.__id__);
    expectOf(outcome, ids.length === 0, `a second run changes nothing, not ${ids.join(", ")}`);
  }

  private async startRun() {
    const { lab, host } = this;
    assert.ok(await this.answer(), `${host.name} does not answer before the run.`);
    const jid = await publish(lab, host.name, "state.apply", "main");
    const started = async () =>
      returnOf(lab, jid, host.name) || (await activity(host)).some((line) => line.includes(jid));
    assert.ok(await poll(started, { timeout: 120, interval: 0.3 }), `${host.name} never started the job.`);
    return jid;
  }

  private async answer(patience = PATIENCE) {
    const running = await this.host.succeeds("systemctl is-active --quiet salt-minion");
    return runningVersion(this.lab, this.host.name, running ? patience : 0);
  }

  private async log() {
    return (await this.host.attempt("journalctl --no-pager --no-hostname --lines=25 | cut -c8-220")).stdout;
  }
}

/** Applies `main.sls` with `salt-call` from a shell, on a host where no daemon has a part in it. */
export async function applyByHand(host: Host, { files }: Trial) {
  await host.writeAll(filesAt("/srv/salt", files));
  const { stdout, stderr } = await host.attempt("salt-call --local --out=json state.apply main");
  assert.ok(stdout.startsWith("{"), `salt-call failed: ${stdout}${stderr}`);
  return statesIn(JSON.parse(stdout).local);
}
