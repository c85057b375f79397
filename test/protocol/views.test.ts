import { describe, expect, test } from "vitest";
import { connect } from "./client.ts";
import { HARMLESS, ORCHESTRATION, SELF_RESTART } from "./samples.ts";

async function asking(method: string, files) {
  const client = await connect(files);
  return (name: string, choice = {}) => client.request(method, { uri: client.uri(name), ...choice });
}

describe("the run order", () => {
  const idsOf = ({ steps }) => steps.map(({ id }) => id);

  test("has the states in Salt's order, with their requisites and places", async () => {
    const ask = await asking("belay/runOrder", {
      "a.sls": "first:\n  test.nop:\n    - require:\n      - test: second\nsecond: test.nop\n",
    });
    expect((await ask("a.sls", { series: "3006" })).steps).toMatchObject([
      { id: "second", function: "test.nop", pulledBy: 1, at: { range: { start: { line: 4, character: 0 } } } },
      { id: "first", requisites: [{ kind: "require", step: 0 }] },
    ]);
  });

  test("switches between hosts, and between the runs that reach the file", async () => {
    const ask = await asking("belay/runOrder", {
      "top.sls": "base:\n  '*': [web, a]\n",
      "web.sls": HARMLESS,
      "a.sls": "on-{{ grains.os_family }}: test.nop\n",
    });
    expect(await ask("a.sls")).toMatchObject({ entries: ["a", "top"], host: "Debian", series: "3008" });
    expect(idsOf(await ask("a.sls", { host: "Suse" }))).toEqual(["on-Suse"]);
    expect(idsOf(await ask("a.sls", { entry: "top" }))).toEqual(["nginx", "on-Debian"]);
    expect(idsOf(await ask("a.sls", { entry: "gone", host: "Plan9", variant: 7 }))).toEqual(["on-Debian"]);
  });

  test.each([{}, { "belay.yaml": 'saltVersion: "3008.1"' }, { "belay.yaml": 'saltVersion: "3006.9"' }])(
    "renders the Jinja for the Salt that is chosen, with %j",
    async (settings) => {
      const text =
        "{% from 'b.jinja' import b %}{{ 'new' if grains.saltversioninfo[0] >= 3008 else 'old' }}{{ b }}: test.nop";
      const client = await connect({ ...settings, "a.sls": text, "b.jinja": "{% set b = 1 %}" });
      const ids = async (series) => idsOf(await client.request("belay/runOrder", { uri: client.uri("a.sls"), series }));
      const both = async () => [...(await ids("3006")), ...(await ids("3008"))];
      expect(await both()).toEqual(["old1", "new1"]);
      await client.open("b.jinja", "{% set b = 2 %}");
      expect(await both()).toEqual(["old2", "new2"]);
      await client.change("b.jinja", "{% set b = 3 %}");
      expect(await both()).toEqual(["old3", "new3"]);
      await client.close("b.jinja");
      expect(await both()).toEqual(["old1", "new1"]);
    },
  );

  test("leads each of an id's states to its own line", async () => {
    const ask = await asking("belay/runOrder", {
      "a.sls":
        "a:\n  pkg.installed: []\n  service.running: []\nb:\n  user.present:\n    - names:\n      - x\n      - y\nc:\n  test.nop: []",
    });
    expect((await ask("a.sls")).steps.map(({ at }) => at.range.start.line + 1)).toEqual([2, 3, 7, 8, 9]);
  });

  const restarting = (command: string, more = "") => `a:\n  cmd.run:\n    - name: ${command}\n${more}b: test.nop\n`;
  test.each([
    ["a watch", SELF_RESTART, [undefined, "now", undefined]],
    ["a listen", SELF_RESTART.replace("watch", "listen"), [undefined, undefined, undefined, "now"]],
    ["a reboot", restarting("reboot"), ["now", undefined]],
    [
      "a background restart",
      restarting("salt-call --local service.restart salt-minion", "    - bg: true\n"),
      ["soon", undefined],
    ],
    ["another service", restarting("systemctl restart nginx"), [undefined, undefined]],
  ])("says when the minion goes down: %s", async (_name, text, expected) => {
    const ask = await asking("belay/runOrder", { "a.sls": text });
    expect((await ask("a.sls")).steps.map(({ outage }) => outage?.when)).toEqual(expected);
  });

  test("shows a fixed restart as coming after the job", async () => {
    const client = await connect({ "a.sls": SELF_RESTART });
    await client.request("workspace/executeCommand", { command: "belay.applyFixes" });
    const { steps } = await client.request("belay/runOrder", { uri: client.uri("a.sls") });
    expect(steps.flatMap(({ outage }) => outage?.when ?? [])).toEqual(["after-job"]);
  });

  test("says when Salt would refuse the run", async () => {
    const ask = await asking("belay/runOrder", {
      "a.sls": "a: {test.nop: [require: [b]]}\nb: {test.nop: [require: [a]]}",
    });
    expect((await ask("a.sls")).obstacles).toMatchObject([{ refuses: true }]);
  });

  test("is null for a file that Salt doesn't apply", async () => {
    const ask = await asking("belay/runOrder", { "py.sls": "#!py\n", "notes.txt": HARMLESS });
    for (const name of ["py.sls", "notes.txt", "missing.sls"]) expect(await ask(name)).toBeNull();
  });
});

