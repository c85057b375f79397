// The thread that checks, so that no request waits for a check. It has a workspace of its own, which orders from the
// editor's thread keep in step, and an edit interrupts the check that it outdates.

import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { checkFile, filesToCheck } from "../../analysis/analyzer.ts";
import { fix, inBulk, type Policy } from "../../analysis/fixer.ts";
import { type Offer, offersFor } from "../../analysis/verify.ts";
import { getOrAdd } from "../../base/collections.ts";
import { type Span, touches } from "../../base/text/span.ts";
import { withFiles } from "../../base/workspace/files.ts";
import { Workspace } from "../../base/workspace/workspace.ts";
import { diskFiles } from "../../disk/files.ts";
import { shippedFormula } from "../../disk/formula.ts";
import type { Finding } from "../../model/finding.ts";
import { filesOf } from "../../model/fix.ts";
import { FindingsIndex } from "./findings-index.ts";
import type { Fixed, Job, Offered, Order, Result, Texts } from "./messages.ts";

/** How long other files are checked before their findings are sent. */
const SLICE_MS = 4;
/** In a burst of keys, only the file that is being typed in is checked. */
const BURST_GAP_MS = 30;

class Interrupted extends Error {}

/** Keeps the findings of the whole workspace current: first the file being typed in, then the other open ones, then the rest. */
export class Checker {
  private readonly documents = new Map<string, string>();
  private workspace = this.workspaceOf([]);
  private readonly index = new FindingsIndex();
  private readonly inbox: Order[] = [];
  private readonly edited = new Set<string>();
  private readonly jobs = new Map<number, Job>();
  /** Kept until anything changes, since the editor asks again whenever the cursor moves. */
  private readonly offers = new Map<Finding, Offer>();
  private readonly settling: number[] = [];
  private queue = new Set<string>();
  private inTree: ReadonlySet<string> = new Set();
  private isQueueStale = false;
  private burstEnds = 0;
  private isWorking = false;
  private wake = new AbortController();

  constructor(
    private readonly port: MessagePort,
    private readonly formula = shippedFormula,
  ) {
    port.on("message", (order: Order) => {
      this.inbox.push(order);
      this.wake.abort();
      if (!this.isWorking) void this.work();
    });
    this.send({ type: "started" });
  }

  private async work(): Promise<void> {
    this.isWorking = true;
    for (let isBusy = true; isBusy || this.inbox.length > 0; await nextTurn()) {
      this.receive();
      for (const order of this.inbox.splice(0)) this.obey(order);
      try {
        isBusy = await this.step();
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        isBusy = true;
      }
    }
    this.isWorking = false;
  }

  /** Does the most pressing piece of work, if there is any. What is interrupted stays to be done. */
  private async step(): Promise<boolean> {
    const [job] = this.jobs;
    if (this.edited.size > 0) this.report(this.edited);
    else if (job) this.answer(...job);
    else if (performance.now() < this.burstEnds) await this.rest();
    else if (this.isQueueStale) this.queueEverything();
    else if (this.index.changed.size > 0) this.report(this.index.changed);
    else if (this.queue.size > 0) this.checkSlice();
    else {
      for (const id of this.settling.splice(0)) this.send({ type: "answer", id, value: this.index.size });
      return false;
    }
    return true;
  }

  private obey(order: Order): void {
    switch (order.type) {
      case "settle":
        this.settling.push(order.id);
        return;
      case "fix":
      case "offer":
        this.jobs.set(order.id, order);
        return;
      case "cancel":
        this.jobs.delete(order.id);
        return;
      case "folders":
        this.workspace = this.workspaceOf(order.folders);
        break;
      case "moved":
        for (const path of order.paths) this.workspace.moved(path);
        break;
      case "document":
        this.setDocument(order.path, order.text);
    }
    this.offers.clear();
    this.isQueueStale = true;
  }

  private setDocument(path: string, text: string | undefined): void {
    const isTypedIn = text !== undefined && this.documents.has(path);
    if (text === undefined) this.documents.delete(path);
    else this.documents.set(path, text);
    // A document exists even if its file doesn't.
    if (isTypedIn) this.workspace.edited(path);
    else this.workspace.moved(path);
    this.edited.add(path);
    this.burstEnds = performance.now() + BURST_GAP_MS;
  }

