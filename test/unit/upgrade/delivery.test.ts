import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { wholePosixScript } from "../../../upgrade/host/posix.ts";
import { Delivery } from "../../../upgrade/salt/delivery.ts";
import { SALT_ON_LINUX, SALT_PLATFORMS } from "../../../upgrade/salt/platforms.ts";

const ORDER = {
  run: "20261225-101140-2514e4",
  to: "3008.4",
  deadline: 600,
  rollback: true,
  verify: "check --token secret",
  installers: [{ version: "3008.4", source: "https://secret.invalid/salt.exe", sha256: "0" }],
};
const [linux] = SALT_PLATFORMS;

/** A host whose /run is a folder of the test's, and a way to ask it for its status. */
function host() {
  const run = mkdtempSync(join(tmpdir(), "belay-run-"));
  onTestFinished(() => rmSync(run, { recursive: true }));
  const delivery = new Delivery();
  const ask = (isFirst = false, script = linux.script("status", ORDER)) => {
    const text = delivery.textFor(["web"], script, isFirst);
    const input = text.replaceAll("/run/belay", `${run}/belay`);
    const output = execFileSync("sh", ["-s", "1,3008.4"], { input, encoding: "utf8", stdio: "pipe" });
    expect(delivery.hear("web", output)).toBe(!output.includes("daemon=1,3008.4"));
    return `${text.match(/keep \w{16}/g)?.length ?? 0} sent, ${output.includes("daemon=1,3008.4") ? "answered" : "missed"}`;
  };
  return { copies: join(run, "belay"), ask };
}

test("the script travels once, and again after a reboot", () => {
  const { copies, ask } = host();
  expect([ask(true), ask(), ask()]).toEqual(["1 sent, answered", "0 sent, answered", "0 sent, answered"]);
  expect(existsSync(copies)).toBe(true);
  rmSync(copies, { recursive: true });
  expect([ask(), ask(), ask()]).toEqual(["0 sent, missed", "1 sent, answered", "0 sent, answered"]);
});

test("a host that can't keep the script gets it each time", () => {
  const { copies, ask } = host();
  writeFileSync(copies, "in the way");
  expect([ask(true), ask(), ask()]).toEqual(Array(3).fill("1 sent, answered"));
});

test("a piece with a test travels alone, and only to a host that passes it", () => {
  const { ask } = host();
  const script = linux.script("status", ORDER);
  const further = [
    { text: "wanted() { belay_status; }", when: "has sh" },
    { text: "exit 1", when: "has no-such-program" },
  ];
  const parts = { ...script.parts, pieces: [...script.parts.pieces, ...further], call: "wanted" };
  const turns = [true, false, false].map((isFirst) => ask(isFirst, { ...script, parts }));
  expect(turns).toEqual(["1 sent, missed", "1 sent, answered", "0 sent, answered"]);
});

test("the script for Linux stays within its share of the network", () => {
  expect(new Delivery().textFor(["web"], linux.script("inspect", ORDER), true).length).toBeLessThan(28_500);
});

test.each(SALT_PLATFORMS)("a poll on $name is a few hundred bytes, and holds no secret", (platform) => {
  for (const verb of ["status", "confirm", "cancel"] as const) {
    const text = new Delivery().textFor(["web"], platform.script(verb, ORDER), false);
    expect(text.length).toBeLessThan(platform === linux ? 400 : 750);
    expect(text).not.toContain("secret");
  }
});

test("its pieces hold the same functions as the whole script", () => {
  const functionsOf = (script: string) => execFileSync("bash", { input: `${script}\ndeclare -f`, encoding: "utf8" });
  const pieces = linux.script("start", ORDER).parts.pieces.map(({ text }) => text);
  expect(functionsOf(pieces.join("\n"))).toBe(functionsOf(wholePosixScript(SALT_ON_LINUX)));
  expect(functionsOf(pieces[0])).toContain("belay_status");
});
