import { commands, Disposable, window } from "vscode";
import { counted } from "../server/base/text/words.ts";
import { APPLY_FIXES } from "../server/lsp/protocol.ts";

export function fixAllCommands(): Disposable {
  return Disposable.from(
    commands.registerTextEditorCommand("belay.fixFile", ({ document }) => void fix(document.uri.toString())),
    commands.registerCommand("belay.fixWorkspace", () => fix()),
  );
}

async function fix(...uris: string[]): Promise<void> {
  const changed = await commands.executeCommand<number>(APPLY_FIXES, ...uris);
  const message = changed > 0 ? `Belay changed ${counted(changed, "file")}.` : "Belay found nothing that it can fix.";
  void window.showInformationMessage(message);
}
