import type { OptionKey } from "./request.ts";

/** Belay could not do its job. The message is one plain sentence for the user. */
export class UpgradeError extends Error {
  /** `about`: the part of the request that has to change, so that the editor can ask for it again. */
  constructor(
    message: string,
    readonly about?: OptionKey,
  ) {
    super(message);
  }
}

/** The master refused a password or a function. Trying again won't help. */
export class Denied extends UpgradeError {}

/** The master gave no answer in time. It may be down, or only busy. */
export class Unanswered extends UpgradeError {}

export function stopIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new UpgradeError("Cancelled. Nothing was changed.");
}
