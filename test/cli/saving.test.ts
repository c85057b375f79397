// What `belay fix` and `--write-baseline` leave on disk when writing goes wrong, or others use the files too.
import { chmodSync, chownSync, cpSync, existsSync, linkSync, readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BELAY, project } from "./belay.ts";

const FAULTY = "vim:\n  pkg.instaled: []\n";
const FIXED = "vim:\n  pkg.installed: []\n";
const LIMIT = 4096;
const padded = (bytes) => `${"#".repeat(bytes - FAULTY.length - 1)}\n${FAULTY}`;
const limited = ({ run }, ...args) =>
  run("bash", ["-c", `ulimit -f ${LIMIT / 1024}; exec "$@"`, "-", process.execPath, BELAY, ...args]);

test.each([9529, LIMIT])("when a file of %i bytes can't be written whole, every file stays as it was", (bytes) => {
  const files = { "a/a.sls": FAULTY, "b/b.sls": padded(bytes) };
  const tree = project(files);
  const { status, stdout, stderr } = limited(tree, "fix");
  expect([status, stdout, stderr]).toEqual([2, "", "belay: Can't write b/b.sls: file too large.\n"]);
  expect(Object.keys(files).map(tree.read)).toEqual(Object.values(files));
  expect(readdirSync(tree.root, { recursive: true }).sort()).toEqual(["a", "a/a.sls", "b", "b/b.sls"]);
});

test.each([{}, { "base.json": '{"version": 1, "findings": []}' }])("so does a baseline, in %j", (before) => {
  const states = Array.from({ length: 60 }, (_, n) => `s${n}: pkg.instaled\n`).join("");
  const tree = project({ "a.sls": states, ...before });
  const { status, stderr } = limited(tree, "check", "--write-baseline", "base.json");
  expect([status, stderr]).toEqual([2, "belay: Can't write base.json: file too large.\n"]);
  const left = readdirSync(tree.root).map((name) => [name, tree.read(name)]);
  expect(Object.fromEntries(left)).toEqual({ "a.sls": states, ...before });
});

test("a file that is saved or removed during the fix is left alone, and named", () => {
  // Stands in for the user, who acts once Belay has read each file.
  const user = `
    const fs = require("node:fs");
    const read = fs.readFileSync;
    const acts = new Map([["saved.sls", (path) => fs.appendFileSync(path, "# mine\\n")], ["gone.sls", fs.rmSync]]);
    fs.readFileSync = (path, ...rest) => {
      const [content, name] = [read(path, ...rest), require("node:path").basename(String(path))];
      acts.get(name)?.(path);
      acts.delete(name);
      return content;
    };`;
  const { run, read, path } = project({
    "a/saved.sls": FAULTY,
    "b/gone.sls": FAULTY,
    "c/c.sls": FAULTY,
    "user.cjs": user,
  });
  const { status, stdout, stderr } = run(process.execPath, ["-r", path("user.cjs"), BELAY, "fix"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("a/saved.sls, b/gone.sls changed on disk")]);
  expect(stdout).toMatch(/^fixed c\/c.sls .*\n$/);
  expect([read("a/saved.sls"), existsSync(path("b/gone.sls")), read("c/c.sls")]).toEqual([
    `${FAULTY}# mine\n`,
    false,
    FIXED,
  ]);
});

test("a member of the group fixes another's files in a sticky folder, and they stay the same files", () => {
  const { run, read, path, root } = project({ "a.sls": FAULTY, "b.sls": FAULTY.replace("vim", "git") });
  cpSync(dirname(BELAY), path("node_modules/dist"), { recursive: true });
  const isRoot = process.getuid() === 0;
  chmodSync(root, 0o1777);
  linkSync(path("a.sls"), path("second-name"));
  for (const name of ["a.sls", "b.sls"]) chmodSync(path(name), 0o664);
  if (isRoot) for (const name of ["a.sls", "b.sls"]) chownSync(path(name), name === "a.sls" ? 65534 : 1, 65534);
  // An ACL and a label belong to the inode too.
  const identities = () =>
    ["a.sls", "b.sls"].map((name) => statSync(path(name))).map(({ ino, uid, gid, mode }) => [ino, uid, gid, mode]);
  const before = identities();
  const { status } = run(
    process.execPath,
    [path("node_modules/dist/belay.js"), "fix"],
    isRoot ? { uid: 65534, gid: 65534 } : {},
  );
  expect([status, identities(), read("second-name"), read("b.sls")]).toEqual([
    0,
    before,
    FIXED,
    FIXED.replace("vim", "git"),
  ]);
});

test("the copy that an interrupted write left is named, and kept", () => {
  const { belay, read } = project({ "a.sls": FAULTY, "a.sls.belay-old": "old" });
  const { status, stderr } = belay(["fix"]);
  expect([status, stderr, read("a.sls"), read("a.sls.belay-old")]).toEqual([
    2,
    expect.stringContaining("a.sls.belay-old"),
    FAULTY,
    "old",
  ]);
});

test("output that doesn't fit in its file is an error", () => {
  const { run } = project({ "a.sls": padded(9529) });
  const { status, stderr } = run("bash", [
    "-c",
    'ulimit -f 4; "$@" <a.sls >out',
    "-",
    process.execPath,
    BELAY,
    "fix",
    "-",
  ]);
  expect([status, stderr]).toEqual([2, "belay: Can't write the output: file too large.\n"]);
});
