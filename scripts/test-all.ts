import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { buildParts } from "../test/lab/images/parts.ts";

/** Runs the given test projects, or all that `npm test` leaves out, after saying what the machine lacks. */
const projects = process.argv.slice(2);

const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
const needs: Readonly<Record<string, boolean>> = {
  "Linux (Debian 12)": release.includes("VERSION_CODENAME=bookworm"),
  root: process.getuid?.() === 0,
  "micromamba on PATH": spawnSync("micromamba", ["--version"]).status === 0,
};

console.log(
  `These tests need ${Object.keys(needs).join(", ")}.\n` +
    "They install Salt, Puppet, Ansible, PowerShell and an editor, and boot containers. Use a machine that you can spare.\n",
);
const lacking = Object.keys(needs).filter((need) => !needs[need]);
if (lacking.length > 0) {
  console.error(`Missing here: ${lacking.join(", ")}. "npm test" needs only Node.`);
  process.exit(2);
}

const chosen = projects.length > 0 ? projects : ["oracle", "editor", "lab"];
// Every project needs these, and would spend its own time limit waiting for them.
buildParts();

// Side by side, since each spends much of its time waiting.
const passes = async (project: string): Promise<boolean> => {
  const [status] = await once(spawn("npx", ["vitest", "run", "--project", project], { stdio: "inherit" }), "exit");
  return status === 0;
};
const results = await Promise.all(chosen.map(passes));
const failed = chosen.filter((_, index) => !results[index]);
if (failed.length > 0) console.error(`Failed: ${failed.join(", ")}.`);
process.exitCode = failed.length > 0 ? 1 : 0;
