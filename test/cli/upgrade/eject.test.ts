import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { withChecksums } from "../../../server/base/formula-copy.ts";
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

test.concurrent("with no options, an older copy is brought up to date and keeps its settings", async ({
  desk,
  expect,
}) => {
  const at = (name: string) => join(desk.folder, "states/salt_upgrade", name);
  await desk.belay(EJECT);
  const [script, settings] = ["files/host.sh", "settings.yaml"].map((name) => readFileSync(at(name), "utf8"));
  writeFileSync(at("files/host.sh"), "old");
  const refresh = () => desk.belay(["upgrade", "--eject", "states"]);
  expect((await refresh()).stderr).toMatch(/host.sh would be overwritten/);
  const writtenBy = (belay: string) =>
    writeFileSync(at("checksums.json"), withChecksums(belay, { "files/host.sh": "old" })["checksums.json"]);
  writtenBy("99.0.0");
  expect((await refresh()).stderr).toMatch(/written by Belay 99.0.0/);
  writtenBy("0.0.1");
  expect((await refresh()).status).toBe(0);
  expect(["files/host.sh", "settings.yaml"].map((name) => readFileSync(at(name), "utf8"))).toEqual([script, settings]);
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
