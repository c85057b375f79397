import { expect, test } from "vitest";
import { connect, FULL_CLIENT } from "./client.ts";
import { HARMLESS, SELF_RESTART } from "./samples.ts";

async function actionsAt(client, name: string, only?: string[]) {
  const diagnostics = (await client.diagnostics())[name].slice(0, 1);
  const params = {
    textDocument: { uri: client.uri(name) },
    range: diagnostics[0].range,
    context: { diagnostics, only },
  };
  return await client.request("textDocument/codeAction", params);
}

test.each(["\n", "\r\n"])("the preferred quick fix cures the finding, and keeps %j line ends", async (lineEnd) => {
  const client = await connect({ "a.sls": SELF_RESTART.replaceAll("\n", lineEnd) });
  const preferred = (await actionsAt(client, "a.sls")).filter(({ isPreferred }) => isPreferred);
  expect(preferred).toMatchObject([{ kind: "quickfix", diagnostics: [{ code: "salt/restart-in-run" }] }]);

  await client.apply(preferred[0].edit);
  expect(await client.problems()).toEqual([]);
  expect(new Set(client.text("a.sls").match(/\r?\n/g))).toEqual(new Set([lineEnd]));
});

test("a fix follows a trigger into a file that isn't open", async () => {
  const client = await connect({
    "minion.sls": "salt-minion:\n  service.running:\n    - enable: true\n",
    "config.sls":
      "include: [minion]\n/etc/salt/minion:\n  file.managed:\n    - watch_in:\n      - service: salt-minion\n",
  });
  const [fix] = await actionsAt(client, "minion.sls");
  expect(Object.keys(fix.edit.changes)).toContain(client.uri("config.sls"));
  await client.apply(fix.edit);
  expect(await client.problems()).toEqual([]);
});

test("a fix that fails its trial is not offered", async () => {
  const shared = `${SELF_RESTART.replace("running:", "running: &all")}web:\n  service.running: *all\n`;
  const client = await connect({ "a.sls": SELF_RESTART, "b.sls": shared });
  const fixesAt = async (name) => (await actionsAt(client, name)).filter(({ isPreferred }) => isPreferred);
  expect(await fixesAt("a.sls")).toHaveLength(1);
  expect(await fixesAt("b.sls")).toEqual([]);
});

test('"ignore here" silences the finding with a comment above its state', async () => {
  const client = await connect({ "a.sls": SELF_RESTART });
  await client.apply((await actionsAt(client, "a.sls")).find(({ title }) => title.startsWith("Ignore")).edit);
  expect(client.text("a.sls")).toContain("# belay: ignore salt/restart-in-run\nsalt-minion:");
  expect(await client.problems()).toEqual([]);
});

test("a mistake in the settings can't be ignored", async () => {
  const client = await connect({ "belay.yaml": "saltVersion: 3006.20\n" });
  expect(await actionsAt(client, "belay.yaml")).toEqual([]);
});

test("nothing is offered to an editor's fix-on-save", async () => {
  const client = await connect({ "a.sls": SELF_RESTART });
  expect(await actionsAt(client, "a.sls", ["source.fixAll"])).toEqual([]);
});

test("fix all mends one file or the workspace, starting from unsaved text", async () => {
  const client = await connect({ "a.sls": HARMLESS, "b.sls": SELF_RESTART }, { capabilities: FULL_CLIENT });
  await client.open("a.sls", `# unsaved\n${SELF_RESTART}`);
  const [{ command }] = await actionsAt(client, "a.sls", ["source"]);

  expect(await client.request("workspace/executeCommand", command)).toBe(1);
  expect(Object.keys(await client.diagnostics())).toEqual(["b.sls"]);
  expect(await client.request("workspace/executeCommand", { command: command.command })).toBe(1);
  expect(await client.problems()).toEqual([]);
  expect(client.text("a.sls")).toBe(`# unsaved\n${client.text("b.sls")}`);
  expect(await client.request("workspace/executeCommand", command)).toBe(0);
});

test("fix all in the workspace takes in a document that was never saved", async () => {
  const client = await connect({ "a.sls": SELF_RESTART }, { capabilities: FULL_CLIENT });
  await client.open("untitled:Untitled-1", SELF_RESTART);
  expect(await client.request("workspace/executeCommand", { command: "belay.applyFixes" })).toBe(2);
  expect(await client.problems()).toEqual([]);
});

test("the light bulb says why there is no fix, and offers a guess that Fix All leaves alone", async () => {
  const loop = SELF_RESTART.replace(
    /^salt-minion:(\n .*)+/m,
    (state) => `{% for n in ['salt-minion', 'web'] %}\n${state.replace("salt-minion", "{{ n }}")}\n{% endfor %}`,
  );
  const client = await connect({ "a.sls": loop, "b.sls": "vim:\n  pkg.installed:\n" }, { capabilities: FULL_CLIENT });
  const [whyNot] = await actionsAt(client, "a.sls");
  expect(whyNot).toMatchObject({ title: expect.stringMatching(/^No fix: .*"web"/), kind: "quickfix" });
  expect(client.capabilities.executeCommandProvider.commands).toContain(whyNot.command.command);
  await client.request("workspace/executeCommand", whyNot.command);
  expect((await actionsAt(client, "b.sls"))[0]).toMatchObject({
    title: "Run it with no arguments",
    isPreferred: false,
  });
  expect(await client.request("workspace/executeCommand", { command: "belay.applyFixes" })).toBe(0);
});

test("a fix creates files through the light bulb and Fix All, in an editor that can", async () => {
  const files = { "top.sls": "base: {'*': [a]}\n", "a.sls": "salt-minion: pkg.latest\n" };
  const [one, all] = [
    await connect(files, { capabilities: FULL_CLIENT }),
    await connect(files, { capabilities: FULL_CLIENT }),
  ];
  await one.apply((await actionsAt(one, "a.sls"))[0].edit);
  expect(await all.request("workspace/executeCommand", { command: "belay.applyFixes" })).toBeGreaterThan(1);
  expect([await one.problems(), await all.problems()]).toEqual([[], []]);

  const plain = await connect(files);
  expect((await actionsAt(plain, "a.sls"))[0].title).toContain("No fix: The fix creates files");
  expect(await plain.request("workspace/executeCommand", { command: "belay.applyFixes" })).toBe(0);
});
