import { posix } from "node:path";
import {
  Disposable,
  languages,
  MarkdownString,
  StatusBarAlignment,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { counted, someOf } from "../server/base/text/words.ts";
import { CheckedRequest, TreeRequest } from "../server/lsp/session/protocol.ts";
import type { TreeSummary } from "../server/salt/editor/views/tree-summary.ts";
import { Follower, isSls, type Server } from "./views/following.ts";
import { plain } from "./views/messages.ts";

const TEMPLATE_LANGUAGE = "salt-jinja";

/** Shows the roots and the Salt version by which the file in front is judged. */
export function statusItem(server: Server): Disposable {
  const { client } = server;
  const item = window.createStatusBarItem("belay.tree", StatusBarAlignment.Right, 100);
  item.name = "Belay";
  const follower = new Follower(server, async () => {
    const document = window.activeTextEditor?.document;
    const isSalt = document && (isSls(document) || document.languageId === TEMPLATE_LANGUAGE);
    const tree = isSalt ? await treeOf(client, document) : null;
    if (!tree?.roots.length) return item.hide();
    const roots = document?.isUntitled
      ? "no tree"
      : someOf(
          tree.roots.map((root) => `${posix.basename(root)}/`),
          2,
        );
    item.text = `$(link) ${plain(roots)} · Salt ${plain(tree.saltVersion ?? "3006 + 3008")}`;
    item.command = tree.settings
      ? { title: "Open belay.yaml", command: "vscode.open", arguments: [Uri.file(tree.settings)] }
      : undefined;
    item.show();
    item.tooltip = tooltip(tree, await client.sendRequest(CheckedRequest));
  });
  void follower.refresh();
  return Disposable.from(
    item,
    follower,
    window.onDidChangeActiveTextEditor(() => follower.refresh()),
  );
}

/** Gives Belay's grammar to the `.jinja` files of a Salt tree, unless another extension has claimed them. */
export function templateLanguage(client: LanguageClient): Disposable {
  const seen = new Set<string>();
  const adopt = async (document: TextDocument): Promise<void> => {
    const { languageId, uri } = document;
    // Once only, so that the user can set it back.
    if (languageId !== "plaintext" || !/\.(jinja|j2)$/.test(uri.path) || seen.has(uri.toString())) return;
    seen.add(uri.toString());
    if ((await treeOf(client, document))?.roots.length)
      await languages.setTextDocumentLanguage(document, TEMPLATE_LANGUAGE);
  };
  for (const document of workspace.textDocuments) void adopt(document);
  return Disposable.from(
    workspace.onDidOpenTextDocument(adopt),
    workspace.onDidCloseTextDocument(({ isClosed, uri }) => isClosed && seen.delete(uri.toString())),
  );
}

function treeOf(client: LanguageClient, { uri }: TextDocument): Promise<TreeSummary | null> {
  return client.sendRequest(TreeRequest, { uri: uri.toString() });
}

function tooltip({ roots, isPillar, saltVersion, settings }: TreeSummary, files: number): MarkdownString {
  const lines = [
    `Belay checks ${counted(files, "file")}.`,
    `${isPillar ? "Pillar" : "File"} roots: ${roots.map((root) => workspace.asRelativePath(root)).join(", ")}`,
    saltVersion ? `Salt version: ${saltVersion}` : "No saltVersion is set, so a pitfall on 3006 or on 3008 counts.",
    settings ? `Click to open ${workspace.asRelativePath(settings)}.` : "A belay.yaml can set both.",
  ];
  return new MarkdownString().appendText(lines.join("\n"));
}
