import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, FULL_CLIENT } from "./client.ts";
import { HARMLESS, mapNaming, SELF_RESTART, THROUGH_MAP } from "./samples.ts";
import { writeTree } from "./tree.ts";

const RULE = "salt/restart-in-run";
const filesOf = async (client) => Object.keys(await client.diagnostics()).sort();

test("a finding comes as it is typed, with its rule, related places and page, and goes when it is mended", async () => {
  const client = await connect({ "minion.sls": HARMLESS });
  await client.open("minion.sls");
  expect(await client.problems()).toEqual([]);

  await client.change("minion.sls", SELF_RESTART);
  const [diagnostic] = (await client.diagnostics())["minion.sls"];
  expect(diagnostic).toMatchObject({ code: RULE, severity: 1, source: "Belay" });
  expect(diagnostic.codeDescription.href).toBe(new URL(`../../docs/rules/${RULE}.md`, import.meta.url).href);
  expect(diagnostic.relatedInformation[0].location.uri).toBe(client.uri("minion.sls"));

  await client.change("minion.sls", "", { start: { line: 8, character: 0 }, end: { line: 10, character: 0 } });
  expect(await client.problems()).toEqual([]);
});

test("files that aren't open are checked, unless git or the settings leave them out", async () => {
  const files = { "a.sls": SELF_RESTART, "old/b.sls": SELF_RESTART, "tmp/c.sls": SELF_RESTART };
  const client = await connect({ ...files, "belay.yaml": "exclude: [old]", ".gitignore": "tmp" });
  expect(await filesOf(client)).toEqual(["a.sls"]);

  await client.open("old/b.sls");
  await client.open("tmp/c.sls");
  expect(await filesOf(client)).toEqual(["a.sls", "tmp/c.sls"]);
  await client.close("tmp/c.sls");
  expect(await filesOf(client)).toEqual(["a.sls"]);
});

test("an unsaved edit updates the files that depend on it and no others, until it is discarded", async () => {
  const client = await connect({ "map.jinja": mapNaming("nginx"), "a.sls": THROUGH_MAP, "b.sls": SELF_RESTART });
  await client.open("map.jinja");
  expect(await filesOf(client)).toEqual(["b.sls"]);

  client.published.length = 0;
  await client.change("map.jinja", mapNaming("salt-minion"));
  await client.diagnostics();
  expect(client.published.map(({ uri }) => client.nameOf(uri))).toEqual(["map.jinja", "a.sls"]);

  await client.close("map.jinja");
  expect(await client.diagnostics()).toEqual({});
});

test("the edited file comes first, and a burst of edits ends on the last one", async () => {
  const others = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`a${n}.sls`, SELF_RESTART]));
  const client = await connect({ ...others, "z.sls": HARMLESS });
  await client.open("z.sls");
  for (let lines = 1; lines <= 20; lines++) void client.change("z.sls", "\n".repeat(lines) + SELF_RESTART);
  const all = await client.diagnostics();

  expect(all["z.sls"][0].range.start.line).toBe(all["a0.sls"][0].range.start.line + 20);
  expect(client.published.findLast(({ uri }) => uri === client.uri("z.sls")).version).toBe(21);
  expect(client.published.findIndex(({ uri }) => uri === client.uri("z.sls"))).toBeLessThan(199);
});

test("CRLF, a BOM and emoji leave a finding on the same text", async () => {
  const text = "restart-😀: {cmd.run: [name: systemctl restart salt-minion]}\n";
  const client = await connect({ "plain.sls": text, "odd.sls": `\uFEFF${text.replace("\n", "\r\n")}` });
  const { "plain.sls": plain, "odd.sls": odd } = await client.diagnostics();
  expect(odd[0].range).toEqual(plain[0].range);
  expect(text.slice(odd[0].range.start.character, odd[0].range.end.character)).toMatch(
    /systemctl restart salt-minion$/,
  );
});

