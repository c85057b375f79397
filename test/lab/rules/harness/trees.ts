import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { dedent } from "../../../../server/base/text/dedent.ts";
import { PROJECT } from "../../host.ts";
import { thisMachine } from "../../shell.ts";
import type { Files, Scenario } from "./scenario.ts";

export const dedented = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedent(text)]));

export const listing = (files: Files) =>
  Object.entries(files)
    .map(([path, text]) => `--- ${path}\n${text}`)
    .join("");

/** The same files, by their paths under a folder of a host. */
export const filesAt = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

function writeTree(folder: string, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function readTree(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

async function belay(cwd: string, ...args: string[]) {
  const command = [process.execPath, join(PROJECT, "dist/belay.js"), ...args];
  const { status, stdout, stderr } = await thisMachine.attempt(command, { cwd });
  assert.ok(status === 0 || status === 1, `belay ${args.join(" ")} ended with status ${status}: ${stderr}`);
  return stdout;
}

/** The severity of each rule that is reported. */
async function rulesReported(folder: string): Promise<Map<string, string>> {
  const { findings } = JSON.parse(await belay(folder, "check", "--format", "json"));
  return new Map(findings.map(({ rule, severity }) => [rule, severity]));
}

/** The scenario's tree after `belay fix` or the remedy. Fails unless the built Belay reports the rule before, and not after. */
export async function fixedTree({ rule, files, remedy }: Scenario) {
  const folder = mkdtempSync(join(tmpdir(), "belay-scenario-"));
  try {
    writeTree(folder, dedented(files));
    const before = await rulesReported(folder);
    assert.ok(before.has(rule), `belay check does not report ${rule}, only [${[...before.keys()].join(", ")}].`);
    if (remedy) writeTree(folder, dedented(remedy));
    else await belay(folder, "fix", "--fail-on", before.get(rule) === "info" ? "info" : "warning");
    const fixed = readTree(folder);
    const after = await rulesReported(folder);
    assert.ok(!after.has(rule), `belay check still reports ${rule} on:\n${listing(fixed)}`);
    return fixed;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
