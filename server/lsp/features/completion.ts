import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type CompletionParams,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
} from "vscode-languageserver";
import { completionAt } from "../../analysis/editor/completion.ts";
import { placedSnippets } from "../../analysis/editor/snippets.ts";
import { mayEndValue } from "../../analysis/editor/values.ts";
import type { Completion, Suggestion } from "../../salt/editor/completion/suggestion.ts";
import { bestMatches } from "../../salt/editor/fuzzy-match.ts";
import { describeFunction } from "../../salt/editor/reference/functions.ts";
import { seriesOf } from "../../salt/tree/runs.ts";
import type { Feature } from "../session/feature.ts";
import { type OwnCapabilities, SnippetsRequest } from "../session/protocol.ts";
import type { Cursor, Session } from "../session/session.ts";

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
  snippet: CompletionItemKind.Snippet,
};

/** A longer list is cut, and the editor asks again as the word grows. */
const MAX_ITEMS = 300;
/** With `auto`, the list opens as it does for a typed letter: with nothing selected. */
const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest", arguments: [{ auto: true }] };
/** The languages in which package.json has VS Code select no suggestion by itself. */
const OWN_LANGUAGES = ["sls", "salt-jinja"];

/** Completion and snippets. Enter or Tab after a whole value must never pick from a list that the user didn't ask for. */
export const completion: Feature = {
  capabilities: { completionProvider: { triggerCharacters: [".", "/", "'", '"', "|", ":"] } },

  register(connection, session) {
    connection.onCompletion(
      session.inTurns((params) => {
        const cursor = session.cursor(params);
        if (!cursor) return null;
        const { path } = cursor.file;
        const enterPicks =
          isExtension(session) && !OWN_LANGUAGES.includes(session.documents.get(path)?.languageId ?? "");
        const found = completionAt(session.workspace, path, cursor.offset);
        const isWanted = found && opensOn(params.context?.triggerCharacter, found, enterPicks);
        const list = isWanted ? listOf(session, cursor, found, enterPicks) : null;
        if (list?.items.length) return list;
        return enterPicks && mayEndValue(session.workspace, path, cursor.offset) ? withoutWords(params) : list;
      }),
    );

    connection.onRequest(SnippetsRequest, (params) => {
      const cursor = session.cursor(params);
      if (!cursor) return [];
      const { path } = cursor.file;
      const snippets = placedSnippets(session.workspace, path, cursor.offset);
      return snippets.map((snippet) => ({ ...snippet, at: session.range({ ...snippet.at, path }) }));
    });
  },
};

function isExtension({ client }: Session): boolean {
  const { belayCommands = false }: OwnCapabilities = client.experimental ?? {};
  return belayCommands;
}

/** A character that ends a key or a string is no call for a list. Nor, where Enter picks, is one that can end a line. */
function opensOn(trigger: string | undefined, { isClosed, suggestions }: Completion, enterPicks: boolean): boolean {
  if (trigger === undefined) return true;
  const kind = suggestions[0]?.kind;
  if (trigger === ":") return !enterPicks && !isClosed && kind === "key";
  return kind !== "keyword" && (!enterPicks || (isClosed === true && trigger !== "|"));
}

function listOf(session: Session, cursor: Cursor, found: Completion, enterPicks: boolean): CompletionList {
  const typed = cursor.file.text.slice(found.replaces.start, cursor.offset);
  const { isClosed, suggestions } = found;
  const finishing = isClosed && typed ? suggestions.filter(({ label }) => label.startsWith(typed)) : [];
  const itemOf = itemMaker(session, cursor, found, finishing[0], isExtension(session) && !enterPicks);
  // A list that the user asked for may narrow down as they type. Any other must be asked for again, to end with the word.
  if (enterPicks && !typed && !isClosed) return { isIncomplete: false, items: suggestions.map(itemOf) };
  const offered = enterPicks && typed ? finishing : suggestions;
  const fitting = offered.length > MAX_ITEMS ? bestMatches(offered, ({ label }) => label, typed, MAX_ITEMS) : offered;
  return { isIncomplete: true, items: fitting.map(itemOf) };
}

/** `preselected` finishes a word that can't stay as it is, so the extension lets Tab pick. */
function itemMaker(
  session: Session,
  { file }: Cursor,
  { replaces }: Completion,
  preselected: Suggestion | undefined,
  leadsOn: boolean,
): (suggestion: Suggestion, index: number) => CompletionItem {
  const { snippetSupport } = session.client.textDocument?.completion?.completionItem ?? {};
  const series = seriesOf(session.workspace, file.path);
  const range = session.range({ ...replaces, path: file.path });
  const indent = /^\s*/.exec(file.line(range.start.line))?.[0] ?? "";
  return (suggestion, index) => {
    const { label, detail, snippet, family, edits = [] } = suggestion;
    const value = family ? describeFunction(family, label, series) : suggestion.documentation;
    const isSnippet = snippetSupport && snippet !== undefined;
    // Editors indent a snippet's further lines themselves, and plain text's not.
    const text = snippet === undefined ? label : isSnippet ? snippet : plainText(snippet, indent);
    return {
      label,
      detail,
      kind: KINDS[suggestion.kind],
      preselect: suggestion === preselected || undefined,
      sortText: String(index).padStart(3, "0"),
      documentation: value === undefined ? undefined : { kind: MarkupKind.Markdown, value },
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      insertTextMode: isSnippet ? InsertTextMode.adjustIndentation : InsertTextMode.asIs,
      textEdit: { range, newText: text.replaceAll("\n", file.lineEnd) },
      additionalTextEdits: session.workspaceEdit(edits).changes?.[session.uriOf(file.path)],
      command: leadsOn && suggestion.leadsOn ? SUGGEST_AGAIN : undefined,
    };
  };
}

/** Where no provider has an item, VS Code offers the file's own words, and turns `ssh` into `sshd`. This item never shows. */
function withoutWords({ position }: CompletionParams): CompletionList {
  const range = { start: { ...position, character: position.character - 1 }, end: position };
  return { isIncomplete: true, items: [{ label: "-", filterText: "\0", textEdit: { range, newText: "" } }] };
}

function plainText(snippet: string, indent: string): string {
  const filled = snippet.replace(/\\([$}\\])|\$\{\d+:([^}]*)\}|\$\d+/g, "$1$2");
  return filled.replace(/\n(?!\n)/g, `\n${indent}`);
}
