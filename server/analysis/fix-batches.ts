import { append } from "../base/collections.ts";
import { contains, type Edit, overlaps, type Range } from "../base/text/span.ts";
import type { Overlay } from "../base/workspace/overlay.ts";
import type { Finding } from "../model/finding.ts";
import { frontEndOf } from "./rules/front-ends.ts";

// One fix can change what the next should do, and checking a file again after each is quadratic. So the first fix of a
// kind goes into a file alone. If it leaves the file's other fixes as they were, the rest of its kind go in together.

/** The fixes to apply between two checks. */
export interface Batch {
  readonly findings: readonly Finding[];
  /** The same, by file. No two groups touch the same file. */
  readonly groups: readonly (readonly Finding[])[];
  /** Whether fixes that went into a file together gave findings that none of their kinds gives alone. */
  clashed(before: readonly Finding[], after: readonly Finding[]): boolean;
  /** Notes, of a batch that was kept, which kinds of fix left the others alone. */
  learnFrom(before: readonly Finding[], after: readonly Finding[]): void;
}

/** A file's share of a batch. */
interface Group {
  readonly findings: Finding[];
  /** The states that its fixes touch. */
  readonly touched: Range[];
  /** The findings in those states that have to wait, and whose fixes may well change. */
  readonly waiting: Set<Finding>;
  isClosed: boolean;
}

export class Batches {
  /** The kinds of fix that may be repeated, each with the rules whose findings it brings to light. */
  private readonly repeatable = new Map<string, ReadonlySet<string>>();

  constructor(private readonly overlay: Overlay) {}

  /** Takes up to `most` of these findings, which are in the order of their files and places. */
  next(candidates: readonly Finding[], most: number): Batch {
    const groups = new Map<string, Group>();
    const owners = new Map<string, string>();
    const findings: Finding[] = [];
    for (const finding of candidates) {
      const { path } = finding.at;
      const files = [finding, ...finding.related, ...editsOf(finding)].map(({ at }) =>
        this.overlay.realPathOf(at.path),
      );
      if (files.some((file) => (owners.get(file) ?? path) !== path)) continue;
      const group = groups.get(path) ?? { findings: [], touched: [], waiting: new Set(), isClosed: false };
      if (!this.joins(finding, group, findings.length < most)) continue;
      groups.set(path, group);
      for (const file of files) owners.set(file, path);
      findings.push(finding);
    }
    return {
      findings,
      groups: [...groups.values()].map((group) => group.findings),
      clashed: (before, after) => this.clashed([...groups.values()], risenRules(before, after)),
      learnFrom: (before, after) => this.learn(groups, before, after),
    };
  }

  /** Adds a finding to its file's group, if it may go in. One that may not ends the group, so that fixes keep their order. */
  private joins(finding: Finding, group: Group, hasRoom: boolean): boolean {
    const states = this.statesTouchedBy(finding);
    if (group.touched.some((other) => overlaps(other, states))) {
      group.waiting.add(finding);
      return false;
    }
    const isRepeatable =
      this.repeatable.has(kindOf(finding)) && editsOf(finding).every(({ at }) => at.path === finding.at.path);
    const mayJoin = hasRoom && !group.isClosed && (isRepeatable || group.findings.length === 0);
    group.isClosed ||= !isRepeatable;
    if (mayJoin) {
      group.findings.push(finding);
      group.touched.push(states);
    }
    return mayJoin;
  }

  /** In the finding's own file: from the first state that it or its fix lies in, through the last. */
  private statesTouchedBy(finding: Finding): Range {
    const { path } = finding.at;
    const places = [finding, ...editsOf(finding)].flatMap(({ at }) => (at.path === path ? at : []));
    const scopes = frontEndOf(path)?.scopes(this.overlay.workspace, path) ?? [];
    const all = [...places, ...scopes.filter((scope) => places.some(({ start }) => contains(scope, start)))];
    return { start: Math.min(...all.map(({ start }) => start)), end: Math.max(...all.map(({ end }) => end)) };
  }

  private clashed(groups: readonly Group[], risen: ReadonlySet<string>): boolean {
    if (groups.every(({ findings }) => findings.length === 1)) return false;
    const expected = groups.flatMap(({ findings }) => findings.map((finding) => this.repeatable.get(kindOf(finding))));
    return [...risen].some((rule) => !expected.some((rules) => rules?.has(rule)));
  }

  private learn(groups: ReadonlyMap<string, Group>, before: readonly Finding[], after: readonly Finding[]): void {
    const [was, is, risen] = [byPath(before), byPath(after), risenRules(before, after)];
    for (const [path, { findings, waiting }] of groups) {
      const exempt = new Set([...findings, ...waiting]);
      const others = (was.get(path) ?? []).filter((finding) => !exempt.has(finding));
      const isHarmless = isAmong(others.map(wordingOf), (is.get(path) ?? []).map(wordingOf));
      for (const kind of new Set(findings.map(kindOf))) {
        if (isHarmless) this.repeatable.set(kind, new Set([...(this.repeatable.get(kind) ?? []), ...risen]));
        else this.repeatable.delete(kind);
      }
    }
  }
}

/** The edits of a finding's preferred fix. */
export function editsOf(finding: Finding): readonly Edit[] {
  return finding.fixes[0]?.edits ?? [];
}

/** The file, the rule, and the fix's title without the names that it quotes. */
function kindOf({ at, rule, fixes }: Finding): string {
  return [at.path, rule, fixes[0]?.title.replace(/"[^"]*"/g, "")].join("\0");
}

/** What a finding's fix writes, apart from where, since an edit above it moves it. */
function wordingOf(finding: Finding): string {
  return JSON.stringify([finding.rule, editsOf(finding).map(({ at, text }) => [at.end - at.start, text])]);
}

/** Whether `all` holds each of `some`, as many times. */
function isAmong(some: readonly string[], all: readonly string[]): boolean {
  const counts = countsOf(all);
  return [...countsOf(some)].every(([text, count]) => count <= (counts.get(text) ?? 0));
}

/** The rules that have more findings than they had. */
function risenRules(before: readonly Finding[], after: readonly Finding[]): Set<string> {
  const was = countsOf(before.map(({ rule }) => rule));
  const is = countsOf(after.map(({ rule }) => rule));
  return new Set([...is].flatMap(([rule, count]) => (count > (was.get(rule) ?? 0) ? rule : [])));
}

function countsOf(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function byPath(findings: readonly Finding[]): Map<string, Finding[]> {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) append(groups, finding.at.path, finding);
  return groups;
}