describe("the rendered file", () => {
  const marked = (text: string, marks) => marks.map(({ start, end, source }) => [text.slice(start, end), source]);

  test("marks unknown values, with the Jinja behind them", async () => {
    const ask = await asking("belay/rendered", {
      "a.sls": "{{ 1 + 1 }}-{{ salt['cmd.run']('id') }}-{{ grains.os_family }}: test.nop",
    });
    const { text, unknowns } = await ask("a.sls", { host: "RedHat" });
    expect(text).toBe("2-<unknown>-RedHat: test.nop");
    expect(marked(text, unknowns)).toEqual([["<unknown>", "{{ salt['cmd.run']('id') }}"]]);
  });

  test("has a case for each branch on an unknown value", async () => {
    const ask = await asking("belay/rendered", {
      "a.sls": "{% if salt['cmd.run']('id') %}a{{ 1 }}{% else %}b{% endif %}: test.nop",
    });
    const cases = [await ask("a.sls"), await ask("a.sls", { variant: 1 })];
    expect(cases.map(({ text, guesses }) => marked(text, guesses)[0][0]).sort()).toEqual(["a1", "b"]);
  });

  test("says why it stops short", async () => {
    const ask = await asking("belay/rendered", { "a.sls": "a: test.nop\n{% if %}" });
    expect((await ask("a.sls")).errors).not.toEqual([]);
  });
});

test("the tree in use is the one found, or the one in the settings", async () => {
  const ask = await asking("belay/tree", {
    "one/salt/top.sls": "base: {'*': [web]}",
    "one/salt/web/init.sls": HARMLESS,
    "two/belay.yaml": 'roots: [states]\nsaltVersion: "3006.25"',
    "two/states/a.sls": HARMLESS,
    "site/page.jinja": "",
  });
  expect(await ask("one/salt/web/init.sls")).toEqual({ roots: [expect.stringMatching(/one\/salt$/)], isPillar: false });
  expect(await ask("two/states/a.sls")).toMatchObject({
    roots: [expect.stringMatching(/states$/)],
    saltVersion: "3006.25",
  });
  expect((await ask("site/page.jinja")).roots).toEqual([]);
});

describe("an orchestration", () => {
  const files = { "top.sls": "base: {'*': [web]}", "orch/ping.sls": ORCHESTRATION, "web.sls": HARMLESS };
  const lensesOf = (client, name: string) =>
    client.request("textDocument/codeLens", { textDocument: { uri: client.uri(name) } });

  test("is listed, and has a lens that runs it", async () => {
    const client = await connect(files, { capabilities: { experimental: { belayCommands: true } } });
    const uri = client.uri("orch/ping.sls");
    expect(await client.request("belay/orchestrations")).toEqual([{ sls: "orch.ping", uri }]);
    expect(await lensesOf(client, "orch/ping.sls")).toMatchObject([
      { command: { command: "belay.runOrchestration", arguments: [uri] } },
    ]);
    expect(await lensesOf(client, "web.sls")).toEqual([]);
  });

  test("has no lens in an editor that can't run it", async () => {
    expect(await lensesOf(await connect(files), "orch/ping.sls")).toEqual([]);
  });
});
