import { posix } from "node:path";
import {
  CodeLens,
  commands,
  type DecorationOptions,
  Disposable,
  EventEmitter,
  type FileRenameEvent,
  FileSystemError,
  languages,
  MarkdownString,
  type Memento,
  Range,
  type Tab,
  TabInputText,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { RenderedRequest } from "../../server/lsp/session/protocol.ts";
import type { Choice } from "../../server/salt/editor/views/choice.ts";
import type { Mark, RenderedFile } from "../../server/salt/editor/views/rendered-file.ts";
import { currentSls, Follower, renamed, type Server } from "./following.ts";
import { LiveFiles } from "./live-files.ts";
import { answer, plain, reporting } from "./messages.ts";

const SCHEME = "belay-rendered";
const SWITCH = "belay.switchRendering";
const NO_TEXT = "# This file is gone, or is written for a renderer that Belay doesn't read.\n";

interface View {
  readonly follower: Follower;
  file?: RenderedFile | undefined;
}

/** Read-only documents beside SLS files, which show what their Jinja yields. A document's query is its source's URI. */
export class RenderedFiles {
  private readonly views = new Map<string, View>();
  private readonly files = new LiveFiles((uri) => this.textOf(uri));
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

  constructor(
    private readonly server: Server,
    /** Keeps each view's host and case over a reload. */
    private readonly choices: Memento,
  ) {}

  register(): Disposable {
    return Disposable.from(
      workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true, isReadonly: true }),
      workspace.onDidRenameFiles((event) => this.follow(event)),
      this.unknown,
      this.guess,
      commands.registerCommand("belay.showRendered", () =>
        reporting(() => this.show(currentSls().uri, ViewColumn.Beside)),
      ),
      commands.registerCommand(SWITCH, (key: string, what: keyof Choice) => reporting(() => this.change(key, what))),
      languages.registerCodeLensProvider(
        { scheme: SCHEME },
        { onDidChangeCodeLenses: this.lensChanges.event, provideCodeLenses: ({ uri }) => this.lenses(uri.query) },
      ),
      window.onDidChangeVisibleTextEditors(() => this.decorate()),
      workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.decorate()),
      workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language is reported as a close too.
        if (uri.scheme !== SCHEME || !isClosed) return;
        this.views.get(uri.query)?.follower.dispose();
        this.views.delete(uri.query);
      }),
    );
  }

  private async show(source: Uri, viewColumn: ViewColumn): Promise<void> {
    await window.showTextDocument(renderedUri(source), { viewColumn, preserveFocus: true, preview: false });
  }

  /** The editor asks for it when a view is shown, also for one that it brings back after a reload. */
  private async textOf(uri: Uri): Promise<string> {
    const key = uri.query;
    if (uri.path !== renderedUri(Uri.parse(key)).path) throw FileSystemError.FileNotFound(uri);
    const view: View = this.views.get(key) ?? { follower: new Follower(this.server, () => this.render(key, view)) };
    this.views.set(key, view);
    if (!view.file) await view.follower.refresh();
    return view.file?.text ?? NO_TEXT;
  }

  private async render(key: string, view: View): Promise<void> {
    const before = view.file?.text;
    const choice = this.choices.get<Choice>(`${SCHEME}:${key}`);
    view.file = (await this.server.client.sendRequest(RenderedRequest, { uri: key, ...choice })) ?? undefined;
    if (view.file?.text !== before) this.files.changed(renderedUri(Uri.parse(key)));
    this.lensChanges.fire();
    this.decorate();
  }

  /** A tab can't change its name, so another takes its place. */
  private async follow(event: FileRenameEvent): Promise<void> {
    for (const { key, tab } of renderedTabs()) {
      const source = renamed(Uri.parse(key), event);
      if (!source) continue;
      await this.choices.update(`${SCHEME}:${source}`, this.choices.get(`${SCHEME}:${key}`));
      await this.show(source, tab.group.viewColumn);
      // The editor has made its list of tabs anew by now.
      const outdated = renderedTabs().flatMap((each) => (each.key === key ? each.tab : []));
      await window.tabGroups.close(outdated, true);
    }
  }

  private async change(key: string, what: keyof Choice): Promise<void> {
    const view = this.views.get(key);
    if (!view?.file) return;
    const { host, hosts, variant, variants } = view.file;
    const items = hosts.map((label) => ({ label }));
    const choice: Choice =
      what === "variant"
        ? { host, variant: (variant + 1) % variants }
        : { host: (await answer(window.showQuickPick(items, { title: "Render for" }))).label };
    await this.choices.update(`${SCHEME}:${key}`, choice);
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

function renderedUri(source: Uri): Uri {
  const path = `/${posix.basename(source.path, ".sls")}.rendered.sls`;
  return Uri.from({ scheme: SCHEME, path, query: source.toString() });
}

function renderedTabs(): { readonly key: string; readonly tab: Tab }[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) =>
      tab.input instanceof TabInputText && tab.input.uri.scheme === SCHEME ? { key: tab.input.uri.query, tab } : [],
    );
}
