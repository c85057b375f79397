import { expect, onTestFinished, test, vi } from "vitest";
import { fix } from "../../../server/analysis/fixer.ts";
import { salt } from "../../../server/salt/front-end.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

const many = (count, textOf) => Array.from({ length: count }, (_, index) => textOf(index)).join("\n");

/** Fixes one file, and counts how often it was checked. */
function fixed(text) {
  const check = vi.spyOn(salt, "check");
  onTestFinished(() => check.mockRestore());
  const { texts, applied, remaining } = fix(workspaceOf({ "init.sls": text }), [ROOT]);
  const left = remaining.map(({ rule }) => rule);
  return { text: texts.get(`${ROOT}/init.sls`), applied: applied.length, left, checks: check.mock.calls.length };
}

test("a file is checked no more often for many fixes than for a few", () => {
  const state = (fun, version) => (index) => `app${index}:\n  pkg.${fun}:\n    - version: ${version}\n`;
  const result = fixed(many(200, state("install", "1.20")));
  expect(result).toMatchObject({ text: many(200, state("installed", "'1.20'")), applied: 400, left: [] });
  expect(result.checks).toBeLessThan(16);
});

test("fixes that create the same files all go in", () => {
  const { text, left } = fixed(many(6, (index) => `up${index}:\n  pkg.latest:\n    - name: salt-minion\n`));
  expect(text.match(/^up\d-upgrade:/gm)).toHaveLength(6);
  expect(left).toEqual([]);
});

test("of two fixes that are sound alone and close a cycle together, only the first goes in", () => {
  const waits = (id, target) => `${id}:\n  cmd.run:\n    - requier:\n      - cmd: ${target}\n`;
  const { text, left } = fixed(
    ["base: cmd.run", waits("a", "base"), waits("b", "c"), waits("c", "b"), waits("d", "base")].join("\n"),
  );
  expect(text.match(/requi\w+/g)).toEqual(["require", "require", "requier", "require"]);
  expect(left).toEqual(["salt/unknown-argument"]);
});
