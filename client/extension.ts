import type { ExtensionContext } from "vscode";
import { fixAllCommands } from "./fix-all.ts";
import { createLanguageClient } from "./language-client.ts";
import { rulePages } from "./rule-pages.ts";
import { statusItem, templateLanguage } from "./status.ts";
import { insertSnippetCommand } from "./typing.ts";
import { upgradeCommands } from "./upgrade/commands.ts";
import { RenderedFiles } from "./views/rendered.ts";
import { runOrderCommand } from "./views/run-order.ts";

export async function activate(context: ExtensionContext): Promise<void> {
  const client = createLanguageClient(context);
  await client.start();
  context.subscriptions.push(
    client,
    rulePages(context, client),
    fixAllCommands(),
    insertSnippetCommand(client),
    upgradeCommands(context, client),
    runOrderCommand(context, client),
    new RenderedFiles(client).register(),
    statusItem(client),
    templateLanguage(client),
  );
}
