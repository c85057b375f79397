// Run Upgrade and its kin. An `Interview` asks the `questions`, `planning` makes a plan from the answers, and a
// `RunView` shows it as a `page` and drives its run. What happens to hosts is decided in the top-level `upgrade`.
import { commands, Disposable, type ExtensionContext, type Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { RUN_ORCHESTRATION } from "../../server/lsp/session/protocol.ts";
import { reporting } from "../views/messages.ts";
import { DRIVEN_RUNS } from "./driven-runs.ts";
import type { Upgrades } from "./upgrades.ts";

/** The one door to the upgrader. It stays shut in an untrusted workspace, and nothing behind it loads until it is used. */
export function upgradeCommands(context: ExtensionContext, client: LanguageClient): Disposable {
  let loaded: Promise<Upgrades> | undefined;
  const withUpgrades = (work: (upgrades: Upgrades) => Promise<void>): Promise<void> =>
    reporting(async () => {
      if (!workspace.isTrusted) return void refuse();
      loaded ??= import("./upgrades.ts").then(({ Upgrades }) => new Upgrades(context, client));
      const [upgrades, { withWordedErrors }] = await Promise.all([loaded, import("./wording.ts")]);
      await withWordedErrors(() => work(upgrades));
    });

  const interrupted = context.workspaceState.get<string[]>(DRIVEN_RUNS, []);
  if (interrupted.length > 0) void withUpgrades((upgrades) => upgrades.offerInterrupted(interrupted));

  return Disposable.from(
    commands.registerCommand("belay.runUpgrade", () => withUpgrades((upgrades) => upgrades.run("upgrade"))),
    commands.registerCommand("belay.restartMinions", () => withUpgrades((upgrades) => upgrades.run("restart"))),
    commands.registerCommand("belay.rebootHosts", () => withUpgrades((upgrades) => upgrades.run("reboot"))),
    commands.registerCommand(RUN_ORCHESTRATION, (uri?: Uri | string) =>
      withUpgrades((upgrades) =>
        upgrades.runOrchestration(typeof uri === "string" ? client.protocol2CodeConverter.asUri(uri) : uri),
      ),
    ),
    commands.registerCommand("belay.showRuns", () => withUpgrades((upgrades) => upgrades.showRuns())),
    commands.registerCommand("belay.forgetPassword", () => withUpgrades((upgrades) => upgrades.forgetPassword())),
  );
}

async function refuse(): Promise<void> {
  const sentence = "Belay runs nothing in a workspace that you have not trusted.";
  if (await window.showWarningMessage(sentence, "Manage Trust"))
    await commands.executeCommand("workbench.trust.manage");
}
