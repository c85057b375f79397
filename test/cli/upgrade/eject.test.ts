import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { test } from "./desk.ts";

const EJECT = ["upgrade", "web*", "--to", "3008.10", "--eject", "states"];
const SETTINGS = "states/salt_upgrade/settings.yaml";

test.concurrent("the ejected states pass belay check, and their settings stay text", async ({ desk, expect }) => {
  const verify = `test "{{ a }}" != '{% b %}{# c #}'`;
  expect((await desk.belay([...EJECT, "--verify", verify, "--no-rollback"])).status).toBe(0);
  const text = readFileSync(join(desk.folder, SETTINGS), "utf8");
  expect(text).not.toMatch(/\{[{%#]/);
  expect(parse(text, { version: "1.1" })).toMatchObject({
    version: "3008.10",
    target: "web*",
    verify,
    rollback: false,
  });
  const { status, stdout } = await desk.belay(["check", "states", "--fail-on", "info"]);
  expect([status, stdout]).toEqual([0, "No findings in 4 files.\n"]);
});

test.concurrent("an edited file is not overwritten", async ({ desk, expect }) => {
  await desk.belay(EJECT);
  writeFileSync(join(desk.folder, SETTINGS), "attempt: 2");
  const { status, stderr } = await desk.belay(EJECT);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/settings.yaml would be overwritten/)]);
  expect(readFileSync(join(desk.folder, SETTINGS), "utf8")).toBe("attempt: 2");
});

test.concurrent("a connection is said to be ignored", async ({ desk, expect }) => {
  const { status, stderr } = await desk.belay([...EJECT, "--connection", "prod"]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/--connection is ignored/)]);
});

test.concurrent.for([
  [["--pause", "5"], /nothing like --pause/],
  [["--agent", "puppet"], /upgrade only Salt/],
  [["--dry-run"], /only writes files/],
  [["--to", "3008.4;x"], /is not a version/],
] as const)("--eject refuses %j", async ([words, sentence], { desk, expect }) => {
  const { status, stderr } = await desk.belay([...EJECT, ...words]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(sentence)]);
  expect(existsSync(join(desk.folder, "states"))).toBe(false);
});
