import { getOrAdd } from "../../server/base/collections.ts";
import type { Surroundings } from "../../upgrade/model/run.ts";
import type { Progress } from "./progress.ts";
import { askPassword } from "./prompts.ts";

export function terminalSurroundings(config: string | undefined, progress: Progress): Surroundings {
  const passwords = new Map<string, Promise<string | undefined>>();
  let lastPrompt: Promise<string | undefined> = Promise.resolve(undefined);
  // A closed pipe or terminal must not end a run halfway.
  process.stderr.on("error", () => {});
  return {
    folder: process.cwd(),
    config,
    // A second plan must not ask again, and two masters must not ask at once.
    password: (login) =>
      getOrAdd(passwords, JSON.stringify([login.url, login.user]), () => {
        lastPrompt = lastPrompt.then(() => askPassword(login));
        return lastPrompt;
      }),
    onEvent: progress.onEvent,
  };
}
