import {
  Disposable,
  type Event,
  EventEmitter,
  type FileRenameEvent,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { pathBelow } from "../../server/base/workspace/paths.ts";
import { FilesChangedNotification } from "../../server/lsp/session/protocol.ts";

const SCHEMES = ["file", "untitled"];

export function isSls({ uri, languageId }: TextDocument): boolean {
  return SCHEMES.includes(uri.scheme) && (languageId === "sls" || uri.path.endsWith(".sls"));
}

/** The SLS file in front of the user, also while a view beside it has the focus. */
export function currentSls(): TextDocument {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  const document = editors.find((editor) => editor && isSls(editor.document))?.document;
  if (!document) throw new Error("Open an SLS file first.");
  return document;
}

/** Where a file is after a rename in the editor, of itself or of a folder above it. */
export function renamed(uri: Uri, { files }: FileRenameEvent): Uri | undefined {
  return files.flatMap(({ oldUri, newUri }) => {
    const below = pathBelow(oldUri.path, uri.path);
    return below === undefined ? [] : newUri.with({ path: below ? `${newUri.path}/${below}` : newUri.path });
  })[0];
}

/** The language server, with word of every change that it hears of: on disk, or in a document. */
export interface Server {
  readonly client: LanguageClient;
  readonly onChange: Event<void>;
}

export function followServer(client: LanguageClient): Server & Disposable {
  const changes = new EventEmitter<void>();
  const subscriptions = Disposable.from(
    changes,
    client.onNotification(FilesChangedNotification, () => changes.fire()),
    workspace.onDidChangeTextDocument(({ document }) => SCHEMES.includes(document.uri.scheme) && changes.fire()),
  );
  return { client, onChange: changes.event, dispose: () => subscriptions.dispose() };
}

/** Keeps a view up with every change to any file, with one refresh in flight at a time. */
export class Follower {
  private readonly subscription: Disposable;
  private running: Promise<void> | undefined;
  private isStale = false;

  constructor(
    server: Server,
    private readonly redraw: () => Promise<void>,
  ) {
    this.subscription = server.onChange(() => this.refresh());
  }

  refresh(): Promise<void> {
    this.isStale = true;
    this.running ??= this.catchUp();
    return this.running;
  }

  dispose(): void {
    this.isStale = false;
    this.subscription.dispose();
  }

  private async catchUp(): Promise<void> {
    while (this.isStale) {
      this.isStale = false;
      // The user asked for nothing here, and the language client has logged the failed request.
      await this.redraw().catch(() => {});
    }
    this.running = undefined;
  }
}
