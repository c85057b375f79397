import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { writeTree } from "../protocol/tree.ts";

export const CHECKOUT = resolve(import.meta.dirname, "../..");
export const BELAY = join(CHECKOUT, "dist/belay.js");

export const WATCHED_MINION = `conf:
  file.managed:
    - name: /etc/salt/minion.d/a.conf
    - contents: "a: 1"
salt-minion:
  service.running:
    - watch:
      - file: conf
nginx:
  pkg.installed: []
`;

/** A new folder with these files, and ways to run commands in it. */
export function project(files = {}) {
  const root = writeTree(realpathSync(mkdtempSync(join(tmpdir(), "belay cli é-"))), files);
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const { FORCE_COLOR: _, NO_COLOR: __, ...plain } = process.env;
  const run = (command, args, { env = {}, cwd = "", ...options } = {}) =>
    spawnSync(command, args, { cwd: join(root, cwd), encoding: "utf8", env: { ...plain, ...env }, ...options });
  const belay = (args, options?) => run(process.execPath, [BELAY, ...args], options);
  return {
    root,
    run,
    belay,
    path: (name) => join(root, name),
    read: (name) => readFileSync(join(root, name), "utf8"),
    write: (more) => writeTree(root, more),
    /** Each finding as `path:line:column rule`. */
    found: (args = [], options?) =>
      JSON.parse(belay(["check", "--format", "json", ...args], options).stdout).findings.map(
        ({ path, line, column, rule }) => `${path}:${line}:${column} ${rule}`,
      ),
  };
}
