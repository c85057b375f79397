import { Disposable, EventEmitter, type TextDocument, Uri, workspace } from "vscode";

/** Documents that Belay writes and the user only reads. They never ask to be saved. */
export class ReadOnlyDocuments {
  private readonly texts = new Map<string, string>();
  private readonly changes = new EventEmitter<Uri>();
  private readonly subscriptions: Disposable;

  constructor(private readonly scheme: string) {
    this.subscriptions = Disposable.from(
      workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: this.changes.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
      workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  /** `name` is shown on its tab, and `key` tells it from others of that name. */
  async write(name: string, key: string, text: string): Promise<TextDocument> {
    const uri = Uri.from({ scheme: this.scheme, path: `/${name}`, query: key });
    this.texts.set(uri.toString(), text);
    this.changes.fire(uri);
    return await workspace.openTextDocument(uri);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
