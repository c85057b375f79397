import { posix } from "node:path";
import { commands, type Disposable, type ExtensionContext, type Uri, ViewColumn, window } from "vscode";
import type { LanguageClient, Location } from "vscode-languageclient/node";
import { RunOrderRequest } from "../../server/lsp/protocol.ts";
import type { RunChoice, RunPicture } from "../../server/salt/editor/views/run-picture.ts";
import { reporting } from "../messages.ts";
import { currentSls, Follower } from "./following.ts";
import { Panel } from "./panel.ts";
import { runOrderPage } from "./run-order-page.ts";

export function runOrderCommand(context: ExtensionContext, client: LanguageClient): Disposable {
  const views = new Map<string, RunOrderView>();
  return commands.registerCommand("belay.showRunOrder", () =>
    reporting(async () => {
      const { uri } = currentSls();
      const open = views.get(uri.toString());
      if (open) return open.panel.reveal();
      const view = new RunOrderView(context, client, uri);
      views.set(uri.toString(), view);
      view.panel.onDidClose(() => views.delete(uri.toString()));
    }),
  );
}

/** The live picture of the runs that reach one file. */
class RunOrderView {
  readonly panel: Panel;
  private readonly follower = new Follower(() => this.redraw());
  private readonly sourceColumn = window.activeTextEditor?.viewColumn ?? ViewColumn.One;
  private choice: RunChoice = {};
  private picture: RunPicture<Location> | null = null;

  constructor(
    { extensionUri }: ExtensionContext,
    private readonly client: LanguageClient,
    private readonly uri: Uri,
  ) {
    const choose = (change: object): Promise<void> => {
      this.choice = { ...this.choice, ...change };
      return this.follower.refresh();
    };
    this.panel = new Panel({
      extensionUri,
      kind: "run-order",
      column: ViewColumn.Beside,
      actions: {
        entry: (entry) => choose({ entry }),
        host: (host) => choose({ host }),
        series: (series) => choose({ series }),
        variant: (variant) => choose({ variant: Number(variant) }),
        source: (index) => this.showSource(Number(index)),
      },
    });
    this.panel.onDidClose(() => this.follower.dispose());
    void this.follower.refresh();
  }

  private async redraw(): Promise<void> {
    this.picture = await this.client.sendRequest(RunOrderRequest, { uri: this.uri.toString(), ...this.choice });
    this.panel.show(`Run order: ${posix.basename(this.uri.path)}`, runOrderPage(this.picture));
  }

  private async showSource(index: number): Promise<void> {
    const at = this.picture?.steps[index]?.at;
    if (!at) return;
    const { uri, range } = this.client.protocol2CodeConverter.asLocation(at);
    await window.showTextDocument(uri, { selection: range, viewColumn: this.sourceColumn });
  }
}
