import { distinct } from "../../analysis/analyzer.ts";
import { getOrAdd } from "../../base/collections.ts";
import type { Finding } from "../../model/finding.ts";

/** Checking one file (the source) can yield findings in another (the target), so both directions are kept. */
export class FindingsIndex {
  /** The targets whose findings may differ from those last sent. */
  readonly changed = new Set<string>();
  private readonly bySource = new Map<string, readonly Finding[]>();
  private readonly byTarget = new Map<string, Set<string>>();

  get size(): number {
    return this.bySource.size;
  }

  sources(): Iterable<string> {
    return this.bySource.keys();
  }

  sourcesOf(target: string): string[] {
    return [...(this.byTarget.get(target) ?? [])].sort();
  }

  findingsIn(target: string): Finding[] {
    const findings = this.sourcesOf(target).flatMap((source) => this.bySource.get(source) ?? []);
    return distinct(findings.filter(({ at }) => at.path === target));
  }

  /** With no findings, the source is forgotten. */
  set(source: string, after: readonly Finding[] | undefined): void {
    const before = this.bySource.get(source);
    if (after === before) return;
    for (const { at } of before ?? []) {
      const sources = this.byTarget.get(at.path);
      if (sources?.delete(source) && sources.size === 0) this.byTarget.delete(at.path);
      this.changed.add(at.path);
    }
    for (const { at } of after ?? []) {
      getOrAdd(this.byTarget, at.path, () => new Set()).add(source);
      this.changed.add(at.path);
    }
    if (after) this.bySource.set(source, after);
    else this.bySource.delete(source);
  }
}
