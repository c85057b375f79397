import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { dedent } from "../../../server/base/text/dedent.ts";
import { changedOrder } from "../../../server/salt/rules/readiness/changed-order.ts";
import { writeTree } from "../../protocol/tree.ts";
import { run } from "../../support/cache.ts";
import { checkFixes, ROOT, treeOf } from "../../support/check.ts";
import { debianPackages } from "../../support/packages.ts";
import { realSalt, SALT_RELEASES } from "../../support/salt.ts";
import { APPLY_SCRIPT, applyWithSalt, grainsOf, resultsIn } from "./real-salt.ts";

test("the examples about requisites and order come out on each Salt as their rules say", async () => {
  const requiring = (include: string) => ({
    "ca.sls": "ca: test.nop",
    "web.sls": `${include}nginx:\n  test.nop:\n    - require:\n      - test: ca`,
  });
  const trees = [requiring(""), requiring("include: [ca]\n"), changedOrder.bad, changedOrder.good];
  const files = trees.flatMap((tree, index) =>
    Object.entries(tree).map(([name, text]) => [`${index}/${name}`, dedent(text)]),
  );
  const jobs = trees.map(() => ["web"]);
  const [old, next] = await Promise.all(
    SALT_RELEASES.map((release) =>
      applyWithSalt(release, Object.fromEntries(files), jobs, { mock: true, apart: true }),
    ),
  );
  const idsOf = (result) => result.ran.map(({ id }) => id);
  expect(old[0].ran[0].failure).toContain("requisites were not found");
  expect(next[0].errors?.[0]).toContain("Referenced state does not exist");
  expect(idsOf(next[1])).toEqual(["ca", "nginx"]);
  expect(idsOf(old[2])).toEqual(["nginx", "/etc/nginx/conf.d/shop.conf", "web"]);
  expect(idsOf(next[2])).toEqual(["/etc/nginx/conf.d/shop.conf", "nginx", "web"]);
  expect(idsOf(next[3])).toEqual(idsOf(old[3]));
});

test("a state that Salt 3008 can't find passes in the very run in which the fix installs its extension", () => {
  const folder = mkdtempSync(join(tmpdir(), "belay-extension-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  // A Python of its own, which borrows Salt, so that pip changes nothing that other tests use.
  debianPackages("python3-venv");
  run("/usr/bin/python3", ["-m", "venv", "--without-pip", `${folder}/venv`]);
  const packages = `lib/${readdirSync(`${folder}/venv/lib`)[0]}/site-packages`;
  const pip = readdirSync("/usr/share/python-wheels").find((name) => name.startsWith("pip-"));
  writeFileSync(
    `${folder}/venv/${packages}/salt.pth`,
    `${realSalt("3008.4")}/${packages}\n/usr/share/python-wheels/${pip}\n`,
  );

  const before = { "old.sls": "frozen:\n  module.run:\n    - freezer.list: []\n" };
  const fixed = checkFixes(treeOf({ "new.sls": before["old.sls"] }), { upgradeTo: "3008.4" });
  const after = Object.fromEntries([...fixed].map(([path, text]) => [path.slice(ROOT.length + 1), text]));
  const root = writeTree(`${folder}/states`, { ...before, ...after });
  const input = JSON.stringify({ root, jobs: [["old"], ["new"], ["new"]], mock: false, grains: grainsOf("3008.4") });
  const [broken, first, second] = resultsIn(
    run(`${folder}/venv/bin/python`, ["-W", "ignore", APPLY_SCRIPT], { input }),
  );

  expect(broken.ran[0].failure).toContain("Unavailable function: freezer.list");
  expect(first.ran).toMatchObject([
    { id: "saltext-freezer", failure: null, skipped: false },
    { id: "frozen", failure: null },
  ]);
  expect(second.ran[0]).toMatchObject({ id: "saltext-freezer", failure: null, skipped: true });
});
