import { chmodSync, cpSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BELAY, project, WATCHED_MINION } from "./belay.ts";

test("belay fix keeps a file's mode and a link to it, and leaves nothing behind", () => {
  const { belay, found, path, root } = project({ "real.txt": WATCHED_MINION });
  chmodSync(path("real.txt"), 0o640);
  symlinkSync("real.txt", path("a.sls"));
  expect(belay(["fix"]).status).toBe(0);
  expect(found()).toEqual([]);
  expect([statSync(path("real.txt")).mode & 0o777, lstatSync(path("a.sls")).isSymbolicLink()]).toEqual([0o640, true]);
  expect(readdirSync(root)).toEqual(["a.sls", "real.txt"]);
});

test("--diff and standard input give the same change, and write nothing", () => {
  const saved = `\uFEFF${WATCHED_MINION.replaceAll("\n", "\r\n")}`;
  const { belay, read, run } = project({ "a.sls": saved });
  const diff = belay(["fix", "--diff"]);
  const piped = belay(["fix", "-"], { input: saved });
  expect([diff.status, piped.status, read("a.sls")]).toEqual([1, 0, saved]);
  expect(run("git", ["apply"], { input: diff.stdout }).status).toBe(0);
  expect(read("a.sls")).toBe(piped.stdout);
  expect(piped.stdout).not.toBe(saved);
  expect(piped.stdout).toMatch(/^\uFEFF([^\r\n]*\r\n)+$/);
});

test("a file with two names is fixed once, and the diff names the real one", () => {
  const { belay, found, path, run } = project({ "b.sls": "vim:\n  pkg.instaled: []\n" });
  symlinkSync("b.sls", path("a.sls"));
  expect(run("git", ["apply"], { input: belay(["fix", "--diff"]).stdout }).status).toBe(0);
  expect(found()).toEqual([]);
});

test("a fix is withheld that would break the other tree of a linked file", () => {
  const shared = "include: [conf]\nweb:\n  service.running:\n    - require:\n      - pkg: nginx-pkg\n";
  const top = "base: {'*': [a]}";
  const { belay, path, read } = project({
    ...{ "dev/top.sls": top, "dev/a.sls": shared, "dev/conf.sls": "nginx_pkg: pkg.installed\n" },
    ...{ "prod/top.sls": top, "prod/conf.sls": "nginx-pkg: pkg.installed\n" },
  });
  symlinkSync("../dev/a.sls", path("prod/a.sls"));
  expect([belay(["fix"]).status, read("dev/a.sls")]).toEqual([1, shared]);
});

test.each([["--diff"], ["-"]])("fix %s says why it fails", (how) => {
  const input = "a:\n  pkg.nosuchthingatall: []\n";
  const { status, stderr } = project({ "a.sls": input }).belay(["fix", how], { input });
  expect([status, stderr]).toEqual([1, expect.stringContaining("1 finding would be left")]);
});

test("a user who may not write one file, or read a folder, is told so and loses nothing", () => {
  const { run, read, path, root } = project({ "a.sls": WATCHED_MINION, "b.sls": WATCHED_MINION, "shut/c.sls": "" });
  // Root may do anything, and nobody else need be able to reach the checkout.
  cpSync(dirname(BELAY), path("node_modules/dist"), { recursive: true });
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const belay = (...args) => run(process.execPath, [path("node_modules/dist/belay.js"), ...args], user);
  chmodSync(root, 0o777);
  chmodSync(path("a.sls"), 0o666);
  chmodSync(path("b.sls"), 0o444);
  chmodSync(path("shut"), 0);
  const said = [belay("fix"), belay("check", "shut"), belay("check", "shut/c.sls")].map(({ stderr }) => stderr);
  chmodSync(path("shut"), 0o700);
  expect(said).toEqual(
    ["write b.sls", "read shut", "read shut/c.sls"].map((what) => `belay: Can't ${what}: permission denied.\n`),
  );
  expect(read("a.sls")).toBe(WATCHED_MINION);
});

test("the fix of a note needs --fail-on info, a guess is never applied, and the report says so", () => {
  const files = { "a.sls": "all: pkg.uptodate\n", "b.sls": "vim:\n  pkg.installed:\n" };
  const { belay, read } = project(files);
  const { stdout } = belay(["fix"]);
  expect([read("a.sls"), read("b.sls")]).toEqual(Object.values(files));
  expect(stdout).toContain("no fix It would have to guess");
  expect(stdout).toContain('2 files. "belay fix --fail-on info" can fix 1.');
  belay(["fix", "--fail-on", "info"]);
  expect([read("a.sls"), read("b.sls")]).toEqual([expect.stringContaining("pkg.held"), files["b.sls"]]);
});

test("a finding without a fix says why, in text and in JSON", () => {
  const { belay } = project({
    "a.sls": `${WATCHED_MINION.replace("running:", "running: &all")}web:\n  service.running: *all\n`,
  });
  const [{ fixes, noFix }] = JSON.parse(belay(["check", "--format", "json"]).stdout).findings;
  expect([fixes, noFix]).toEqual([[], expect.stringContaining('"web"')]);
  const { stdout } = belay(["check"]);
  expect(stdout).toContain(`  no fix ${noFix}\n`);
  expect(stdout).not.toContain("can fix");
});

const UPGRADE = { "top.sls": "base: {'*': [a]}\n", "a.sls": "salt-minion: pkg.latest\n" };

test("the files that a fix creates are the same through --diff, and every header has a hunk", () => {
  const [patched, fixed] = [project(UPGRADE), project(UPGRADE)];
  const { stdout } = patched.belay(["fix", "--diff"]);
  expect(stdout).toContain("--- /dev/null\n");
  expect(stdout).not.toMatch(/^\+\+\+ b\/.*\n(?!@@)/m);
  expect(patched.run("git", ["apply"], { input: stdout }).status).toBe(0);
  expect(fixed.belay(["fix"]).stdout).toMatch(/\(creates \d+ files in /);
  expect(fixed.run("diff", ["-r", ".", patched.root]).status).toBe(0);
});

test("where a new file can't be written whole, the folders that were made for it go again", () => {
  const { run, read, root } = project(UPGRADE);
  expect(run("sh", ["-c", 'ulimit -f 4; exec "$0" "$1" fix', process.execPath, BELAY]).status).toBe(2);
  expect([readdirSync(root), read("a.sls")]).toEqual([["a.sls", "top.sls"], UPGRADE["a.sls"]]);
});