  private workspaceOf(folders: readonly string[]): Workspace {
    return new Workspace(withFiles(diskFiles, this.documents), {
      folders,
      formula: () => this.formula(),
      checkpoint: () => this.checkpoint(),
    });
  }

  /** A change on disk interrupts nothing, or a log that grows beside the states would keep a long check from ending. */
  private checkpoint(): void {
    this.receive();
    if (this.inbox.some(({ type }) => type !== "moved" && type !== "settle")) throw new Interrupted();
  }

  private receive(): void {
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.inbox.push(next.message);
  }

  private async rest(): Promise<void> {
    this.wake = new AbortController();
    await sleep(this.burstEnds - performance.now(), undefined, this.wake).catch(() => {});
  }

  private answer(id: number, job: Job): void {
    this.send({
      type: "answer",
      id,
      value: job.type === "fix" ? this.fix(job.paths, job.mayCreate) : this.offer(job.at),
    });
    this.jobs.delete(id);
  }

  private fix(paths: readonly string[], mayCreate: boolean): Fixed {
    const policy: Policy = (trial) => inBulk()(trial) && (mayCreate || !trial.fix.creates?.length);
    const fixed =
      this.attempt(paths.join(), () => fix(this.workspace, paths, policy).texts) ?? new Map<string, string>();
    return { fixed, texts: this.textsOf(fixed.keys()) };
  }

  private offer(at: Span): Offered {
    const verify = (finding: Finding): Offer =>
      this.attempt(at.path, () => offersFor(this.workspace, [finding]).get(finding)) ?? { fixes: [] };
    const here = this.findingsIn(at.path).filter((finding) => touches(finding.at, at));
    const offers = new Map(here.map((finding) => [withoutPlans(finding), getOrAdd(this.offers, finding, verify)]));
    const files = [...offers.values()].flatMap(({ fixes }) => fixes.flatMap(filesOf));
    return { offers, texts: this.textsOf([at.path, ...files]) };
  }

  private findingsIn(path: string): Finding[] {
    for (const source of new Set([path, ...this.index.sourcesOf(path)])) this.recheck(source);
    return this.index.findingsIn(path);
  }

  private report(targets: Set<string>): void {
    for (const path of [...targets]) {
      const findings = this.findingsIn(path);
      const fixable = findings.filter(({ plan, severity }) => plan && severity !== "info");
      const texts = this.textsOf([path, ...findings.flatMap(({ related }) => related.map(({ at }) => at.path))]);
      this.send({ type: "checked", path, findings: findings.map(withoutPlans), fixable: fixable.length, texts });
      targets.delete(path);
      this.index.changed.delete(path);
    }
  }

  private queueEverything(): void {
    const { workspace } = this;
    const listed = workspace.options.folders.flatMap(
      (folder) => this.attempt(folder, () => filesToCheck(workspace, [folder])) ?? [],
    );
    this.inTree = new Set(listed);
    this.queue = new Set([...this.documents.keys(), ...this.queue, ...listed, ...this.index.sources()]);
    this.isQueueStale = false;
  }

  private checkSlice(): void {
    const until = performance.now() + SLICE_MS;
    for (const source of this.queue) {
      this.recheck(source);
      this.queue.delete(source);
      if (performance.now() > until) return;
    }
  }

  private recheck(source: string): void {
    const isWanted = this.inTree.has(source) || this.documents.has(source);
    this.index.set(source, isWanted ? this.attempt(source, () => checkFile(this.workspace, source)) : undefined);
  }

  private textsOf(paths: Iterable<string>): Texts {
    return new Map([...new Set(paths)].map((path) => [path, this.workspace.file(path)?.saved]));
  }

  /** One file that trips the analysis must not end the checking of all others. */
  private attempt<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      this.send({ type: "failed", path, stack: (error as Error).stack ?? String(error) });
      return undefined;
    }
  }

  private send(result: Result): void {
    this.port.postMessage(result);
  }
}

function withoutPlans(finding: Finding): Finding {
  return { ...finding, plan: undefined };
}
