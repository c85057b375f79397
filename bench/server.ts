import { type ChildProcess, spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { BELAY, ENVIRONMENT } from "./measure.ts";

/** Runs `work` against a language server that has just been given this folder. */
export async function withServer<T>(
  root: string,
  work: (connection: MessageConnection, server: ChildProcess) => Promise<T>,
): Promise<T> {
  const [node = "", ...args] = BELAY;
  const server = spawn(node, [...args, "lsp", "--stdio"], { env: ENVIRONMENT, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  try {
    await connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri: pathToFileURL(root).href,
      capabilities: {},
    });
    await connection.sendNotification("initialized", {});
    return await work(connection, server);
  } finally {
    connection.dispose();
    server.kill();
  }
}
