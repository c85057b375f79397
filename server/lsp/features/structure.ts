import { type DocumentSymbol, FoldingRangeKind, type SymbolInformation, SymbolKind } from "vscode-languageserver";
import { foldsOf } from "../../salt/editor/folding.ts";
import { type OutlineEntry, outlineOf, search } from "../../salt/editor/outline.ts";
import type { Feature } from "../session/feature.ts";

const KINDS: Readonly<Record<OutlineEntry["kind"], SymbolKind>> = {
  state: SymbolKind.Object,
  section: SymbolKind.Namespace,
  file: SymbolKind.File,
  key: SymbolKind.Key,
  macro: SymbolKind.Function,
  variable: SymbolKind.Variable,
};

/** The outline, workspace symbols and folding. */
export const structure: Feature = {
  capabilities: { documentSymbolProvider: true, workspaceSymbolProvider: true, foldingRangeProvider: true },

  register(connection, session) {
    connection.onDocumentSymbol(
      session.inTurns(({ textDocument: { uri } }) => {
        const path = session.pathOf(uri);
        if (path === undefined) return null;
        const nested = ({ name, detail, kind, at, whole, children }: OutlineEntry): DocumentSymbol => ({
          name,
          detail,
          kind: KINDS[kind],
          range: session.range({ ...whole, path }),
          selectionRange: session.range({ ...at, path }),
          children: children.map(nested),
        });
        const flat = ({ name, kind, range, children = [] }: DocumentSymbol): SymbolInformation[] => [
          { name, kind, location: { uri, range } },
          ...children.flatMap(flat),
        ];
        const symbols = outlineOf(session.workspace, path).map(nested);
        const { hierarchicalDocumentSymbolSupport } = session.client.textDocument?.documentSymbol ?? {};
        return hierarchicalDocumentSymbolSupport ? symbols : symbols.flatMap(flat);
      }),
    );

    connection.onWorkspaceSymbol(
      session.inTurns(({ query }) => {
        return search(session.workspace, query).map(({ name, kind, container, at }) => ({
          name,
          kind: KINDS[kind],
          containerName: container,
          location: session.location(at),
        }));
      }),
    );

    connection.onFoldingRanges(({ textDocument: { uri } }) => {
      const path = session.pathOf(uri);
      const folds = path === undefined ? undefined : foldsOf(session.workspace, path);
      return (
        folds?.map(({ isComment, ...lines }) => ({
          ...lines,
          kind: isComment ? FoldingRangeKind.Comment : undefined,
        })) ?? null
      );
    });
  },
};
