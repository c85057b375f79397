import { CancellationError, window } from "vscode";
import { printable } from "../../server/base/text/words.ts";

/** Text from a host or a file, for a notification, a list or the status bar: these would render its links and icons. */
export function plain(text: string): string {
  return printable(text).replaceAll("](", "] (").replaceAll("$(", "$ (");
}

/** The user's answer to a prompt. Escape ends the whole command, quietly. */
export async function answer<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const value = await prompt;
  if (value === undefined) throw new CancellationError();
  return value;
}

/** For a prompt's `validateInput`. */
export function required(text: string): string | undefined {
  return text ? undefined : "This can't be empty.";
}

/** Runs what the user asked for, and shows a failure as its one sentence. */
export async function reporting(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof CancellationError) return;
    // Without a button, a notification shows only its first few words.
    void window.showErrorMessage(plain(error instanceof Error ? error.message : String(error)), "OK");
  }
}
