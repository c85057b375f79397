import { posix } from "node:path";
import {
  commands,
  Disposable,
  type ExtensionContext,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { Location } from "vscode-languageclient/node";
import { RunOrderRequest, TreeRequest } from "../../server/lsp/session/protocol.ts";
import type { RunChoice, RunPicture } from "../../server/salt/editor/views/run-picture.ts";
import { currentSls, Follower, renamed, type Server } from "./following.ts";
import { reporting } from "./messages.ts";
import { Panel } from "./panel.ts";
import { noRunPage, runOrderPage } from "./run-order-page.ts";

/** What a view shows. The editor keeps it over a reload. */
interface Shown {
  readonly uri: string;
  readonly choice: RunChoice;
  readonly sourceColumn: ViewColumn;
}

export function runOrderViews({ extensionUri }: ExtensionContext, server: Server): Disposable {
  const views = new Set<RunOrderView>();
  const open = (shown: Shown, restored?: WebviewPanel): void => {
    const view = new RunOrderView(extensionUri, server, shown, restored);
    views.add(view);
    view.panel.onDidClose(() => views.delete(view));
  };
  return Disposable.from(
    commands.registerCommand("belay.showRunOrder", () =>
      reporting(async () => {
        const uri = currentSls().uri.toString();
        const view = [...views].find(({ shown }) => shown.uri === uri);
        if (view) view.panel.reveal();
        else open({ uri, choice: {}, sourceColumn: window.activeTextEditor?.viewColumn ?? ViewColumn.One });
      }),
    ),
    window.registerWebviewPanelSerializer("belay.run-order", {
      deserializeWebviewPanel: async (panel, shown: Shown | undefined) =>
        shown ? open(shown, panel) : panel.dispose(),
    }),
    workspace.onDidRenameFiles((event) => {
      for (const view of views) {
        const uri = renamed(Uri.parse(view.shown.uri), event);
        if (uri) void view.change({ uri: uri.toString() });
      }
    }),
  );
}

/** The live picture of the runs that reach one file. */
class RunOrderView {
  readonly panel: Panel;
  private readonly follower: Follower;
  private picture: RunPicture<Location> | null = null;

  constructor(
    extensionUri: Uri,
    private readonly server: Server,
    public shown: Shown,
    restored: WebviewPanel | undefined,
  ) {
    const choose = (change: object): Promise<void> => this.change({ choice: { ...this.shown.choice, ...change } });
    this.follower = new Follower(server, () => this.redraw());
    this.panel = new Panel({
      extensionUri,
      kind: "run-order",
      column: ViewColumn.Beside,
      restored,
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

  change(change: Partial<Shown>): Promise<void> {
    this.shown = { ...this.shown, ...change };
    return this.follower.refresh();
  }

  private async redraw(): Promise<void> {
    const { shown } = this;
    const { client } = this.server;
    const { uri, choice } = shown;
    const name = posix.basename(Uri.parse(uri).path);
    this.picture = await client.sendRequest(RunOrderRequest, { uri, ...choice });
    const page = this.picture
      ? runOrderPage(this.picture)
      : noRunPage(name, await client.sendRequest(TreeRequest, { uri }));
    this.panel.show(`Run order: ${name}`, page, shown);
  }

  private async showSource(index: number): Promise<void> {
    const at = this.picture?.steps[index]?.at;
    if (!at) return;
    const { uri, range } = this.server.client.protocol2CodeConverter.asLocation(at);
    await window.showTextDocument(uri, { selection: range, viewColumn: this.shown.sourceColumn });
  }
}
