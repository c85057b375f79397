import { commands, Disposable, ProgressLocation, window } from "vscode";
import { counted } from "../server/base/text/words.ts";
import { APPLY_FIXES } from "../server/lsp/session/protocol.ts";
import { reporting } from "./views/messages.ts";

const SAVE_ALL = "Save All";

export function fixAllCommands(): Disposable {
  return Disposable.from(
    commands.registerTextEditorCommand(
      "belay.fixFile",
      ({ document }) => void reporting(() => fix(document.uri.toString())),
    ),
    commands.registerCommand("belay.fixWorkspace", () => reporting(() => fix())),
  );
}

async function fix(...uris: string[]): Promise<void> {
  const changed = await window.withProgress({ location: ProgressLocation.Window, title: "Belay is fixing" }, () =>
    commands.executeCommand<number>(APPLY_FIXES, ...uris),
  );
  if (changed === 0) return void window.showInformationMessage("Belay found nothing that it can fix.");
  const message = `Belay changed ${counted(changed, "file")}, and left ${changed === 1 ? "it" : "them"} unsaved for you to read.`;
  void window
    .showInformationMessage(message, SAVE_ALL)
    .then((choice) => choice && commands.executeCommand("workbench.action.files.saveAll"));
}
