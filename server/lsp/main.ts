import { createConnection } from "vscode-languageserver/node";

/** Speaks the Language Server Protocol on stdin and stdout, until the client leaves. */
export function startServer(): void {
  createConnection(process.stdin, process.stdout).listen();
}
