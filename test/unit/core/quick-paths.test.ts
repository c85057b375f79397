import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { basename, join } from "../../../server/base/workspace/paths.ts";

const SEEDED = { seed: 1, numRuns: 2000 };
const path = fc
  .array(fc.constantFrom("/", "/", ".", "..", "a", ".b", "c:"), { maxLength: 5 })
  .map((parts) => parts.join(""));

test("paths are joined and cut as Node does it", () => {
  fc.assert(
    fc.property(fc.array(path, { maxLength: 3 }), path, (parts, one) => {
      expect([join(...parts), basename(one)]).toEqual([posix.join(...parts), posix.basename(one)]);
    }),
    SEEDED,
  );
});
