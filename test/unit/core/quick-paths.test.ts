import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flatMap } from "../../../cli/engine.ts";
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

test("the command line's flatMap gives what the built-in one does, holes included", () => {
  const holed = (item) => fc.sparseArray(item, { maxLength: 4 });
  const scalar = fc.constantFrom(undefined, null, 0, "ab");
  fc.assert(
    fc.property(holed(fc.oneof(scalar, holed(fc.oneof(scalar, holed(scalar))))), (items) => {
      function convert(item, index, all) {
        return index === 2 ? [this, all.length] : item;
      }
      expect(flatMap.call(items, convert, "self")).toStrictEqual(items.flatMap(convert, "self"));
    }),
    SEEDED,
  );
});
