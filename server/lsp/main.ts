import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.ts";

/** Speaks the Language Server Protocol on stdin and stdout, until the client leaves. */
export function startServer(): void {
  serve(createConnection(process.stdin, process.stdout));
}
