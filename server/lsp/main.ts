// The language server. This thread answers the editor's requests, with a file in `features` for each kind, while
// `checker` finds the findings in another.
import { MessageChannel, Worker } from "node:worker_threads";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.ts";
import { cancelled } from "./session/turns.ts";

/** Speaks the Language Server Protocol on stdin and stdout, until the client leaves. */
export function startServer(): void {
  const { port1, port2 } = new MessageChannel();
  new Worker(new URL("checker.cjs", import.meta.url), { workerData: port2, transferList: [port2] });
  // A request that is cancelled while it waits its turn is never started.
  const connectionStrategy = { cancelUndispatched: () => ({ jsonrpc: "2.0", id: null, error: cancelled().toJson() }) };
  serve(createConnection(process.stdin, process.stdout, { connectionStrategy }), port1);
}
