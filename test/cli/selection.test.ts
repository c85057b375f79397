import { symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "./belay.ts";

const FAULTY = "vim:\n  pkg.instaled: []\n";
const filesOf = (found) => found.map((finding) => finding.split(":")[0]);
const faulty = (...names) => Object.fromEntries(names.map((name) => [name, FAULTY]));

test("the files that are checked are those that git would add", () => {
  const folders = ["", "build/", "salt/", "salt/build/", "salt/x/build/", "vendor/x/", "[a] b*/", "[a] b*/y/", "é/"];
  const { found, run, write, path } = project({
    ...faulty(...folders.flatMap((folder) => ["a", "b", "c", "#d"].map((name) => `${folder}${name}.sls`))),
    ".gitignore": "build/\r\nvendor/\r\n",
    "salt/.gitignore": "!/build/\n/a.sls\nx/b.sls\n\\#d.sls\n",
    "vendor/x/.gitignore": "!*.sls\n",
    "[a] b*/.gitignore": "*.sls  \n!y/a.sls\n",
  });
  writeFileSync(path("é/.gitignore"), Buffer.from("# café\nb.sls\n", "latin1"));
  run("git", ["init", "-q"]);
  write({ ".git/info/exclude": "/c.sls\n" });
  const added = run("git", ["ls-files", "-z", "--others", "--exclude-standard", "*.sls"]).stdout.split("\0");
  expect(added).toContain("salt/build/a.sls");
  expect(filesOf(found()).sort()).toEqual(added.filter(Boolean).sort());
});

test("a worktree and an ignored clone are left alone unless named, and a submodule is not", () => {
  const { found } = project({
    ...faulty("trees/f/a.sls", "modules/m/a.sls", "formula/a.sls"),
    ".git/HEAD": "",
    ".gitignore": "modules/\n",
    "trees/f/.git": "gitdir: /repo/.git/worktrees/f\n",
    "modules/m/.git/HEAD": "",
    "formula/.git": "gitdir: ../.git/modules/formula\n",
  });
  expect(filesOf(found())).toEqual(["formula/a.sls"]);
  expect(filesOf(found(["trees/f", "modules/m"]))).toEqual(["modules/m/a.sls", "trees/f/a.sls"]);
});

test.each([
  ["that is a root", { ".git/HEAD": "", "belay.yaml": "roots: [prod]" }],
  ["that lies in no checkout", {}],
])("a worktree %s is checked", (_, files) => {
  const { found } = project({ ...faulty("prod/a.sls"), "prod/.git": "gitdir: /repo/worktrees/prod\n", ...files });
  expect(filesOf(found())).toEqual(["prod/a.sls"]);
});

test.each(["../boot", "../boot/**", "**/boot/**"])("settings in another folder exclude %s", (glob) => {
  const { found } = project({ ...faulty("boot/a.sls", "salt/a.sls"), ".ci/belay.yaml": `exclude: ["${glob}"]` });
  expect(filesOf(found(["--config", ".ci/belay.yaml"]))).toEqual(["salt/a.sls"]);
});

test("an excluded file is not reached through a link", () => {
  const { belay, read, path } = project({
    ...faulty("vendor/nginx/init.sls", "salt/a.sls"),
    "belay.yaml": "exclude: [vendor]",
  });
  symlinkSync("../vendor/nginx", path("salt/nginx"));
  expect(belay(["fix", "salt"]).status).toBe(0);
  expect([read("vendor/nginx/init.sls"), read("salt/a.sls")]).toEqual([FAULTY, "vim:\n  pkg.installed: []\n"]);
});

test.each([
  ["an index of version 2", [], "--index-version=2"],
  ["an index of version 4", [], "--index-version=4"],
  ["a split index", [], "--split-index"],
  ["SHA-256", ["--object-format=sha256"], "--index-version=3"],
])("with %s, a file that git tracks is checked though a pattern fits it", (_, init, form) => {
  const tracked = [`build/${"long".repeat(50)}/a.sls`, "build/é.sls", "local.sls", "planned.sls"];
  const { found, run } = project({
    ...faulty(...tracked, "build/other.sls", "other.sls"),
    ".gitignore": "build/\n*.sls\n",
  });
  run("git", ["init", "-q", ...init]);
  run("git", ["add", "-f", ...tracked.slice(0, -1)]);
  run("git", ["add", "-f", "--intent-to-add", "planned.sls"]);
  expect(run("git", ["update-index", form]).status).toBe(0);
  expect(filesOf(found())).toEqual(tracked);
});

test("what a clone in an ignored folder tracks stays out", () => {
  const { found, run } = project({ ...faulty("a.sls", "vendor/x/a.sls"), ".gitignore": "vendor/\n" });
  for (const cwd of ["", "vendor/x"])
    for (const words of [
      ["init", "-q"],
      ["add", "."],
    ])
      run("git", words, { cwd });
  expect(filesOf(found())).toEqual(["a.sls"]);
});

test("folders that tools fill are left alone, and states of the same name are not", () => {
  const { found } = project({
    ...faulty("venv/share/a.sls", "env/lib/python3.11/site-packages/a.sls", ".terraform/modules/m/a.sls"),
    ...faulty("salt/venv/a.sls", "salt/python/init.sls"),
    "venv/pyvenv.cfg": "home = /usr/bin\n",
    "salt/python/pyvenv.cfg": "home = /usr/bin\n",
  });
  expect(filesOf(found())).toEqual(["salt/python/init.sls", "salt/venv/a.sls"]);
});

test("files for another renderer are counted apart", () => {
  const { belay } = project({
    "a.sls": "a: test.nop\n",
    "b.sls": "#!py\ndef run(): pass\n",
    "c.sls": "#!mako|yaml\n",
    "d.sls": "",
  });
  expect(belay(["check"]).stdout).toBe(
    "No findings in 2 files. 2 files were not checked (another renderer, or encrypted).\n",
  );
  expect(JSON.parse(belay(["check", "--format", "json"]).stdout)).toEqual({ files: 4, unchecked: 2, findings: [] });
});
