import { setTimeout as sleep } from "node:timers/promises";
import type { MessagePort } from "node:worker_threads";
import { type CancellationToken, Emitter } from "vscode-languageserver";
import type { Span } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Checked, Fixed, Offered, Order, Result, Texts } from "../checker/messages.ts";
import { cancelled } from "./turns.ts";

/** How long a request waits for the check of the text that it is about. */
const PATIENCE_MS = 70;

/** This thread's end of the line to the checker: it gives the orders, and holds what came back. */
export class Checks {
  private readonly latest = new Map<string, Checked>();
  private asked = 0;
  private readonly results = new Emitter<Result>();
  readonly onResult = this.results.event;
  private readonly started = this.next(({ type }) => type === "started");

  constructor(private readonly port: MessagePort) {
    port.on("message", (result: Result) => {
      if (result.type === "checked") this.latest.set(result.path, result);
      this.results.fire(result);
    });
  }

  send(order: Order): void {
    this.port.postMessage(order);
  }

  /** Resolves, once every change so far has been checked and reported, with the number of files checked. */
  settled(token?: CancellationToken): Promise<number> {
    return this.ask((id) => ({ type: "settle", id }), token);
  }

  fix(paths: readonly string[], mayCreate: boolean, token: CancellationToken): Promise<Fixed> {
    return this.ask((id) => ({ type: "fix", id, paths, mayCreate }), token);
  }

  offers(at: Span, token: CancellationToken): Promise<Offered> {
    return this.ask((id) => ({ type: "offer", id, at }), token);
  }

  /** The findings in a file as it is now, or `undefined` if its check takes longer than a request should. */
  async checked(workspace: Workspace, path: string): Promise<Checked | undefined> {
    const current = (): Checked | undefined => {
      const checked = this.latest.get(path);
      return checked && isCurrent(workspace, checked.texts) ? checked : undefined;
    };
    await this.started;
    if (!current()) await this.next(() => current() !== undefined, sleep(PATIENCE_MS));
    return current();
  }

  private async ask<T extends number | Fixed | Offered>(
    order: (id: number) => Order,
    token?: CancellationToken,
  ): Promise<T> {
    const id = ++this.asked;
    const cancellation = new Promise((resolve) => token?.onCancellationRequested(resolve));
    this.send(order(id));
    const answer = await this.next((result) => result.type === "answer" && result.id === id, cancellation);
    if (answer?.type === "answer") return answer.value as T;
    this.send({ type: "cancel", id });
    throw cancelled();
  }

  /** The next result that fits, unless `limit` comes first. */
  private next(fits: (result: Result) => boolean, limit?: Promise<unknown>): Promise<Result | undefined> {
    return new Promise((resolve) => {
      const end = (result?: Result): void => {
        listener.dispose();
        resolve(result);
      };
      const listener = this.onResult((result) => fits(result) && end(result));
      void limit?.then(() => end());
    });
  }
}

/** Whether offsets into these texts still mean the same places. */
export function isCurrent(workspace: Workspace, texts: Texts): boolean {
  return [...texts].every(([path, text]) => workspace.file(path)?.saved === text);
}
