import {
  type ClientCapabilities,
  type Connection,
  Emitter,
  type Location,
  type Range,
  type TextDocumentPositionParams,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { URI } from "vscode-uri";
import type { SourceFile } from "../base/text/source-file.ts";
import type { Edit, Span } from "../base/text/span.ts";
import { Workspace } from "../base/workspace/workspace.ts";
import { diskFiles, toPath } from "../disk/files.ts";
import { Checker } from "./checker.ts";
import { Publisher } from "./diagnostics.ts";
import { OpenDocuments } from "./open-documents.ts";

export interface Cursor {
  readonly file: SourceFile;
  readonly offset: number;
}

/** What one editor sees: its folders and open documents as a `Workspace`, and the way between its terms and ours. */
export class Session {
  readonly documents = new OpenDocuments(diskFiles);
  readonly checker: Checker;
  private current: Workspace;
  private readonly changes = new Emitter<string | undefined>();
  /** Fires after every change, with the path of the document if it was typed in. */
  readonly onChange = this.changes.event;

  constructor(
    connection: Connection,
    readonly client: ClientCapabilities,
    folderUris: readonly string[],
  ) {
    this.current = new Workspace(this.documents, { folders: this.pathsOf(folderUris) });
    this.checker = new Checker(this, new Publisher(connection, this));
  }

  /** Ask for it anew in each request: it is replaced when the folders change. */
  get workspace(): Workspace {
    return this.current;
  }

  changeFolders(addedUris: readonly string[], removedUris: readonly string[]): void {
    const removed = this.pathsOf(removedUris);
    const kept = this.current.options.folders.filter((folder) => !removed.includes(folder));
    this.current = new Workspace(this.documents, { folders: [...kept, ...this.pathsOf(addedUris)] });
    this.changes.fire(undefined);
  }

  edited(path: string): void {
    this.current.edited(path);
    this.changes.fire(path);
  }

  moved(paths: readonly string[]): void {
    for (const path of paths) this.current.moved(path);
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

  workspaceEdit(edits: readonly Edit[]): WorkspaceEdit {
    const changes: Record<string, TextEdit[]> = {};
    for (const { at, text } of edits) {
      const uri = this.uriOf(at.path);
      const newText = text.replaceAll("\n", this.current.file(at.path)?.lineEnd ?? "\n");
      changes[uri] ??= [];
      changes[uri].push({ range: this.range(at), newText });
    }
    return { changes };
  }
}
