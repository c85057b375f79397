import { commands, type Disposable, SnippetString, window } from "vscode";
import type { CompletionMiddleware, LanguageClient } from "vscode-languageclient/node";
import { SnippetsRequest } from "../server/lsp/session/protocol.ts";
import { answer, reporting } from "./views/messages.ts";

/** In Belay's languages no suggestion is selected by itself. This tells the Tab key, in package.json, when it may pick one. */
export const tabCompletion: CompletionMiddleware = {
  async provideCompletionItem(document, position, context, token, next) {
    const list = await next(document, position, context, token);
    // The list of an earlier request is then still in sight.
    if (token.isCancellationRequested) return list;
    const items = Array.isArray(list) ? list : (list?.items ?? []);
    const isUnfinished = items.some(({ preselect }) => preselect);
    await commands.executeCommand("setContext", "belay.wordIsUnfinished", isUnfinished);
    return list;
  },
};

export function insertSnippetCommand(client: LanguageClient): Disposable {
  return commands.registerCommand("belay.insertSnippet", () => reporting(() => insertSnippet(client)));
}

async function insertSnippet(client: LanguageClient): Promise<void> {
  const editor = window.activeTextEditor;
  const cursor =
    editor && client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const snippets = cursor ? await client.sendRequest(SnippetsRequest, cursor) : [];
  if (!editor || snippets.length === 0)
    throw new Error(
      "Belay has snippets for Salt states, Puppet manifests, and Ansible plays and tasks. Open one of those first.",
    );
  const items = snippets.map((snippet) => ({
    label: snippet.title,
    description: snippet.prefix,
    detail: snippet.description,
    snippet,
  }));
  const options = { title: "Insert a snippet", matchOnDescription: true, matchOnDetail: true };
  const { snippet } = await answer(window.showQuickPick(items, options));
  await editor.insertSnippet(new SnippetString(snippet.text), client.protocol2CodeConverter.asRange(snippet.at));
}
