// The built server with both of its threads, started as vscode-languageclient starts it in desktop VS Code.
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  CancellationTokenSource,
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { URI } from "vscode-uri";
import { BELAY, CHECKOUT, project } from "../cli/belay.ts";
import { SELF_RESTART } from "./samples.ts";

/** Enough work to keep the checker busy for far longer than any test waits. */
const SLOW = "{% for a in range(1500) %}{% for b in range(300) %}{% endfor %}{% endfor %}\n";
const slowFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`slow/s${n}.sls`, `${SLOW}s${n}: test.nop\n`]));

async function start(files) {
  const { root, path } = project(files);
  const installed = project().path("belay.belay-0.1.0/dist");
  cpSync(dirname(BELAY), installed, { recursive: true });
  const server = fork(join(installed, "belay.js"), ["lsp", "--stdio", `--clientProcessId=${process.pid}`], {
    cwd: root,
    silent: true,
    env: { ELECTRON_RUN_AS_NODE: "1", ELECTRON_NO_ASAR: "1", PATH: "" },
    execArgv: ["--require", join(CHECKOUT, "test/support/electron.cjs")],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const published = [];
  connection.onNotification("textDocument/publishDiagnostics", (params) => void published.push(params));
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: URI.file(root).toString(),
    capabilities: {},
  });
  await connection.sendNotification("initialized", {});
  const uri = URI.file(path("a.sls")).toString();
  return {
    server,
    connection,
    published,
    textDocument: { uri },
    open: (text) =>
      connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri, languageId: "sls", version: 1, text },
      }),
    change: (text) =>
      connection.sendNotification("textDocument/didChange", {
        textDocument: { uri, version: 2 },
        contentChanges: [{ text }],
      }),
    diagnostics: (version) =>
      expect.poll(() => published.find((each) => each.version === version)?.diagnostics, { timeout: 60_000 }),
  };
}

test("in Electron the server starts, finds, offers a fix, and ends with its editor", async () => {
  const { server, connection, textDocument, open, diagnostics, published } = await start({});
  await open(SELF_RESTART);
  await diagnostics(1).toMatchObject([{ code: "salt/restart-in-run" }]);
  const [{ range }] = published[0].diagnostics;
  const actions = await connection.sendRequest("textDocument/codeAction", {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  expect(actions[0]).toMatchObject({ isPreferred: true });
  await connection.sendRequest("shutdown");
  server.stdin.end();
  expect((await once(server, "exit"))[0]).toBe(0);
});

test("requests are answered while a check goes on, and an edit drops that check", async () => {
  const { connection, textDocument, open, change, diagnostics, published } = await start({
    "top.sls": "",
    ".gitignore": "slow",
    ...slowFiles(2000),
  });
  await open(`include: [slow.*]\n${SELF_RESTART}`);
  const position = { line: 0, character: 0 };
  const range = { start: position, end: position };
  expect(
    await connection.sendRequest("textDocument/codeAction", { textDocument, range, context: { diagnostics: [] } }),
  ).toEqual([]);
  expect(await connection.sendRequest("textDocument/documentSymbol", { textDocument })).not.toEqual([]);
  await change(SELF_RESTART);
  await diagnostics(2).toMatchObject([{ code: "salt/restart-in-run" }]);
  expect(published.map(({ version }) => version)).toEqual([2]);
});

test("a request that waits for the whole tree can be cancelled", async () => {
  const { connection } = await start(slowFiles(2000));
  for (const [method, ...params] of [
    ["belay/checked"],
    ["workspace/executeCommand", { command: "belay.applyFixes" }],
  ]) {
    const source = new CancellationTokenSource();
    const answer = connection.sendRequest(method, ...params, source.token);
    await connection.sendRequest("belay/rules");
    source.cancel();
    await expect(answer).rejects.toMatchObject({ code: -32800 });
  }
});

test("a request that needs the whole tree lets others pass, and can be cancelled", async () => {
  const { connection, textDocument, open } = await start({ "top.sls": "", ".gitignore": "slow", ...slowFiles(2000) });
  await open("a:\n  test.nop:\n    - require:\n      - test: s7\n");
  const source = new CancellationTokenSource();
  const hover = (line) => ({ textDocument, position: { line, character: line === 3 ? 15 : 5 } });
  const slow = connection.sendRequest("textDocument/hover", hover(3), source.token);
  expect((await connection.sendRequest("textDocument/hover", hover(1))).contents.value).toContain("test.nop");
  source.cancel();
  await expect(slow).rejects.toMatchObject({ code: -32800 });
});
