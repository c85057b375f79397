import type { MessagePort } from "node:worker_threads";
import type { Connection, InitializeParams } from "vscode-languageserver";
import { features } from "./features/index.ts";
import { Checks } from "./session/checks.ts";
import { Session } from "./session/session.ts";

/** `checker` leads to a `Checker`, which runs in a thread of its own. */
export function serve(connection: Connection, checker: MessagePort): void {
  const checks = new Checks(checker);
  connection.onInitialize((params) => {
    const session = new Session(checks, params.capabilities ?? {}, foldersOf(params));
    for (const feature of features) feature.register(connection, session);
    return {
      capabilities: Object.assign({}, ...features.map(({ capabilities }) => capabilities)),
      serverInfo: { name: "Belay" },
    };
  });
  connection.listen();
}

function foldersOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  if (workspaceFolders?.length) return workspaceFolders.map(({ uri }) => uri);
  return rootUri ? [rootUri] : [];
}
