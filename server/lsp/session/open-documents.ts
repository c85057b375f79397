import type { TextDocument } from "vscode-languageserver-textdocument";
import { basename } from "../../base/workspace/paths.ts";

/** The editor's documents. Each hides its file, and exists even if it was never saved. */
export class OpenDocuments {
  private readonly byPath = new Map<string, TextDocument>();
  readonly texts = new Map<string, string>();

  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  get(path: string): TextDocument | undefined {
    return this.byPath.get(path);
  }

  pathOf(uri: string): string | undefined {
    return this.paths.find((path) => this.byPath.get(path)?.uri === uri);
  }

  set(path: string, document: TextDocument | undefined): void {
    if (document) {
      this.byPath.set(path, document);
      this.texts.set(path, document.getText());
    } else for (const table of [this.byPath, this.texts]) table.delete(path);
  }
}

/** Gives a new Salt document a path, in a folder of its own so that it joins no tree. */
export function untitledPath({ uri, languageId }: TextDocument): string | undefined {
  if (!uri.startsWith("untitled:") || languageId !== "sls") return undefined;
  return `/.untitled/${encodeURIComponent(uri)}/${basename(uri.slice("untitled:".length)).replace(/\.sls$/, "")}.sls`;
}
