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
  const ask = (isOnlyTry = false) => {
    const text = delivery.textFor(["web"], linux.script("status", ORDER), isOnlyTry);
    const input = text.replaceAll("/run/belay", `${run}/belay`);
    const output = execFileSync("sh", ["-s", "1,3008.4"], { input, encoding: "utf8", stdio: "pipe" });
    delivery.hear("web", output);
    return `${text.length < 1000 ? "brief" : "whole"}, ${output.includes("daemon=1,3008.4") ? "answered" : "missed"}`;
  };
  return { copies: join(run, "belay"), ask };
}

test("the script travels once, and again after a reboot", () => {
  const { copies, ask } = host();
  expect([ask(true), ask(), ask()]).toEqual(["whole, answered", "brief, answered", "brief, answered"]);
  expect(existsSync(copies)).toBe(true);
  rmSync(copies, { recursive: true });
  expect([ask(), ask(), ask()]).toEqual(["brief, missed", "whole, answered", "brief, answered"]);
});

test("a host that can't keep the script gets it each time", () => {
  const { copies, ask } = host();
  writeFileSync(copies, "in the way");
  expect([ask(true), ask(), ask()]).toEqual(Array(3).fill("whole, answered"));
});

test("the script for Linux stays within its share of the network", () => {
  expect(new Delivery().textFor(["web"], linux.script("inspect", ORDER), true).length).toBeLessThan(44_000);
});

test.each(SALT_PLATFORMS)("a poll on $name is a few hundred bytes, and holds no secret", (platform) => {
  for (const verb of ["status", "confirm", "cancel"] as const) {
    const text = new Delivery().textFor(["web"], platform.script(verb, ORDER), false);
    expect(text.length).toBeLessThan(platform === linux ? 400 : 700);
    expect(text).not.toContain("secret");
  }
});

test("dropping the script's comments changes none of its functions", () => {
  const functionsOf = (script: string) => execFileSync("bash", { input: `${script}\ndeclare -f`, encoding: "utf8" });
  const { library } = linux.script("status", ORDER).parts;
  expect(functionsOf(library)).toBe(functionsOf(wholePosixScript(SALT_ON_LINUX)));
  expect(functionsOf(library)).toContain("belay_status");
});
