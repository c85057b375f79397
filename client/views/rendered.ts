import { posix } from "node:path";
import {
  CodeLens,
  commands,
  type DecorationOptions,
  Disposable,
  EventEmitter,
  languages,
  MarkdownString,
  Range,
  type TextDocument,
  ThemeColor,
  type Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { RenderedRequest } from "../../server/lsp/protocol.ts";
import type { Choice } from "../../server/salt/editor/views/choice.ts";
import type { Mark, RenderedFile } from "../../server/salt/editor/views/rendered-file.ts";
import { answer, plain, reporting } from "../messages.ts";
import { currentSls, Follower } from "./following.ts";
import { ReadOnlyDocuments } from "./read-only.ts";

const SCHEME = "belay-rendered";
const SWITCH = "belay.switchRendering";

interface View {
  readonly source: Uri;
  readonly follower: Follower;
  choice: Choice;
  file?: RenderedFile;
}

/** Read-only documents beside SLS files, which show what their Jinja yields. A document's query is its source's URI. */
export class RenderedFiles {
  private readonly views = new Map<string, View>();
  private readonly documents = new ReadOnlyDocuments(SCHEME);
  private readonly lensChanges = new EventEmitter<void>();
  private readonly unknown = window.createTextEditorDecorationType({
    color: new ThemeColor("editorWarning.foreground"),
    border: "1px dashed",
    borderColor: new ThemeColor("editorWarning.foreground"),
    borderRadius: "3px",
  });
  private readonly guess = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("editor.wordHighlightBackground"),
  });

  constructor(private readonly client: LanguageClient) {}

  register(): Disposable {
    return Disposable.from(
      this.documents,
      this.unknown,
      this.guess,
      commands.registerCommand("belay.showRendered", () => reporting(() => this.show(currentSls().uri))),
      commands.registerCommand(SWITCH, (key: string, what: keyof Choice) => reporting(() => this.change(key, what))),
      languages.registerCodeLensProvider(
        { scheme: SCHEME },
        { onDidChangeCodeLenses: this.lensChanges.event, provideCodeLenses: ({ uri }) => this.lenses(uri.query) },
      ),
      window.onDidChangeVisibleTextEditors(() => this.decorate()),
      workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.decorate()),
      workspace.onDidCloseTextDocument(({ uri }) => {
        if (uri.scheme !== SCHEME) return;
        this.views.get(uri.query)?.follower.dispose();
        this.views.delete(uri.query);
      }),
    );
  }

  private async show(source: Uri): Promise<void> {
    const key = source.toString();
    const view: View = this.views.get(key) ?? {
      source,
      choice: {},
      follower: new Follower(async () => void (await this.render(view))),
    };
    this.views.set(key, view);
    await window.showTextDocument(await this.render(view), { viewColumn: ViewColumn.Beside, preserveFocus: true });
  }

  private async render(view: View): Promise<TextDocument> {
    const uri = view.source.toString();
    view.file = (await this.client.sendRequest(RenderedRequest, { uri, ...view.choice })) ?? undefined;
    const text = view.file?.text ?? "# This file is gone, or is written for a renderer that Belay doesn't read.\n";
    const document = await this.documents.write(`${posix.basename(view.source.path, ".sls")}.rendered.sls`, uri, text);
    this.lensChanges.fire();
    this.decorate();
    return document;
  }

  private async change(key: string, what: keyof Choice): Promise<void> {
    const view = this.views.get(key);
    if (!view?.file) return;
    const { host, hosts, variant, variants } = view.file;
    if (what === "variant") view.choice = { host, variant: (variant + 1) % variants };
    else {
      const items = hosts.map((label) => ({ label }));
      view.choice = { host: (await answer(window.showQuickPick(items, { title: "Render for" }))).label };
    }
    await view.follower.refresh();
  }

  private lenses(key: string): CodeLens[] {
    const file = this.views.get(key)?.file;
    if (!file) return [];
    const lens = (title: string, what?: keyof Choice): CodeLens =>
      new CodeLens(new Range(0, 0, 0, 0), { title, command: what ? SWITCH : "", arguments: [key, what] });
    return [
      lens(`Host: ${file.host}`, "host"),
      ...(file.variants > 1 ? [lens(`Case ${file.variant + 1} of ${file.variants}`, "variant")] : []),
      ...file.errors.slice(0, 1).map((message) => lens(`$(error) ${plain(message)}`)),
    ];
  }

  private decorate(): void {
    for (const editor of window.visibleTextEditors) {
      const { document } = editor;
      const file = document.uri.scheme === SCHEME ? this.views.get(document.uri.query)?.file : undefined;
      if (!file) continue;
      const explained = (marks: readonly Mark[], sentence: string): DecorationOptions[] =>
        marks.map(({ start, end, source }) => ({
          range: new Range(document.positionAt(start), document.positionAt(end)),
          hoverMessage: new MarkdownString(sentence).appendCodeblock(source, "salt-jinja"),
        }));
      editor.setDecorations(this.unknown, explained(file.unknowns, "Known only on the minion:"));
      editor.setDecorations(this.guess, explained(file.guesses, "Written only if this holds on the minion:"));
    }
  }
}
