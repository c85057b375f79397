import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { filesUnder, percentile, printTable } from "./measure.ts";
import { withServer } from "./server.ts";

const METHODS = ["hover", "completion", "definition", "documentSymbol", "codeAction"];
const GAP_MS = 20;

/** How long an editor's requests take while the server checks a tree for the first time. */
export async function benchRequests(trees: readonly string[]): Promise<void> {
  const rows: string[][] = [];
  for (const root of trees) {
    const { seconds, first, later } = await withServer(root, (connection) =>
      askDuringCheck(connection, typicalFileOf(root)),
    );
    const times = [Math.max(...first), percentile(later, 50), Math.max(...later)];
    rows.push([basename(root), seconds.toFixed(1), String(later.length), ...times.map((time) => time.toFixed(0))]);
  }
  const head = ["Tree", "Check, s", "Requests", "Slowest first of its kind, ms", "Median, ms", "Slowest, ms"];
  printTable("Requests during a check", [head, ...rows]);
}

/** The first request of each kind also reads the file and compiles its own code, so those are kept apart. */
async function askDuringCheck(
  connection: MessageConnection,
  path: string,
): Promise<{ seconds: number; first: number[]; later: number[] }> {
  const start = performance.now();
  const text = readFileSync(path, "utf8");
  const textDocument = { uri: pathToFileURL(path).href };
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { ...textDocument, languageId: "", version: 1, text },
  });
  let seconds = 0;
  void connection.sendRequest("belay/checked").then(() => (seconds = (performance.now() - start) / 1000));
  const lines = text.split("\n").length;
  const times: number[] = [];
  while (seconds === 0 || times.length < 2 * METHODS.length) {
    const position = { line: times.length % lines, character: 4 };
    const params = { textDocument, position, range: { start: position, end: position }, context: { diagnostics: [] } };
    const asked = performance.now();
    await connection.sendRequest(`textDocument/${METHODS[times.length % METHODS.length]}`, params);
    times.push(performance.now() - asked);
    await sleep(GAP_MS);
  }
  return { seconds, first: times.slice(0, METHODS.length), later: times.slice(METHODS.length) };
}

/** The file of median size, in the language that the tree has most of. */
function typicalFileOf(root: string): string {
  const names = filesUnder(root);
  const [most = []] = [/\.sls$/, /\.pp$/, /tasks\/[^/]+\.ya?ml$/]
    .map((kind) => names.filter((name) => kind.test(name)))
    .sort((a, b) => b.length - a.length);
  const sizeOf = (name: string): number => statSync(join(root, name), { throwIfNoEntry: false })?.size ?? 0;
  return join(root, most.sort((a, b) => sizeOf(a) - sizeOf(b))[most.length >> 1] ?? "");
}
