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
