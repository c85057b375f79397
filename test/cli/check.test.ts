import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, WATCHED_MINION } from "./belay.ts";

const RESTART = "a.sls:6:3 salt/restart-in-run";

describe("belay check", () => {
  test("shows the source, in colour only where that is wanted", () => {
    const { belay } = project({ "a.sls": WATCHED_MINION });
    const { stdout, status } = belay(["check"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^a\.sls:6:3: error salt\/restart-in-run\n/);
    expect(stdout).toMatch(/6 \| {3}service\.running:\n +\| {3}\^+\n/);
    expect(belay(["check"], { env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[31m");
    expect(belay(["check"], { env: { FORCE_COLOR: "1", NO_COLOR: "1" } }).stdout).toBe(stdout);
  });

  test.each(["json", "sarif", "gitlab"])("as %s, escapes what could steer a terminal", (format) => {
    const id = "a\u202eb";
    const { stdout } = project({ "a.sls": `${id}: {cmd.run: [name: reboot]}\nlater: test.nop\n` }).belay([
      "check",
      "--format",
      format,
    ]);
    expect(stdout).not.toContain(id);
    expect(JSON.stringify(JSON.parse(stdout))).toContain(id);
  });

  test("leaves out of SARIF a fix that fails its trial", () => {
    const shared = `${WATCHED_MINION.replace("running:", "running: &all")}web:\n  service.running: *all\n`;
    const { belay } = project({ "a.sls": WATCHED_MINION, "b.sls": shared });
    const { results } = JSON.parse(belay(["check", "--format", "sarif"]).stdout).runs[0];
    expect(results.map(({ fixes }) => fixes.length)).toEqual([1, 0]);
  });

  test("says that --stdin-filename does nothing beside a path", () => {
    const { stdout, stderr } = project({ "a.sls": WATCHED_MINION }).belay([
      "check",
      "--stdin-filename",
      "b.sls",
      "a.sls",
    ]);
    expect(stdout).toMatch(/^a\.sls:6:3/);
    expect(stderr).toContain("--stdin-filename is ignored");
  });

  test("keeps the keys of its JSON", () => {
    const { belay } = project({ "a.sls": WATCHED_MINION, "pillar/top.sls": "base: {'*': []}" });
    const [text, number] = [expect.any(String), expect.any(Number)];
    expect(JSON.parse(belay(["check", "--format", "json"]).stdout)).toMatchObject({
      files: 2,
      findings: [
        {
          rule: "salt/restart-in-run",
          severity: "error",
          message: text,
          path: "a.sls",
          line: 6,
          column: 3,
          endLine: 6,
          endColumn: number,
          related: expect.arrayContaining([expect.objectContaining({ path: "a.sls", line: 8, message: text })]),
          fixes: expect.arrayContaining([expect.objectContaining({ title: text })]),
        },
      ],
    });
  });

  test("fails from the severity that --fail-on names", () => {
    const { belay } = project({ "a.sls": WATCHED_MINION, "belay.yaml": "rules: {salt/restart-in-run: warning}" });
    const statuses = ["error", "warning", "info"].map((level) => belay(["check", "--fail-on", level]).status);
    expect(statuses).toEqual([0, 1, 1]);
  });

  test("reads standard input as the file that it stands for", () => {
    const { found } = project({ "a.sls": "", "b.sls": WATCHED_MINION });
    expect(found(["-", "--stdin-filename", "a.sls"], { input: WATCHED_MINION })).toEqual([RESTART]);
  });

  test("leaves out what git ignores, unless it is named, and what the settings exclude", () => {
    const files = { "a.sls": WATCHED_MINION, "old/a.sls": WATCHED_MINION, "vendor/a.sls": WATCHED_MINION };
    const { found } = project({ ...files, ".gitignore": "old/\n", "belay.yaml": "exclude: [vendor]" });
    expect(found()).toEqual([RESTART]);
    expect(found(["old", "vendor"])).toEqual([`old/${RESTART}`]);
  });

  test("checks each file once, through links and their loops", () => {
    const { found, path } = project({ "salt/a.sls": WATCHED_MINION });
    symlinkSync("..", path("salt/up"));
    symlinkSync("circle", path("salt/circle"));
    symlinkSync("salt", path("again"));
    expect(found()).toEqual([`salt/${RESTART}`]);
  });

  test("shows a file's control characters as text", () => {
    const { belay } = project({ "a\x1b[2J.sls": WATCHED_MINION.replace("salt-minion:", "salt-minion: # \x1b[2J") });
    const { stdout, status } = belay(["check"]);
    expect([status, stdout.includes("\x1b")]).toEqual([1, false]);
  });

  test.each([
    [["check", "nowhere"], {}, 'There is no file or folder "nowhere".'],
    [["check", "--root", "a.sls"], {}, 'The root "a.sls" is not a folder.'],
    [["check", "--config", "."], {}, '"." is a folder.'],
    [["check", "--salt-version", "new"], {}, '"new" is not a Salt version'],
    [["check", "--grains", "g.yaml"], { "g.yaml": "- a" }, "g.yaml must hold a mapping"],
    [["check", "--pillar", "p.yaml"], {}, "Can't read p.yaml: no such file or directory."],
    [
      ["check"],
      { "belay.yaml": "\n\nsaltVersion: 3006.20" },
      'saltVersion is read as a number. Write it in quotes: "3006.20".',
    ],
    [
      ["check"],
      { "belay.yaml": "roots: [.]\nexclud: []" },
      'belay.yaml:2: "exclud" is not a setting. Did you mean "exclude"?',
    ],
    [["check"], { "belay.yaml": "rules: {salt/restart-in-rum: off}" }, 'Did you mean "salt/restart-in-run"?'],
    [["check"], { "belay.yaml": "gates: [g.yaml]" }, 'The gates file "g.yaml" does not exist.'],
    [["check"], { "belay.yaml": "gates: [g.yaml]", "g.yaml": "gate: []" }, `g.yaml:1: The file needs "gates".`],
    [["check", "--write-baseline", "a.sls"], {}, "a.sls is not a Belay baseline"],
    [["init", "--salt-version", "3006.x"], {}, '"3006.x" is not a Salt version'],
    [["rules", "restart-in-run"], {}, 'Did you mean "salt/restart-in-run"?'],
    [["order", "nowhere"], {}, "nowhere"],
  ])("%j with %j ends in one sentence and status 2", (args, files, words) => {
    const { status, stdout, stderr } = project({ "a.sls": WATCHED_MINION, ...files }).belay(args);
    expect([status, stdout, stderr.split("\n").length]).toEqual([2, "", 2]);
    expect(stderr).toContain(words);
  });
});

describe("a baseline", () => {
  test("holds old findings wherever their lines move, and no new one", () => {
    const { belay, found, write } = project({ "salt/a.sls": WATCHED_MINION });
    expect(belay(["check", "--write-baseline", "base.json"]).status).toBe(0);
    write({ "salt/a.sls": `# Moved.\n${WATCHED_MINION.replace(/^ +/gm, "$&$&")}`, "salt/b.sls": WATCHED_MINION });
    expect(found(["--baseline", "base.json"])).toEqual(["salt/b.sls:6:3 salt/restart-in-run"]);
    expect(found(["--baseline", "../base.json"], { cwd: "salt" })).toEqual(["b.sls:6:3 salt/restart-in-run"]);
  });

  test("holds a finding that has grown milder, and not one that has grown worse", () => {
    const { belay, found, write } = project({ "a.sls": WATCHED_MINION });
    const note = WATCHED_MINION.replace(/nginx:.*/s, "");
    belay(["check", "--write-baseline", "error.json"]);
    write({ "a.sls": note });
    belay(["check", "--write-baseline", "note.json"]);
    expect([found(), found(["--baseline", "error.json"])]).toEqual([[RESTART], []]);
    write({ "a.sls": WATCHED_MINION });
    expect(found(["--baseline", "note.json"])).toEqual([RESTART]);
  });

  test("holds its findings by whatever link they are reached", () => {
    const { belay, found, path, read } = project({ "repo/common/web/a.sls": WATCHED_MINION, "repo/salt/b.sls": "" });
    symlinkSync("../common/web", path("repo/salt/web"));
    symlinkSync("repo", path("linked"));
    const baseline = path("linked/base");
    for (const _ of ["new", "again"])
      expect(belay(["check", "--write-baseline", baseline], { cwd: "repo" }).status).toBe(0);
    expect(JSON.parse(read("repo/base")).findings[0].path).toBe("common/web/a.sls");
    expect(found(["--baseline", baseline, "salt"], { cwd: "repo" })).toEqual([]);
  });

  test.each([
    ['{"version": 2, "findings": []}', "needs a newer Belay"],
    ["[]", "is not a Belay baseline"],
  ])("%s is refused", (text, words) => {
    const { status, stderr } = project({ "base.json": text }).belay(["check", "--baseline", "base.json"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});

describe("formats for CI", () => {
  test("github escapes what would end a property", () => {
    const { stdout } = project({ "a,b.sls": WATCHED_MINION }).belay(["check", "--format", "github"]);
    expect(stdout).toMatch(
      /^::error file=a%2Cb\.sls,line=6,endLine=6,col=3,endColumn=\d+,title=salt\/restart-in-run::.+\n$/,
    );
  });

  test("gitlab gives each finding a fingerprint of its own", () => {
    const { belay } = project({ "a.sls": WATCHED_MINION, "b.sls": WATCHED_MINION });
    const [first, second] = JSON.parse(belay(["check", "--format", "gitlab"]).stdout);
    const location = { path: "a.sls", lines: { begin: 6 } };
    expect(first).toMatchObject({ check_name: "salt/restart-in-run", severity: "critical", location });
    expect(first.fingerprint).not.toBe(second.fingerprint);
  });
});

test("in SARIF, an id is neither a link nor a placeholder", () => {
  const state = (name) => `'[a](1) {0}':\n  test.nop:\n    - name: ${name}\n`;
  const { belay } = project({ "a.sls": `include: [b]\n${state("a")}`, "b.sls": state("b") });
  const [{ message }] = JSON.parse(belay(["check", "--format", "sarif"]).stdout).runs[0].results;
  expect(message.text).toContain(String.raw`\[a\](1) {{0}}`);
});
