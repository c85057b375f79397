import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project, WATCHED_MINION } from "./belay.ts";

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