test("a file that is no text gets a finding that names the cause", async () => {
  const client = await connect({ "wide.sls": Buffer.from(`\uFEFF${HARMLESS}`, "utf16le") });
  expect((await client.diagnostics())["wide.sls"][0].message).toContain("not UTF-8");
});

test("a new document is checked before it is ever saved", async () => {
  const client = await connect({}, { folders: [] });
  await client.open("untitled:Untitled-1", SELF_RESTART);
  await client.open("new/folder/minion.sls", SELF_RESTART);
  expect(await filesOf(client)).toEqual(["new/folder/minion.sls", "untitled:Untitled-1"]);
  await client.close("untitled:Untitled-1");
  expect(await filesOf(client)).toEqual(["new/folder/minion.sls"]);
});

test("files that appear, change or go on disk are followed", async () => {
  const client = await connect({ "a.sls": HARMLESS, "gone/b.sls": SELF_RESTART }, { capabilities: FULL_CLIENT });
  expect(await filesOf(client)).toEqual(["gone/b.sls"]);
  expect(client.registered[0].registerOptions.watchers).toEqual([{ globPattern: "**/*" }]);

  writeTree(client.root, { "a.sls": SELF_RESTART, "new/c.sls": SELF_RESTART });
  rmSync(join(client.root, "gone"), { recursive: true });
  const changes = ["new", "a.sls", "gone"].map((name, index) => ({ uri: client.uri(name), type: index + 1 }));
  await client.notify("workspace/didChangeWatchedFiles", { changes });
  expect(await filesOf(client)).toEqual(["a.sls", "new/c.sls"]);
});

test("with an editor that can't watch the disk, a save reads it again", async () => {
  const client = await connect({ "a.sls": HARMLESS, "b.sls": HARMLESS });
  await client.open("a.sls");
  await client.diagnostics();
  writeTree(client.root, { "b.sls": SELF_RESTART });
  await client.notify("textDocument/didSave", { textDocument: { uri: client.uri("a.sls") } });
  expect(await filesOf(client)).toEqual(["b.sls"]);
  expect(client.registered).toEqual([]);
});

test("each folder of a workspace has its own settings, and folders can come and go", async () => {
  const files = { "one/a.sls": SELF_RESTART, "two/a.sls": SELF_RESTART, "two/belay.yaml": `rules: {${RULE}: info}` };
  const client = await connect(files, { capabilities: FULL_CLIENT, folders: ["one"] });
  const change = (event) => client.notify("workspace/didChangeWorkspaceFolders", { event });
  expect(await filesOf(client)).toEqual(["one/a.sls"]);

  await change({ added: [{ name: "two", uri: client.uri("two") }], removed: [] });
  expect(await client.diagnostics()).toMatchObject({ "one/a.sls": [{ severity: 1 }], "two/a.sls": [{ severity: 3 }] });
  await change({ added: [], removed: [{ name: "one", uri: client.uri("one") }] });
  expect(await filesOf(client)).toEqual(["two/a.sls"]);
});

test("a mistake in belay.yaml is marked on its line", async () => {
  const client = await connect({ "belay.yaml": "exclude: []\nsaltVersion: 3006.20\n" });
  expect(await client.problems()).toEqual(["belay.yaml:2 belay/invalid-settings"]);
  await client.open("belay.yaml", 'saltVersion: "3006.20"\n', "yaml");
  expect(await client.problems()).toEqual([]);
});

test("an ignored file is checked once git tracks it", async () => {
  const client = await connect({ "a.sls": SELF_RESTART, ".gitignore": "*.sls" }, { capabilities: FULL_CLIENT });
  const git = async (changed, ...words) => {
    execFileSync("git", words, { cwd: client.root });
    await client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: client.uri(changed), type: 1 }] });
    return await filesOf(client);
  };
  expect(await git(".git", "init", "-q")).toEqual([]);
  expect(await git(".git/index", "add", "-f", "a.sls")).toEqual(["a.sls"]);
});
