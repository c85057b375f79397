import { Disposable, type TextDocument, window, workspace } from "vscode";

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

/** The language client gathers changes on disk for 250 ms before the server hears of them. */
const DISK_DELAY_MS = 400;

/** Keeps a view up with every change to any file, with one refresh in flight at a time. */
export class Follower {
  private readonly subscriptions: Disposable;
  private running: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isStale = false;

  constructor(private readonly redraw: () => Promise<void>) {
    const watcher = workspace.createFileSystemWatcher("**/*");
    const refreshLater = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), DISK_DELAY_MS);
    };
    this.subscriptions = Disposable.from(
      watcher,
      ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) => event(refreshLater)),
      workspace.onDidCloseTextDocument(refreshLater),
      workspace.onDidChangeTextDocument(({ document }) => SCHEMES.includes(document.uri.scheme) && this.refresh()),
    );
  }

  refresh(): Promise<void> {
    this.isStale = true;
    this.running ??= this.catchUp();
    return this.running;
  }

  dispose(): void {
    this.isStale = false;
    clearTimeout(this.timer);
    this.subscriptions.dispose();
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
