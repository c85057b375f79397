import { expect, test } from "vitest";
import { project } from "./belay.ts";

const TREE = {
  "top.sls": "base:\n  '*': [shop, blog]\n",
  "shop.sls": "shop: mysql_database.present\nclerk: mysql_user.present\neditor: alternatives.auto\n",
  "blog.sls": "blog: mysql_database.present\n",
  "_modules/site.py": "import pipes\n",
};

test("check --upgrade-to ends with a summary, and fix installs what it can", () => {
  const { belay, found } = project(TREE);
  expect(belay(["check"]).status).toBe(0);
  const { stdout, status } = belay(["check", "--upgrade-to", "3008.4"]);
  expect(status).toBe(1);
  expect(stdout.slice(stdout.indexOf("Before the upgrade"))).toBe(`Before the upgrade to Salt 3008.4
Extensions to install:
  - saltext-mysql: 2 files (mysql_database, mysql_user)
Modules with no known successor:
  - state module alternatives: 1 file
Also to review:
  - Python import pipes: 1 file
`);
  belay(["fix", "--upgrade-to", "3008.4"]);
  expect(found(["--upgrade-to", "3008.4"])).toEqual([
    "_modules/site.py:1:8 salt/removed-import",
    "shop.sls:6:9 salt/removed-module",
  ]);
});

test("the summary says where Belay's knowledge ends", () => {
  const { stdout } = project({ "a.sls": "a: test.nop\n" }).belay(["check", "--upgrade-to", "3009.1"]);
  expect(stdout).toContain("Belay has no list of what changed between 3008 and 3009.");
});

test.for([
  [["--upgrade-to", "latest"], '"latest" is not a Salt version such as 3008.4.'],
  [["--upgrade-to", "3006.25", "--salt-version", "3008.4"], "3006.25, is older than the one that the minions run"],
] as const)("check %s is refused", ([flags, complaint]) => {
  const { stderr, status } = project(TREE).belay(["check", ...flags]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(complaint) });
});
