import fc from "fast-check";
import { test } from "vitest";
import { TARGETS } from "../../fuzz/targets.ts";

test.each(Object.entries(TARGETS))("a quick share of fuzzing finds nothing in %s", (_, [inputs, attempt]) => {
  fc.assert(
    fc.property(inputs, (input) => void attempt(input)),
    { seed: 1, numRuns: 400, unbiased: true },
  );
});
