import type { Connection, InitializeParams } from "vscode-languageserver";
import { features } from "./features/index.ts";
import { Session } from "./session.ts";

export function serve(connection: Connection): void {
  connection.onInitialize((params) => {
    const session = new Session(connection, params.capabilities ?? {}, foldersOf(params));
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
