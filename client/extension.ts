import type { ExtensionContext } from "vscode";
import { deliveredTemplates } from "./delivered-templates.ts";
import { fixAllCommands } from "./fix-all.ts";
import { createLanguageClient } from "./language-client.ts";
import { rulePages } from "./rule-pages.ts";
import { statusItem, templateLanguage } from "./status.ts";
import { insertSnippetCommand } from "./typing.ts";
import { upgradeCommands } from "./upgrade/commands.ts";
import { followServer } from "./views/following.ts";
import { RenderedFiles } from "./views/rendered.ts";
import { runOrderViews } from "./views/run-order.ts";

export async function activate(context: ExtensionContext): Promise<void> {
  const client = createLanguageClient(context);
  await client.start();
  const server = followServer(client);
  context.subscriptions.push(
    client,
    server,
    rulePages(context, client),
    fixAllCommands(),
    insertSnippetCommand(client),
    upgradeCommands(context, client),
    runOrderViews(context, server),
    new RenderedFiles(server, context.workspaceState).register(),
    statusItem(server),
    templateLanguage(client),
    deliveredTemplates(client),
  );
}
