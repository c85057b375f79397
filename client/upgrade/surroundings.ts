import { CancellationError, type ExtensionContext, ProgressLocation, type SecretStorage, window } from "vscode";
import type { Login, Surroundings } from "../../upgrade/model/run.ts";
import { answer, plain, required } from "../messages.ts";

/** Where a command was given: the extension, and the folder from which `belay.yaml` is looked for. */
export interface Place {
  readonly context: ExtensionContext;
  readonly folder: string;
}

/** A workspace chooses the URL, so a password is only ever given back for the very URL and user that it was typed for. */
function secretKey({ url, user }: Login): string {
  return JSON.stringify(["password", url, user]);
}

export async function forgetPassword(secrets: SecretStorage, login: Login): Promise<void> {
  await secrets.delete(secretKey(login));
}

export function surroundingsAt({ context: { secrets }, folder }: Place): Surroundings {
  return {
    folder,
    async password(login) {
      const stored = await secrets.get(secretKey(login));
      if (stored) return stored;
      const typed = await answer(
        window.showInputBox({
          title: plain(`Password of ${login.user} at ${login.url}`),
          prompt: "It is kept in the editor's secret storage, for this URL and user only.",
          password: true,
          validateInput: required,
          ignoreFocusOut: true,
        }),
      );
      await secrets.store(secretKey(login), typed);
      return typed;
    },
    passwordRefused: (login) => void forgetPassword(secrets, login),
  };
}

/** Asks the master or the hosts something that changes nothing, with progress that can be cancelled. */
export async function lookUp<T>(
  place: Place,
  title: string,
  ask: (surroundings: Surroundings) => Promise<T>,
): Promise<T> {
  const options = { title, location: ProgressLocation.Notification, cancellable: true };
  return await window.withProgress(options, (progress, token) => {
    const controller = new AbortController();
    return new Promise<T>((resolve, reject) => {
      token.onCancellationRequested(() => {
        reject(new CancellationError());
        controller.abort();
      });
      const onEvent: Surroundings["onEvent"] = (event) => {
        if (event.type === "progress") progress.report({ message: plain(event.message) });
      };
      ask({ ...surroundingsAt(place), signal: controller.signal, onEvent }).then(resolve, reject);
    });
  });
}
