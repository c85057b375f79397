// The host script's reading and moving of pins, on files in a folder of its own: with real apt, and with dnf's files.
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { wholePosixScript } from "../../../upgrade/host/posix.ts";
import { SALT_ON_LINUX } from "../../../upgrade/salt/platforms.ts";
import { aptPin } from "../../lab/host.ts";
import { saltRepo } from "../../lab/platforms/salt-repo.ts";
import { debianPackages } from "../../support/packages.ts";

let root: string;
beforeAll(() => debianPackages("gawk", "mawk"));
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "belay-pins-"));
  for (const folder of ["index", "work", "etc/apt/preferences.d", "etc/apt/apt.conf.d", "etc/apt/sources.list.d"])
    mkdirSync(join(root, folder), { recursive: true });
});
afterEach(() => rmSync(root, { recursive: true }));

const read = (path: string) => readFileSync(join(root, path), "utf8");

function write(files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

const MOVE = "save_pins && move_pins";

/** Debian has mawk, and the rpm systems have gawk. */
function sh(commands: string, awk = "mawk") {
  const place = `INDEX=${root}/index WORK=${root}/work LOG=${root}/log AGENT_SERVICES= TO=3008.4`;
  const input = `${wholePosixScript(SALT_ON_LINUX)}\n${place}\nawk() { ${awk} "$@"; }\n{\n${commands}\n} </dev/null`;
  const env = { APT_CONFIG: join(root, "apt.conf"), DPKG_ADMINDIR: join(root, "dpkg") };
  const { stdout, stderr } = spawnSync("/bin/sh", { input, env, cwd: root, encoding: "utf8" });
  expect(stderr).toBe("");
  return stdout.replaceAll(root, "").trim();
}

describe("apt", () => {
  const PIN = "etc/apt/preferences.d/salt-pin-1001";
  const entries = (version: string, more: string) =>
    ["salt-common", "salt-minion"]
      .map((name) => `Package: ${name}\nSource: salt\nVersion: ${version}\nArchitecture: all\n${more}\n\n`)
      .join("");

  function apt(files: Record<string, string>, commands: string, offers = ["3006.25", "3008.3", "3008.4"]) {
    write({
      "apt.conf": `Dir "${root}/"; Dir::State::status "${root}/dpkg/status"; APT::Sandbox::User "root";`,
      "etc/apt/sources.list": `deb [trusted=yes] copy:${root}/source ./\n`,
      "dpkg/status": entries("3006.25", "Status: install ok installed\nMaintainer: lab\nDescription: Salt"),
      "source/Packages": offers.map((version) => entries(version, "Filename: none.deb\nSize: 1")).join(""),
      ...files,
    });
    return sh(`resolve; ${commands}`);
  }

  test.each([
    ["3006.*", "3008.*"],
    ["3006.25", "3008.4"],
    ["3006.25*", "3008.4*"],
    ["3006*", "3008*"],
    ["/^3006\\./", "/^3008\\./"],
    ["300[67].2[0-9]", "3008.4"],
    ["3008.3", "3008.4"],
  ])("the pin %s becomes %s, and goes back", (before, after) => {
    expect(apt({ [PIN]: aptPin(before) }, `MOVE_PIN=yes; obstacles; ${MOVE}`)).toBe("");
    expect(read(PIN)).toBe(aptPin(after));
    sh("put_back_pins");
    expect(read(PIN)).toBe(aptPin(before));
  });

  test("a pin and a source that lacks the target show in one round", () => {
    expect(apt({ [PIN]: aptPin("3006.*") }, "obstacles", ["3006.25"]).split("\n")).toEqual([
      "Its package source does not offer salt-minion 3008.4: add a source that does.",
      `A pin keeps out salt-minion 3008.4, in /${PIN}, line 2 (Pin: version 3006.*): pass --move-pin to move it with the packages.`,
    ]);
  });

  test.each([
    ["admits the target", { [PIN]: aptPin("3008.*") }],
    ["fits no version that exists", { [PIN]: aptPin("3004.*") }],
    ["is for other packages", { [PIN]: aptPin("3006.*").replace("salt-*", "nginx*") }],
    ["is in a file that apt passes over", { [`${PIN}.bak`]: aptPin("3006.*") }],
    ["is commented out", { [PIN]: aptPin("3006.*").replace(/^P/gm, "#P") }],
    ["has a low priority", { [PIN]: aptPin("3006.*").replace("1001", "100") }],
  ])("a pin that %s is no obstacle", (_, files) => {
    expect(apt(files, "obstacles; pin_facts")).toBe("");
  });

  test("only the pin's own lines change, in a file as people save it", () => {
    const text = (version: string) =>
      [
        "# Salt 3006 is our LTS",
        `package: salt-minion\npin: version ${version}\npin-priority: 900\n`,
        "Package: nginx\nPin: version 3006.*\nPin-Priority: 1001\n",
        `Explanation: 3006\nPin-Priority: 1001\nPin: version ${version}\nPackage: src:salt\n`,
      ]
        .join("\n")
        .replaceAll("\n", "\r\n");
    expect(apt({ "etc/apt/preferences": text("3006.*") }, `MOVE_PIN=yes; obstacles; ${MOVE}`)).toBe("");
    expect(read("etc/apt/preferences")).toBe(text("3008.*"));
  });

  test.each([
    ["a ban of the target", aptPin("3008.4").replace("1001", "-1"), /line 2 \(Pin: version 3008.4\)/],
    ["a pin by origin", 'Package: salt-*\nPin: origin ""\nPin-Priority: -5\n', /line 3 \(priority -5\)/],
  ])("%s is named, and not moved", (_, text, place) => {
    const said = apt({ [PIN]: text }, `MOVE_PIN=yes; obstacles; ${MOVE}`);
    expect(said).toMatch(/^salt-minion 3008.4 is ruled out by \S+salt-pin-1001, [^\n]*does not move[^\n]*$/);
    expect(said).toMatch(place);
    expect(read(PIN)).toBe(text);
  });

  test("a pin that is a link stays one, and its file keeps its mode", () => {
    write({ "srv/pin": aptPin("3006.*") });
    sh(`chmod 640 srv/pin; ln -s ${root}/srv/pin ${PIN}`);
    apt({}, MOVE);
    expect([read(PIN), lstatSync(join(root, PIN)).isSymbolicLink()]).toEqual([aptPin("3008.*"), true]);
    expect([statSync(join(root, PIN)).mode & 0o777, readdirSync(join(root, "srv"))]).toEqual([0o640, ["pin"]]);
  });

  test("a pin that changes before the install stops it", () => {
    const said = apt({ [PIN]: aptPin("3006.*") }, `sed -i s/3006/3007/ ${PIN}; save_pins || echo stopped`);
    expect(said).toBe(`Error: /${PIN} was changed meanwhile.\nstopped`);
  });

  test("a rollback leaves a pin that somebody else has changed since", () => {
    apt({ [PIN]: aptPin("3006.*") }, `${MOVE}; sed -i s/3008/3007/ ${PIN}; put_back_pins`);
    expect(read(PIN)).toBe(aptPin("3007.*"));
  });

  test.each([
    ["3008.4", "3008.4-2"],
    ["3008.4-1", "3008.4-1"],
    ["3008.4-3", ""],
  ])("the target %s is the package '%s'", (to, chosen) => {
    expect(apt({}, `TO=${to}; target_package`, ["3008.4", "3008.4-1", "3008.4-2"])).toBe(chosen);
  });
});

describe.each(["mawk", "gawk"])("dnf, with %s", (awk) => {
  const URL = "https://mirror.example/salt";
  const GUIDE = saltRepo(URL, "3006");

  /** Gives the obstacles, after it has moved what can be moved. */
  function dnf(files: Record<string, string>, call: string, sections = ["salt-repo-3006-lts"]) {
    const offers = sections.flatMap((id) => ["3006.25-0", "3008.4-0"].map((each) => `salt-minion ${each} ${id}\n`));
    write({ "index/offers": offers.join(""), ...files });
    return sh(
      `rpm_arch() { echo x86_64; }; OLD='salt=3006.25-0 salt-minion=3006.25-0' GOAL=3008.4-0
        ${call} >index/pins; pin_obstacles; ${MOVE}`,
      awk,
    );
  }

  test("the target's section takes over from the old one", () => {
    expect(dnf({ "salt.repo": GUIDE }, "repo_pins salt.repo")).toMatch(/^A pin keeps out .* salt.repo, line 6 /);
    expect(read("salt.repo")).toBe(saltRepo(URL, "3008"));
  });

  test("with no section for the target, the exclude moves, and the section for the latest stays off", () => {
    const older = saltRepo(URL, "3006", ["3006", "3007", "latest"]);
    dnf({ "salt.repo": older }, "repo_pins salt.repo");
    expect(read("salt.repo")).toBe(older.replace("exclude=*3007* *3008*", "exclude=*3007* *3006*"));
  });

  test("a section is switched where dnf5 overrides it", () => {
    const override = (old: number) =>
      `[salt-repo-3006-lts]\nenabled=${old}\n[salt-repo-3008-lts]\nenabled=${1 - old}\n`;
    const files = { "salt.repo": saltRepo(URL, "3008"), "override.repo": override(1) };
    dnf(files, "repo_pins salt.repo override.repo");
    expect([read("salt.repo"), read("override.repo")]).toEqual([files["salt.repo"], override(0)]);
  });

  test("an exclude over several lines moves", () => {
    const text = (major: string) => `[salt]\r\nexcludepkgs = *3007*,\r\n  salt*${major}*\r\n`;
    dnf({ "salt.repo": text("3008") }, "repo_pins salt.repo", ["salt"]);
    expect(read("salt.repo")).toBe(text("3006"));
  });

  test.each([
    ["another enabled section admits the target", GUIDE, ["salt-repo-3006-lts", "salt-repo-3008-lts"]],
    ["only a distribution's own section excludes Salt", "[epel]\nexclude=salt*\n[salt]\n", ["epel", "salt"]],
    ["the exclude is commented out", "[salt]\n#exclude=*3008*\n", ["salt"]],
  ])("nothing moves where %s", (_, text, sections) => {
    expect(dnf({ "salt.repo": text }, "repo_pins salt.repo", sections)).toBe("");
    expect(read("salt.repo")).toBe(text);
  });

  test.each(["[main]\nexclude=kernel* salt*\n", "[salt]\nexclude=salt*-3008.4*\n"])(
    "%j is named, and stays",
    (text) => {
      expect(dnf({ conf: text }, "repo_pins conf", ["salt"])).toMatch(
        /^salt-minion 3008.4 is ruled out by conf, line 2 /,
      );
      expect(read("conf")).toBe(text);
    },
  );

  test.each([
    ["salt-minion-0:3006.25-0.*", "salt-minion-0:3008.4-0.*", /^$/],
    ["0:salt-3006.25-0.*", "0:salt-3008.4-0.*", /^$/],
    ["salt-minion-3006.*", "salt-minion-3008.*", /^A pin keeps out/],
    ["salt*-3006*", "salt*-3008*", /^A pin keeps out/],
    ["salt-minion-0:3008.*", "salt-minion-0:3008.*", /^$/],
    ["saltpeter-0:3006.25-0.*", "saltpeter-0:3006.25-0.*", /^$/],
    ["!salt-0:3008.3-0.*", "!salt-0:3008.3-0.*", /^$/],
    ["!salt-0:3008.4-0.*", "!salt-0:3008.4-0.*", /is ruled out by locks, line 2/],
  ])("the versionlock %s ends as %s", (before, after, said) => {
    expect(dnf({ locks: `# Added on 3006.25\n${before}\n` }, "lock_pins locks")).toMatch(said);
    expect(read("locks")).toBe(`# Added on 3006.25\n${after}\n`);
  });
});
