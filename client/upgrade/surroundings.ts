import { type ExtensionContext, ProgressLocation, type TextDocument, window } from "vscode";
import type { Surroundings } from "../../upgrade/model/run.ts";
import { plain } from "../views/messages.ts";
import type { Passwords } from "./passwords.ts";
import { Back } from "./prompts.ts";
import { inEditorWords } from "./wording.ts";

/** Where a command was given. */
export interface Place {
  readonly context: ExtensionContext;
  readonly passwords: Passwords;
  /** From here `belay.yaml` is looked for. */
  readonly folder: string;
  /** The workspace's copy of the orchestration. */
  readonly document?: TextDocument;
}

export type Lookup<T> = (surroundings: Surroundings) => Promise<T>;

/**
 * Asks the master or the hosts something that changes nothing, with progress that can be cancelled.
 * `canGoBack`: a question came before it.
 */
export async function lookUp<T>(place: Place, title: string, ask: Lookup<T>, canGoBack = false): Promise<T> {
  const { folder, document, passwords } = place;
  const openFile = document && { path: document.uri.fsPath, text: document.getText() };
  const options = { title, location: ProgressLocation.Notification, cancellable: true };
  return await window.withProgress(options, (progress, token) => {
    const controller = new AbortController();
    return new Promise<T>((resolve, reject) => {
      token.onCancellationRequested(() => {
        reject(new Back());
        controller.abort();
      });
      const onEvent: Surroundings["onEvent"] = (event) => {
        if (event.type === "progress") progress.report({ message: plain(inEditorWords(event.message)) });
      };
      passwords
        .use((asking) => ask({ ...asking, folder, openFile, signal: controller.signal, onEvent }), canGoBack)
        .then(resolve, reject);
    });
  });
}
