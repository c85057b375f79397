import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { PassThrough } from "node:stream";
import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { createConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { builtFormula } from "../../scripts/formula.ts";
import { Checker } from "../../server/lsp/checker/checker.ts";
import { serve } from "../../server/lsp/server.ts";
import { writeTree } from "./tree.ts";

export const FULL_CLIENT = {
  workspace: {
    applyEdit: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ["create"] },
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
};

/**
 * A client of the real server, over real messages, with `files` in a new folder. Files go by their relative names.
 * By default it offers no capabilities. Whatever the server logs as an error fails the test.
 */
export async function connect(files = {}, { capabilities = {}, folders = [""] } = {}) {
  const root = writeTree(realpathSync(mkdtempSync(join(tmpdir(), "belay lsp é-"))), files);
  const [up, down] = [new PassThrough(), new PassThrough()];
  const server = createConnection(new StreamMessageReader(up), new StreamMessageWriter(down));
  const connection = createMessageConnection(new StreamMessageReader(down), new StreamMessageWriter(up));
  const uri = (name: string) => (name.startsWith("untitled:") ? name : URI.file(join(root, name)).toString());
  const nameOf = (uri: string) => (uri.startsWith("untitled:") ? uri : relative(root, URI.parse(uri).fsPath));
  const documents = new Map<string, TextDocument>();
  const failures = [];

  const client = {
    root,
    uri,
    nameOf,
    /** Every `publishDiagnostics` so far, and every capability that the server registered. */
    published: [],
    registered: [],
    capabilities: undefined,
    request: (method: string, ...params) => connection.sendRequest(method, ...params),
    notify: (method: string, params) => connection.sendNotification(method, params),

    /** The text that the user sees. */
    text(name: string) {
      const path = join(root, name);
      return documents.get(name)?.getText() ?? (existsSync(path) ? readFileSync(path, "utf8") : "");
    },

    async open(name: string, text = client.text(name), languageId = "sls") {
      documents.set(name, TextDocument.create(uri(name), languageId, 1, text));
      await client.notify("textDocument/didOpen", { textDocument: { uri: uri(name), languageId, version: 1, text } });
    },

    /** Replaces the whole text, or a range of it. */
    async change(name: string, text: string, range?) {
      const document = documents.get(name);
      const contentChanges = [range ? { range, text } : { text }];
      TextDocument.update(document, contentChanges, document.version + 1);
      const textDocument = { uri: uri(name), version: document.version };
      await client.notify("textDocument/didChange", { textDocument, contentChanges });
    },

    async close(name: string) {
      documents.delete(name);
      await client.notify("textDocument/didClose", { textDocument: { uri: uri(name) } });
    },

    async apply({ changes = {}, documentChanges = [] }) {
      for (const { kind, uri } of documentChanges) if (kind === "create") writeTree(root, { [nameOf(uri)]: "" });
      const listed = documentChanges.flatMap(({ textDocument, edits }) => (edits ? [[textDocument.uri, edits]] : []));
      for (const [name, edits] of [...Object.entries(changes), ...listed].map(([uri, edits]) => [nameOf(uri), edits])) {
        if (!documents.has(name)) await client.open(name);
        await client.change(name, TextDocument.applyEdits(documents.get(name), edits));
      }
    },

    /** What the editor shows, by file, once the server has caught up. */
    async diagnostics() {
      await client.request("belay/checked");
      const latest = new Map(client.published.map(({ uri, diagnostics }) => [nameOf(uri), diagnostics]));
      return Object.fromEntries([...latest].filter(([, diagnostics]) => diagnostics.length > 0));
    },

    /** The same in short: `file:line rule`, with lines from 1. */
    async problems() {
      const byFile = Object.entries(await client.diagnostics());
      return byFile
        .flatMap(([name, all]) => all.map((one) => `${name}:${one.range.start.line + 1} ${one.code}`))
        .sort();
    },
  };

  connection.onNotification("textDocument/publishDiagnostics", (params) => void client.published.push(params));
  connection.onNotification("window/logMessage", ({ type, message }) => void (type === 1 && failures.push(message)));
  connection.onRequest(
    "client/registerCapability",
    ({ registrations }) => void client.registered.push(...registrations),
  );
  connection.onRequest("workspace/applyEdit", ({ edit }) => client.apply(edit).then(() => ({ applied: true })));
  // In this thread, which is quicker to start. `process.test.ts` has the server with both of its threads.
  const { port1, port2 } = new MessageChannel();
  new Checker(port2, builtFormula);
  serve(server, port1);
  connection.listen();
  onTestFinished(async () => {
    await client.request("belay/checked");
    connection.dispose();
    server.dispose();
    port1.close();
    rmSync(root, { recursive: true, force: true });
    expect(failures).toEqual([]);
  });

  const workspaceFolders = folders.map((name) => ({ name, uri: uri(name) }));
  const answer = await client.request("initialize", { processId: null, rootUri: null, capabilities, workspaceFolders });
  client.capabilities = answer.capabilities;
  await client.notify("initialized", {});
  return client;
}
