import { setImmediate as nextTurn } from "node:timers/promises";
import { type CancellationToken, LSPErrorCodes, ResponseError } from "vscode-languageserver";

const FIRST_TURN_MS = 20;
/** Each turn is a little longer than the last, so that work ends even if none of it is kept. */
const GROWTH = 1.02;

class TurnOver extends Error {}

export function cancelled(): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestCancelled, "The request was cancelled.");
}

/**
 * Lets other requests in while one takes long, as the first that needs every file of a large tree does. The work is
 * broken off between two queries and begun again, and then finds the queries that have ended in the memo.
 */
export class Turns {
  private turn: { readonly start: number; readonly length: number; end?: number } | undefined;

  /** For the workspace's options. */
  readonly checkpoint = (isKept: boolean): void => {
    const { turn } = this;
    if (!turn || !isKept) return;
    const now = performance.now();
    // Getting back to where the last turn ended takes at most half of the time.
    turn.end ??= now + Math.max(turn.length, now - turn.start);
    if (now > turn.end) throw new TurnOver();
  };

  /** `work` may be called several times, so it must change nothing. */
  async take<T>(work: () => T, token: CancellationToken): Promise<T> {
    for (let length = FIRST_TURN_MS; !token.isCancellationRequested; length *= GROWTH) {
      this.turn = { start: performance.now(), length };
      try {
        return work();
      } catch (error) {
        if (!(error instanceof TurnOver)) throw error;
      } finally {
        this.turn = undefined;
      }
      // A message is read in one turn of the event loop, and handed over in the next.
      await nextTurn();
      await nextTurn();
    }
    throw cancelled();
  }
}
