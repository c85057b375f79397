import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { LARGE_TREE, withTree } from "./generated.ts";
import { costOf, percentile, printTable, saltLint, slsFilesUnder } from "./measure.ts";
import { withServer } from "./server.ts";

const EDITS = Number(process.env.BENCH_EDITS ?? 10_000);
const REPORTS = 5;

/** Edits in a generated tree, and in the largest of those given. */
export async function benchEdits(trees: readonly string[]): Promise<void> {
  const rows = [await withTree(LARGE_TREE, (root) => measured(root, "Generated"))];
  const [largest] = trees.toSorted((a, b) => slsFilesUnder(b).length - slsFilesUnder(a).length);
  if (largest) rows.push(await measured(largest, basename(largest)));
  const memory = `MB after each ${EDITS / REPORTS} edits`;
  printTable("Edits in the language server", [
    ["Tree", "Median, ms", "95 in 100, ms", "salt-lint on one file, ms", "Times as fast", memory],
    ...rows,
  ]);
}

async function measured(root: string, name: string): Promise<string[]> {
  const files = slsFilesUnder(root).sort();
  const { times, megabytes } = await withServer(root, (connection, { pid }) => typeInto(connection, pid, root, files));
  const lint = costOf([saltLint(), files[0] ?? ""], root, [0, 2]).seconds * 1000;
  const [median, slow] = [percentile(times, 50), percentile(times, 95)];
  return [name, median.toFixed(1), slow.toFixed(1), lint.toFixed(0), (lint / slow).toFixed(1), megabytes.join(", ")];
}

/** Types new states into one file after another, a key at a time, and waits for the diagnostics of each key. */
async function typeInto(
  connection: MessageConnection,
  pid: number | undefined,
  root: string,
  files: readonly string[],
): Promise<{ times: number[]; megabytes: string[] }> {
  let onPublished = (_: { uri: string; version?: number }): void => {};
  connection.onNotification("textDocument/publishDiagnostics", (params) => onPublished(params));
  await connection.sendRequest("belay/checked");

  const times: number[] = [];
  const megabytes: string[] = [];
  for (let round = 0; times.length < EDITS; round++) {
    const path = join(root, files[(round * 37) % files.length] ?? "");
    const uri = pathToFileURL(path).href;
    let text = readFileSync(path, "utf8");
    let version = 1;
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "sls", version, text },
    });
    await connection.sendRequest("belay/checked");
    const [, id = ""] = /^([\w-]+):$/m.exec(text.replace(/^include:/m, "")) ?? [];
    for (const key of `\nnew${round}:\n  cmd.run:\n    - name: reload ${round}\n    - onchanges:\n      - ${id}\n`) {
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
      if (times.push(performance.now() - start) % (EDITS / REPORTS) === 0) megabytes.push(residentMegabytes(pid));
    }
    await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
  }
  return { times, megabytes };
}

function residentMegabytes(pid: number | undefined): string {
  return (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024).toFixed(0);
}
