import assert from "node:assert/strict";
import type { HostOptions } from "../../host.ts";
import type { Lab } from "../../lab.ts";
import { poll } from "../../shell.ts";
import type { Trial } from "../harness/scenario.ts";
import { runningVersion, startRunner } from "./api.ts";
import { serveTree } from "./minion.ts";
import { failures, type StateResult, statesIn } from "./outcome.ts";

/** Gives a lab of its own the trial's tree, and minions of these names that answer. */
export async function bootFleet(trial: Trial, options: HostOptions, ...names: string[]) {
  await serveTree(trial, "/srv/salt");
  const boot = async (name: string) => {
    const host = await trial.addHost(options, name);
    assert.ok(await runningVersion(trial.lab, name, 90), `${name} does not answer.`);
    return host;
  };
  return Promise.all(names.map(boot));
}

async function startWithSudo(lab: Lab) {
  const jid = `${new Date().toISOString().replace(/\D/g, "")}000`;
  await lab.operator.run(["salt-run", "--async", `--jid=${jid}`, "state.orchestrate", "orch.main"]);
  return jid;
}

/** Starts `orch/main.sls` with `sudo salt-run`, or through salt-api, which runs it inside the master's services. */
export async function orchestrate(lab: Lab, via: "sudo" | "api" = "sudo") {
  const jid = await (via === "api" ? startRunner(lab, "state.orchestrate", { mods: "orch.main" }) : startWithSudo(lab));
  const returned = () => lab.events().find(({ tag }) => tag === `salt/run/${jid}/ret`)?.data.return;
  return {
    /** Its steps once it has ended, or undefined if it has not after so many seconds. */
    async ended(timeout: number) {
      const document = await poll(returned, { timeout, interval: 2 });
      return document && statesIn(Object.values(document.data ?? { document })[0]);
    },
  };
}

const account = (steps: StateResult[]) =>
  steps.map(({ __id__, result, comment }) => `${__id__}: ${result}, ${String(comment).slice(0, 600)}`).join("\n");

/** The orchestration ended, and failed at a step whose id matches, or nowhere. */
export function expectEnd(steps: StateResult[] | undefined, failingStep?: RegExp) {
  assert.ok(steps, "The orchestration did not end.");
  const failed = failures(steps).map((step) => step.__id__);
  const asExpected = failingStep ? failed.some((id) => failingStep.test(id)) : failed.length === 0;
  assert.ok(asExpected, `Expected ${failingStep ? `a failure at ${failingStep}` : "no failure"}:\n${account(steps)}`);
}
