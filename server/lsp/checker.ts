import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { checkFile, distinct, filesToCheck } from "../analysis/analyzer.ts";
import type { Finding } from "../model/finding.ts";
import type { Session } from "./session.ts";

/** How long the check of other files may keep a keystroke waiting. */
const SLICE_MS = 4;
/** A check can't be interrupted. After one this slow, the next waits for a pause in the typing, so that completion comes first. */
const SLOW_MS = 100;
const LONGEST_PAUSE_MS = 1000;
/** In a burst of keys, only the file that is being typed in is checked. */
const BURST_GAP_MS = 30;

export interface Reporter {
  /** Gets all that is now found in a file, whenever that may have changed. */
  findings(path: string, findings: readonly Finding[]): Promise<void>;
  failure(path: string, error: unknown): void;
}

/**
 * Keeps the findings of the whole workspace current: first the file being typed in, then the rest in short slices.
 * Checking one file (the source) can yield findings in another (the target), so both directions are kept.
 */
export class Checker {
  private readonly bySource = new Map<string, readonly Finding[]>();
  private readonly sourcesOf = new Map<string, Set<string>>();
  private readonly edited = new Set<string>();
  private readonly changedTargets = new Set<string>();
  private queue = new Set<string>();
  private inTree: ReadonlySet<string> = new Set();
  private revision = 0;
  private queuedRevision = 0;
  /** The longest check of one file since the last edit that was checked. */
  private slowest = 0;
  private restsUntil = 0;
  private burstEnds = 0;
  private wake: (() => void) | undefined;
  private working: Promise<void> | undefined;

  constructor(
    private readonly session: Session,
    private readonly reporter: Reporter,
  ) {
    session.onChange((path) => {
      this.revision++;
      if (path !== undefined) this.edited.add(path);
      if (path !== undefined && this.slowest > SLOW_MS)
        this.restsUntil = performance.now() + Math.min(this.slowest, LONGEST_PAUSE_MS);
      if (path !== undefined) this.burstEnds = performance.now() + BURST_GAP_MS;
      this.wake?.();
      this.working ??= this.work();
    });
  }

  /** Resolves, once every change so far has been checked and reported, with the number of files checked. */
  async settled(): Promise<number> {
    await this.working;
    return this.bySource.size;
  }

  findingsIn(target: string): readonly Finding[] {
    for (const source of new Set([target, ...(this.sourcesOf.get(target) ?? [])])) this.recheck(source);
    const sources = [...(this.sourcesOf.get(target) ?? [])].sort();
    const findings = sources.flatMap((source) => this.bySource.get(source) ?? []);
    return distinct(findings.filter(({ at }) => at.path === target));
  }

  private async work(): Promise<void> {
    while (this.queuedRevision < this.revision || this.queue.size > 0 || this.changedTargets.size > 0) {
      await this.drainMessages();
      const rest = this.restsUntil - performance.now();
      if (rest > 0) await sleep(rest);
      else if (this.edited.size > 0) await this.reportEdited();
      else if (performance.now() < this.burstEnds) await this.nextChangeOr(this.burstEnds);
      else if (this.queuedRevision < this.revision) this.queueEverything();
      else if (this.changedTargets.size > 0) await this.report(this.changedTargets);
      else this.checkSlice();
    }
    this.working = undefined;
  }

  /** The connection hands over one message a turn, and an edit that is already superseded needs no check. */
  private async drainMessages(): Promise<void> {
    let seen: number;
    do {
      seen = this.revision;
      await nextTurn();
    } while (seen !== this.revision);
  }

  private nextChangeOr(time: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, time - performance.now());
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private reportEdited(): Promise<void> {
    this.slowest = 0;
    return this.report(this.edited);
  }

  private async report(targets: Set<string>): Promise<void> {
    const sent = [...targets].map((target) => {
      const findings = this.findingsIn(target);
      targets.delete(target);
      this.changedTargets.delete(target);
      return this.reporter.findings(target, findings);
    });
    await Promise.all(sent);
  }

  private queueEverything(): void {
    const { workspace, documents } = this.session;
    const listed = workspace.options.folders.flatMap((folder) =>
      this.attempt(folder, () => filesToCheck(workspace, [folder]), []),
    );
    this.inTree = new Set(listed);
    this.queue = new Set([...documents.paths, ...this.queue, ...listed, ...this.bySource.keys()]);
    this.queuedRevision = this.revision;
  }

  private checkSlice(): void {
    const until = performance.now() + SLICE_MS;
    for (const source of this.queue) {
      this.queue.delete(source);
      this.recheck(source);
      if (performance.now() > until) return;
    }
  }

  private recheck(source: string): void {
    const { workspace, documents } = this.session;
    const wanted = this.inTree.has(source) || documents.get(source) !== undefined;
    const before = this.bySource.get(source);
    const start = performance.now();
    const after = wanted ? this.attempt(source, () => checkFile(workspace, source), undefined) : undefined;
    this.slowest = Math.max(this.slowest, performance.now() - start);
    if (after === before) return;

    for (const { at } of before ?? []) {
      const sources = this.sourcesOf.get(at.path);
      if (sources?.delete(source) && sources.size === 0) this.sourcesOf.delete(at.path);
      this.changedTargets.add(at.path);
    }
    for (const { at } of after ?? []) {
      this.sourcesOf.set(at.path, (this.sourcesOf.get(at.path) ?? new Set<string>()).add(source));
      this.changedTargets.add(at.path);
    }
    if (after) this.bySource.set(source, after);
    else this.bySource.delete(source);
  }

  /** One file that trips the analysis must not end the checking of all others. */
  private attempt<T>(path: string, work: () => T, fallback: T): T {
    try {
      return work();
    } catch (error) {
      this.reporter.failure(path, error);
      return fallback;
    }
  }
}
