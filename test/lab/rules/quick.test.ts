import { afterAll, describe, test } from "vitest";
import { allScenarios } from "./harness/all.ts";
import { Prover } from "./harness/prover.ts";
import { titleOf } from "./harness/scenario.ts";

const TRIALS_AT_ONCE = 8;
const quick = (await allScenarios()).filter((scenario) => scenario.quick);

// One tool at a time: making a layer for one blocks this process, and with it the watch on another's hosts.
describe.each(["salt", "puppet", "ansible"])("%s", (tool) => {
  const prover = new Prover(TRIALS_AT_ONCE);
  afterAll(() => prover.close());
  for (const scenario of quick.filter(({ rule }) => rule.startsWith(`${tool}/`))) {
    test.concurrent(titleOf(scenario), async () => {
      await prover.prove(scenario);
    });
  }
});
