import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Files } from "../base/workspace/files.ts";
import { basename, pathBelow } from "../base/workspace/paths.ts";

/** The disk as the user sees it: an open document hides its file, and exists even if it was never saved. */
export class OpenDocuments implements Files {
  private readonly byPath = new Map<string, TextDocument>();

  constructor(private readonly disk: Files) {}

  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  get(path: string): TextDocument | undefined {
    return this.byPath.get(path);
  }

  pathOf(uri: string): string | undefined {
    return this.paths.find((path) => this.byPath.get(path)?.uri === uri);
  }

  open(path: string, document: TextDocument): void {
    this.byPath.set(path, document);
  }

  close(path: string): void {
    this.byPath.delete(path);
  }

  readonly read: Files["read"] = (path) => this.byPath.get(path)?.getText() ?? this.disk.read(path);

  readonly list: Files["list"] = (folder) => {
    const entries = [...this.disk.list(folder)];
    for (const path of this.byPath.keys()) {
      const [name, ...deeper] = pathBelow(folder, path)?.split("/") ?? [];
      if (name && !entries.some((entry) => entry.name === name)) entries.push({ name, isFolder: deeper.length > 0 });
    }
    return entries;
  };
}

/** Gives a new Salt document a path, in a folder of its own so that it joins no tree. */
export function untitledPath({ uri, languageId }: TextDocument): string | undefined {
  if (!uri.startsWith("untitled:") || languageId !== "sls") return undefined;
  return `/.untitled/${encodeURIComponent(uri)}/${basename(uri.slice("untitled:".length)).replace(/\.sls$/, "")}.sls`;
}
