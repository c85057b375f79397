import { afterAll, test } from "vitest";
import { Prover } from "./prover.ts";
import { type Scenario, titleOf } from "./scenario.ts";

/** Makes a test of each quick scenario. */
export function testQuickScenarios(scenarios: readonly Scenario[], trialsAtOnce = 8) {
  const prover = new Prover(trialsAtOnce);
  afterAll(() => prover.close());
  for (const scenario of scenarios.filter(({ quick }) => quick)) {
    test.concurrent(titleOf(scenario), async () => {
      await prover.prove(scenario);
    });
  }
}
