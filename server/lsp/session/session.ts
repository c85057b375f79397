// What the server keeps for one editor, which every feature works on, and the requests that Belay adds to LSP.

import {
  type CancellationToken,
  type ClientCapabilities,
  CreateFile,
  Emitter,
  type Location,
  type Range,
  TextDocumentEdit,
  type TextDocumentPositionParams,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, insertion, type Span } from "../../base/text/span.ts";
import { withFiles } from "../../base/workspace/files.ts";
import { Workspace } from "../../base/workspace/workspace.ts";
import { diskFiles, toPath } from "../../disk/files.ts";
import { shippedFormula } from "../../disk/formula.ts";
import type { NewFile } from "../../model/fix.ts";
import type { Checks } from "./checks.ts";
import { OpenDocuments } from "./open-documents.ts";
import { Turns } from "./turns.ts";

export interface Cursor {
  readonly file: SourceFile;
  readonly offset: number;
}

/** What one editor sees: its folders and open documents as a `Workspace`, and the way between its terms and ours. */
export class Session {
  readonly documents = new OpenDocuments();
  private readonly turns = new Turns();
  private current: Workspace;
  private readonly changes = new Emitter<string | undefined>();
  /** Fires after every change, with the path of the document if it was typed in. */
  readonly onChange = this.changes.event;

  constructor(
    readonly checks: Checks,
    readonly client: ClientCapabilities,
    folderUris: readonly string[],
  ) {
    this.current = this.open(this.pathsOf(folderUris));
  }

  /** Ask for it anew in each request: it is replaced when the folders change. */
  get workspace(): Workspace {
    return this.current;
  }

  /** Makes a request's handler give way to other requests, and end when it is cancelled. */
  inTurns<Params, Answer>(
    handle: (params: Params) => Answer,
  ): (params: Params, token: CancellationToken) => Promise<Answer> {
    return (params, token) => this.turns.take(() => handle(params), token);
  }

  changeFolders(addedUris: readonly string[], removedUris: readonly string[]): void {
    const removed = this.pathsOf(removedUris);
    const kept = this.current.options.folders.filter((folder) => !removed.includes(folder));
    this.current = this.open([...kept, ...this.pathsOf(addedUris)]);
    this.changes.fire(undefined);
  }

  /** Says that a document was opened or typed in, or, with none, closed. */
  edited(path: string, document: TextDocument | undefined): void {
    this.documents.set(path, document);
    this.current.edited(path);
    this.checks.send({ type: "document", path, text: document?.getText() });
    this.changes.fire(path);
  }

  moved(paths: readonly string[]): void {
    for (const path of paths) this.current.moved(path);
    this.checks.send({ type: "moved", paths });
    this.changes.fire(undefined);
  }

  /** `undefined` for what is neither a file nor a new Salt document, such as one side of a diff. */
  pathOf(uri: string): string | undefined {
    const parsed = URI.parse(uri);
    return parsed.scheme === "file" ? toPath(parsed.fsPath) : this.documents.pathOf(uri);
  }

  pathsOf(uris: readonly string[]): string[] {
    return uris.flatMap((uri) => this.pathOf(uri) ?? []);
  }

  uriOf(path: string): string {
    return this.documents.get(path)?.uri ?? URI.file(path).toString();
  }

  file(uri: string): SourceFile | undefined {
    const path = this.pathOf(uri);
    return path === undefined ? undefined : this.current.file(path);
  }

  cursor({ textDocument, position }: TextDocumentPositionParams): Cursor | undefined {
    const file = this.file(textDocument.uri);
    return file && { file, offset: file.offset(position) };
  }

  range({ path, start, end }: Span): Range {
    const file = this.current.file(path);
    const top = { line: 0, character: 0 };
    return { start: file?.position(start) ?? top, end: file?.position(end) ?? top };
  }

  location(span: Span): Location {
    return { uri: this.uriOf(span.path), range: this.range(span) };
  }

  get canCreateFiles(): boolean {
    return this.client.workspace?.workspaceEdit?.resourceOperations?.includes("create") ?? false;
  }

  workspaceEdit(edits: readonly Edit[], creates: readonly NewFile[] = []): WorkspaceEdit {
    const changes: Record<string, TextEdit[]> = {};
    for (const { at, text } of [...creates.map(({ path, text }) => insertion(path, 0, text)), ...edits]) {
      const uri = this.uriOf(at.path);
      const newText = text.replaceAll("\n", this.current.file(at.path)?.lineEnd ?? "\n");
      changes[uri] ??= [];
      changes[uri].push({ range: this.range(at), newText });
    }
    if (creates.length === 0) return { changes };
    return {
      documentChanges: [
        ...creates.map(({ path }) => CreateFile.create(this.uriOf(path))),
        ...Object.entries(changes).map(([uri, own]) => TextDocumentEdit.create({ uri, version: null }, own)),
      ],
    };
  }

  private open(folders: readonly string[]): Workspace {
    this.checks.send({ type: "folders", folders });
    return new Workspace(withFiles(diskFiles, this.documents.texts), {
      folders,
      formula: shippedFormula,
      checkpoint: this.turns.checkpoint,
    });
  }
}
