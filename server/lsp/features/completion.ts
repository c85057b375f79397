import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
} from "vscode-languageserver";
import { completionAt } from "../../salt/editor/completion/complete.ts";
import type { Suggestion } from "../../salt/editor/completion/suggestion.ts";
import { bestMatches } from "../../salt/editor/fuzzy-match.ts";
import { describeFunction } from "../../salt/editor/reference/functions.ts";
import { seriesOf } from "../../salt/tree/runs.ts";
import type { Feature } from "../feature.ts";
import type { OwnCapabilities } from "../protocol.ts";

const KINDS: Readonly<Record<Suggestion["kind"], CompletionItemKind>> = {
  function: CompletionItemKind.Function,
  argument: CompletionItemKind.Property,
  keyword: CompletionItemKind.Keyword,
  state: CompletionItemKind.Reference,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  variable: CompletionItemKind.Variable,
  key: CompletionItemKind.Field,
  value: CompletionItemKind.Value,
};

/** A longer list is cut, and the editor asks again as the word grows. */
const MAX_ITEMS = 300;
const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest" };

export const completion: Feature = {
  capabilities: { completionProvider: { triggerCharacters: [".", "/", "'", '"', "|", ":"] } },

  register(connection, session) {
    const { snippetSupport } = session.client.textDocument?.completion?.completionItem ?? {};
    const { belayCommands }: OwnCapabilities = session.client.experimental ?? {};

    connection.onCompletion((params) => {
      const cursor = session.cursor(params);
      const found = cursor && completionAt(session.workspace, cursor.file.path, cursor.offset);
      if (!cursor || !found) return null;
      const { file, offset } = cursor;
      // The colon that ends a key is no call for a list, which Enter would then pick from.
      const isPillarPath = found.replaces.start === offset && found.suggestions[0]?.kind === "key";
      if (params.context?.triggerCharacter === ":" && !isPillarPath) return null;
      const series = seriesOf(session.workspace, file.path);
      const range = session.range({ ...found.replaces, path: file.path });
      const indent = /^\s*/.exec(file.line(range.start.line))?.[0] ?? "";
      const typed = file.text.slice(found.replaces.start, offset);
      const isIncomplete = found.suggestions.length > MAX_ITEMS;
      const fitting = isIncomplete
        ? bestMatches(found.suggestions, ({ label }) => label, typed, MAX_ITEMS)
        : found.suggestions;

      const itemOf = (suggestion: Suggestion, index: number): CompletionItem => {
        const { label, detail, snippet, family, edits = [] } = suggestion;
        const value = family ? describeFunction(family, label, series) : suggestion.documentation;
        const isSnippet = snippetSupport && snippet !== undefined;
        // Editors indent a snippet's further lines themselves, and plain text's not.
        const text = snippet === undefined ? label : isSnippet ? snippet : plainText(snippet, indent);
        return {
          label,
          detail,
          kind: KINDS[suggestion.kind],
          sortText: String(index).padStart(3, "0"),
          documentation: value === undefined ? undefined : { kind: MarkupKind.Markdown, value },
          insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          insertTextMode: isSnippet ? InsertTextMode.adjustIndentation : InsertTextMode.asIs,
          textEdit: { range, newText: text.replaceAll("\n", file.lineEnd) },
          additionalTextEdits: session.workspaceEdit(edits).changes?.[session.uriOf(file.path)],
          command: belayCommands && suggestion.leadsOn ? SUGGEST_AGAIN : undefined,
        };
      };
      return { isIncomplete, items: fitting.map(itemOf) };
    });
  },
};

function plainText(snippet: string, indent: string): string {
  return snippet.replace(/\\([$}\\])|\$\d+/g, "$1").replaceAll("\n", `\n${indent}`);
}
