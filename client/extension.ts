import type { ExtensionContext } from "vscode";
import { fixAllCommands } from "./fix-all.ts";
import { createLanguageClient } from "./language-client.ts";
import { rulePages } from "./rule-pages.ts";
import { upgradeCommands } from "./upgrade/commands.ts";

export async function activate(context: ExtensionContext): Promise<void> {
  const client = createLanguageClient(context);
  context.subscriptions.push(client, rulePages(context, client), fixAllCommands(), upgradeCommands(context, client));
  await client.start();
}
