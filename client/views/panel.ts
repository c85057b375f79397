// The Run Order and Rendered views, and what every view is built from: a panel, escaped markup and read-only documents.

import { randomUUID } from "node:crypto";
import { type Event, Uri, type ViewColumn, type WebviewPanel, window } from "vscode";
import { html, type Regions } from "./html.ts";
import { reporting } from "./messages.ts";

/** What the elements of a page can do: `data-action` names one, and `data-value` or the element's value is passed. */
export type Actions = Readonly<Record<string, (value: string) => unknown>>;

interface PanelOptions {
  readonly extensionUri: Uri;
  /** Also names its style sheet in `media`. */
  readonly kind: "run-order" | "upgrade";
  readonly column: ViewColumn;
  readonly actions: Actions;
  /** The tab that the editor has brought back after a reload. */
  readonly restored?: WebviewPanel | undefined;
}

/** A webview that is drawn here, from escaped markup. Its own script only swaps parts and reports clicks. */
export class Panel {
  private readonly panel: WebviewPanel;
  private regions: Regions = {};
  private drawn: Regions = {};
  private state: unknown;
  readonly onDidClose: Event<void>;

  constructor({ extensionUri, kind, column, actions, restored }: PanelOptions) {
    const media = Uri.joinPath(extensionUri, "media");
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [media] };
    this.panel = restored ?? window.createWebviewPanel(`belay.${kind}`, "Belay", column, options);
    // After an update, the extension lies in another folder.
    if (restored) restored.webview.options = options;
    this.panel.iconPath = Uri.joinPath(media, "icon.png");
    this.onDidClose = this.panel.onDidDispose;

    const { webview } = this.panel;
    const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(media, name)).toString();
    const nonce = randomUUID();
    webview.html = html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy"
            content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
          <link rel="stylesheet" href="${address("panel.css")}">
          <link rel="stylesheet" href="${address(`${kind}.css`)}">
        </head>
        <body><main></main><script type="module" nonce="${nonce}" src="${address("panel.js")}"></script></body>
      </html>`.text;

    webview.onDidReceiveMessage(({ action, value }: { action: string; value: string }) => {
      if (action === "loaded") this.drawAll();
      else if (Object.hasOwn(actions, action)) void reporting(async () => actions[action]?.(value));
    });
  }

  /** `state` is what the editor hands back with this tab after a reload. */
  show(title: string, regions: Regions, state?: unknown): void {
    this.state = state;
    this.panel.title = title;
    this.regions = regions;
    this.drawChanges();
  }

  reveal(): void {
    this.panel.reveal();
  }

  close(): void {
    this.panel.dispose();
  }

  /** The editor throws a hidden page away, and loads it again when it is shown. */
  private drawAll(): void {
    this.drawn = {};
    this.drawChanges();
  }

  private drawChanges(): void {
    const regions = Object.entries(this.regions).map(([id, { text }]) =>
      this.drawn[id]?.text === text ? { id } : { id, markup: text },
    );
    this.drawn = this.regions;
    void this.panel.webview.postMessage({ regions, state: this.state });
  }
}
