import { commands, type Disposable, type ExtensionContext, Uri, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { RulesRequest } from "../server/lsp/session/protocol.ts";

export const EXPLAIN_RULE = "belay.explainRule";

/** Opens a rule's page from the extension's own files, so it needs no network. */
export function rulePages(context: ExtensionContext, client: LanguageClient): Disposable {
  return commands.registerCommand(EXPLAIN_RULE, async (id?: string) => {
    const items = (await client.sendRequest(RulesRequest)).map((rule) => ({
      label: rule.id,
      description: rule.severity,
      detail: rule.summary.replaceAll("`", ""),
    }));
    const rule =
      items.find(({ label }) => label === id) ??
      (await window.showQuickPick(items, { title: "Explain a rule", matchOnDetail: true }));
    if (!rule) return;
    const page = Uri.joinPath(context.extensionUri, "docs", "rules", `${rule.label}.md`);
    await commands.executeCommand("markdown.showPreviewToSide", page);
  });
}
