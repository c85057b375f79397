// What the formula's state decides, under real Salt. The lab runs it on real hosts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { windows } from "../../../upgrade/host/windows.ts";
import { SALT_ON_WINDOWS } from "../../../upgrade/salt/platforms.ts";
import { run } from "../../support/cache.ts";
import { formulaTree } from "../../support/formula.ts";
import { realSalt } from "../../support/salt.ts";
import { WindowsMachine } from "../windows/machine.ts";

function outcomesOf(release: string, cases: object[], { env = {}, files = formulaTree() } = {}) {
  const input = JSON.stringify({ files, cases, env });
  return JSON.parse(run(`${realSalt(release)}/bin/python`, ["-B", join(import.meta.dirname, "formula.py")], { input }));
}

const calling = (given: string) =>
  `{% from "salt_upgrade/upgrade.jinja" import guarded_upgrade with context %}\n# Why.\nup:\n  cmd.run:\n    {{ guarded_upgrade(${given}) | indent(4) }}\n    - onlyif: "true"\n`;

const GRAINS = {
  kernel: "Linux",
  os: "Debian",
  os_family: "Debian",
  pid: 7,
  saltversion: "3006.25",
  saltversioninfo: [3006, 25],
};
const READY = { inspect: "offered=3008.4-0\noffered=3008.3-0\noffered=3006.25-0\ninspected=yes", status: "phase=" };

function onLinux(given: string, { answers = {}, calls = {}, grains = {}, jinja = {} } = {}) {
  const known = { "pkg.version": "1:3006.25-0", "pkg.latest_version": "", "pkg.version_cmp": -1, ...calls };
  return {
    sls: calling(given),
    grains: { ...GRAINS, ...grains },
    calls: known,
    answers: { ...READY, ...answers },
    jinja,
  };
}

const would = (version: string) => ({
  result: true,
  changed: true,
  comment: expect.stringContaining(`to ${version} after`),
});
const passes = (words: string) => ({ result: true, changed: false, comment: expect.stringContaining(words) });
const fails = (words: string) => ({ result: false, changed: false, comment: expect.stringContaining(words) });

const NEWER_HOST = { calls: { "pkg.version_cmp": 1 } };
const TIGHT = { trim_blocks: true, lstrip_blocks: true, newline_sequence: "\r\n" };

const DECISIONS: [ReturnType<typeof onLinux>, object][] = [
  [onLinux('"3008.4"'), would("3008.4")],
  [onLinux('"3006.25"'), passes("Salt is at 3006.25-0")],
  [onLinux('"3006.2"', NEWER_HOST), fails("allow_downgrade")],
  [onLinux('"3006.2", allow_downgrade=True', NEWER_HOST), would("3006.2")],
  [onLinux("none"), passes("Salt is at")],
  [onLinux('"latest"'), passes("Salt is at")],
  [onLinux('"latest"', { calls: { "pkg.latest_version": "1:3008.4~rc1-0" } }), would("3008.4~rc1-0")],
  [onLinux('"3008.*"'), would("3008.4-0")],
  [onLinux('"3007.*"'), fails("offers no salt-minion 3007.*")],
  [onLinux(`"it's $(x) ~ (a), b"`), fails("it's $(x) ~ (a), b is not a version")],
  [onLinux('"3008.4"', { answers: { inspect: 'problem=It\'s "$PATH".\ninspected=yes' } }), fails('It\'s "$PATH".')],
  [onLinux('"3008.4"', { answers: { inspect: "" } }), fails("Preflight could not run")],
  [onLinux('"3008.4"', { answers: { status: "phase=installing" } }), passes("under way")],
  [onLinux('"3008.4"', { answers: { status: "phase=rolled-back\nreason=It died." } }), fails("rolled-back. It died.")],
  [onLinux('"3008.4"', { grains: { kernel: "FreeBSD", os: "FreeBSD" } }), fails("can't upgrade FreeBSD")],
  // Last, since Salt keeps these settings for the whole process.
  [onLinux('"3008.4"', { jinja: TIGHT }), would("3008.4")],
];

test("what the state decides", () => {
  expect(
    outcomesOf(
      "3008.4",
      DECISIONS.map(([given]) => given),
    ),
  ).toEqual(DECISIONS.map(([, wanted]) => wanted));
});

test("Salt 3006 runs a copy that was checked out with CRLF", () => {
  const files = Object.fromEntries(
    Object.entries(formulaTree()).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]),
  );
  expect(outcomesOf("3006.25", [onLinux('"3008.4"')], { files })).toEqual([would("3008.4")]);
});

test("on Windows the state starts the task that installs, and never goes back unasked", async () => {
  const order = { run: "to-3008.4-1", to: "3008.4", deadline: 600, rollback: true, verify: "" };
  const host = new WindowsMachine(windows(SALT_ON_WINDOWS), order);
  try {
    for (const version of ["3006.25", "3008.4"]) host.offer("exe", version);
    host.install("exe", "3006.25");
    const asking = (version: string) => ({
      sls: calling(`"${version}", installers=${JSON.stringify(host.installers)}`),
      grains: { ...GRAINS, kernel: "Windows", os: "Windows", pid: Number.parseInt(host.daemon, 10) },
      calls: { "test.version": "3006.25" },
    });
    expect(outcomesOf("3008.4", [asking("3006.9"), asking("3008.4")], { env: host.env })).toEqual([
      fails("allow_downgrade"),
      { result: true, changed: true, comment: "Salt is upgraded from 3006.25 to 3008.4 once this run has ended." },
    ]);
    host.startTasks();
    await host.reaches("proving");
    expect(host.read("version")).toBe("3008.4");
  } finally {
    await host.destroy();
  }
});
