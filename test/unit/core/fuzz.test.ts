import fc from "fast-check";
import { expect, test } from "vitest";
import { TARGETS } from "../../fuzz/targets.ts";

test.each(Object.entries(TARGETS))("a quick share of fuzzing finds nothing in %s", (name, [inputs, attempt]) => {
  fc.assert(
    fc.property(inputs, (input) => void attempt(input)),
    { seed: 1, numRuns: name === "fixes" ? 150 : 400, unbiased: true },
  );
});

test.each(["-a: b\n    -onlyif: c", "a: b", "text"])(
  "no fix breaks a state whose arguments are no list: %j",
  (body) => {
    const [, attempt] = TARGETS.fixes;
    expect(() => attempt({ "a.sls": `reboot host:\n  cmd.run:\n    ${body}\n` })).not.toThrow();
  },
);
