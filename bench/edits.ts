import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { LARGE_TREE, textOfFile, withTree } from "./generated.ts";
import { BELAY, costOf, ENVIRONMENT, percentile, printTable, saltLint } from "./measure.ts";

const EDITS = 10_000;
const REPORTS = 5;

/** Types new states into one file after another, a key at a time, and waits for the diagnostics of each key. */
export function benchEdits(): Promise<void> {
  return withTree(LARGE_TREE, async (root) => {
    const [node = "", ...args] = BELAY;
    const server = spawn(node, [...args, "lsp", "--stdio"], { env: ENVIRONMENT, stdio: ["pipe", "pipe", "inherit"] });
    const connection = createMessageConnection(
      new StreamMessageReader(server.stdout),
      new StreamMessageWriter(server.stdin),
    );
    let onPublished = (_: { uri: string; version?: number }): void => {};
    connection.onNotification("textDocument/publishDiagnostics", (params) => onPublished(params));
    connection.listen();
    await connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri: pathToFileURL(root).href,
      capabilities: {},
    });
    await connection.sendNotification("initialized", {});
    await connection.sendRequest("belay/checked");

    const times: number[] = [];
    const megabytes: string[] = [];
    for (let round = 0; times.length < EDITS; round++) {
      const file = (round * 37) % LARGE_TREE.files;
      const uri = pathToFileURL(`${root}/app${file}.sls`).href;
      let text = textOfFile(file, LARGE_TREE);
      let version = 1;
      await connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri, languageId: "sls", version, text },
      });
      await connection.sendRequest("belay/checked");
      for (const key of `new${round}:\n  cmd.run:\n    - name: reload ${round}\n    - onchanges:\n      - file: app${file}-0\n`) {
        text += key;
        version++;
        const start = performance.now();
        await new Promise<void>((resolve) => {
          onPublished = (params) => void (params.uri === uri && params.version === version && resolve());
          void connection.sendNotification("textDocument/didChange", {
            textDocument: { uri, version },
            contentChanges: [{ text }],
          });
        });
        if (times.push(performance.now() - start) % (EDITS / REPORTS) === 0)
          megabytes.push(residentMegabytes(server.pid));
      }
      await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
    }
    connection.dispose();
    server.kill();

    const lint = costOf([saltLint(), "app1.sls"], root, [0, 2]).seconds * 1000;
    const [median, slow] = [percentile(times, 50), percentile(times, 95)];
    printTable("Edits in the language server", [
      [
        "Median, ms",
        "95 in 100, ms",
        "salt-lint on one file, ms",
        "Times as fast",
        `MB after each ${EDITS / REPORTS} edits`,
      ],
      [median.toFixed(1), slow.toFixed(1), lint.toFixed(0), (lint / slow).toFixed(1), megabytes.join(", ")],
    ]);
  });
}

function residentMegabytes(pid: number | undefined): string {
  return (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024).toFixed(0);
}
