import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { shellWord } from "../../../upgrade/host/quote.ts";
import { test } from "./desk.ts";
import { NEW, OLD, PASSWORD, type StandInHost } from "./stand-in.ts";

const UPGRADE = ["upgrade", "*", "--connection", "prod"];
const PIN = "pin=/etc/apt/preferences.d/salt\t2\t\tPin: version 3006.*\tPin: version 3008.*";
const CHANGE = 'In /etc/apt/preferences.d/salt, line 2, "Pin: version 3006.*" becomes "Pin: version 3008.*".';
const PINNED = [PIN, "problem=A pin keeps it out."];

/** Runs Belay in a terminal, and gives all that it showed. `answers` says what to type at each question. */
async function inTerminal(folder: string, words: string[], answers: Record<string, () => string>) {
  const command = `stty cols 200; ${[process.execPath, resolve("dist/belay.js"), ...words].map(shellWord).join(" ")}`;
  const env = { PATH: process.env.PATH, XDG_STATE_HOME: folder, NO_COLOR: "1" };
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: folder, env });
  const waiting = Object.entries(answers);
  let shown = "";
  child.stdout.on("data", (text) => {
    shown += text;
    const [question, answer] = waiting[0] ?? [];
    if (question && shown.includes(question) && waiting.shift()) child.stdin.write(`${answer()}\r`);
  });
  await once(child, "close");
  return shown;
}

const onLinux = test.skipIf(process.platform !== "linux");

onLinux("a terminal offers to move the pins that alone block a host, and plans again", async ({ desk, expect }) => {
  const web: StandInHost = { facts: PINNED };
  await desk.serve(Object.entries({ web, full: { facts: [...PINNED, "problem=Its disk is full."] } }));
  const shown = await inTerminal(desk.folder, [...UPGRADE, "--to", NEW], {
    "Password of": () => PASSWORD,
    "Move it": () => {
      web.facts = [PIN];
      return "y";
    },
    "Start?": () => "n",
  });
  const [question, plan] = shown.split(/Move it.*Options: --move-pin/s);
  expect(question).toContain(`off 1 host. It can move with the packages:\r\n  web: ${CHANGE}`);
  expect(plan.replace(/\s+/g, " ")).toContain(CHANGE);
  expect(web.starts).toBeUndefined();
});

onLinux("a no leaves the host blocked", async ({ desk, expect }) => {
  await desk.serve([["web", { facts: PINNED }]]);
  const answers = { "Password of": () => PASSWORD, "Move it": () => "n" };
  expect(await inTerminal(desk.folder, [...UPGRADE, "--to", NEW], answers)).toMatch(/blocked\s+A pin keeps it out/);
});

test.concurrent("--yes is no consent to moving a pin", async ({ desk, expect }) => {
  await desk.serve([["web", { facts: PINNED }]]);
  const { status, stdout } = await desk.belay([...UPGRADE, "--to", NEW, "--yes", "--format", "json"]);
  expect([status, JSON.parse(stdout).hosts[0].outcome]).toEqual([1, "blocked"]);
});

test.concurrent("a host is not current for a patch release of its own release", async ({ desk, expect }) => {
  await desk.serve([["web", { facts: [`offered=${OLD}-1`, `offered=${OLD}`] }]]);
  const planFor = async (to: string) => (await desk.belay([...UPGRADE, "--to", to, "--dry-run"])).stdout;
  expect(await planFor(`${OLD}-1`)).toMatch(/: 1 planned\./);
  expect(await planFor(OLD)).toMatch(/: 1 current\..*pass\s+--to\s+3006.25-1/s);
});
