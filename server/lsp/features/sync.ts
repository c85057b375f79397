import { type Connection, TextDocumentSyncKind } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Feature } from "../session/feature.ts";
import { untitledPath } from "../session/open-documents.ts";
import type { Session } from "../session/session.ts";
import { Watcher } from "./watcher.ts";

/** Keeps the session in step with the editor's documents, its folders and the disk. */
export const sync: Feature = {
  capabilities: {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  },

  register(connection, session) {
    const watches = session.client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    // Where the editor can't watch the disk, opening or saving is our cue to read it again.
    const reread = (path: string): void =>
      session.moved(watches ? [path] : [path, ...session.workspace.options.folders]);
    followDocuments(connection, session, reread);
    const watcher = new Watcher(connection, session);
    connection.onDidChangeWatchedFiles(({ changes }) => watcher.report(session.pathsOf(changes.map(({ uri }) => uri))));

    connection.onInitialized(() => {
      if (session.client.workspace?.workspaceFolders) followFolders(connection, session);
      if (watches) watcher.start();
      session.moved([]);
    });
  },
};

function followDocuments(connection: Connection, session: Session, reread: (path: string) => void): void {
  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
    const document = TextDocument.create(uri, languageId, version, text);
    const path = session.pathOf(uri) ?? untitledPath(document);
    if (path === undefined) return;
    session.edited(path, document);
    reread(path);
  });

  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const path = session.pathOf(uri);
    const document = path && session.documents.get(path);
    if (!path || !document) return;
    session.edited(path, TextDocument.update(document, contentChanges, version));
  });

  connection.onDidSaveTextDocument(({ textDocument }) => {
    const path = session.pathOf(textDocument.uri);
    if (path) reread(path);
  });

  connection.onDidCloseTextDocument(({ textDocument }) => {
    const path = session.pathOf(textDocument.uri);
    if (!path) return;
    session.edited(path, undefined);
    session.moved([path]);
  });
}

function followFolders(connection: Connection, session: Session): void {
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    session.changeFolders(
      added.map(({ uri }) => uri),
      removed.map(({ uri }) => uri),
    );
  });
}
