import fc from "fast-check";
import semver from "semver";
import { expect, test } from "vitest";
import { inRange, isRange } from "../../../server/base/versions/range.ts";
import { compareVersions, isVersion, releaseOf, sameVersion } from "../../../server/base/versions/version.ts";

test("orders versions by their numbers", () => {
  const ordered = ["3.2.1.9", "3.2.1.31", "3.6", "3.10", "3004", "3006.9", "3006.10", "3008.0rc1", "3008.0rc2", "3008"];
  expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
});

test.each([
  ["3.6", "3.6.0"],
  ["v3.2.1.31", "3.2.1.31-1.git.0.el7"],
  ["1:3006.10+ds-1", "3006.10"],
  ["3008.0~rc1-0", "3008.0rc1"],
])("%s is %s", (a, b) => expect(sameVersion(a, b)).toBe(true));

test.each(["", "latest", "3006.*", "3006.1; id", "3006.1\n", "1.2.3.4.5", "-1"])("%j is not a version", (text) => {
  expect([isVersion(text), sameVersion(text, text), inRange(text, ">=0")]).toEqual([false, false, false]);
});

test("finds the release in a package's version", () => {
  expect(["1:3006.10-0.el9", "3008.0~rc1", "x"].map(releaseOf)).toEqual(["3006.10", "3008.0rc1", undefined]);
});

test("reads ranges", () => {
  const range = ">= 3006.24 <=3006.26 || 3007.14";
  const versions = ["3006.23", "3006.24", "3006.26", "3006.3", "3007.14", "3007.15"];
  expect(versions.filter((version) => inRange(version, range))).toEqual(["3006.24", "3006.26", "3007.14"]);
  expect([range, "", ">=", "~3006", "1 ||"].map(isRange)).toEqual([true, false, false, false, false]);
});

test("agrees with semver where versions fit it", () => {
  const version = fc.array(fc.nat(12), { minLength: 3, maxLength: 3 }).map((parts) => parts.join("."));
  fc.assert(
    fc.property(version, version, (a, b) => compareVersions(a, b) === semver.compare(a, b)),
    { seed: 1 },
  );
});
