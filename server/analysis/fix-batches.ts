import { append } from "../base/collections.ts";
import { overlaps, type Range } from "../base/text/span.ts";
import { realPathOf, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "../model/finding.ts";
import { filesOf, isFix } from "../model/fix.ts";
import { extentOf, plansOf, type Trial } from "./trials.ts";

// One fix can change what the next should do, and checking a file again after each is quadratic. So the first fix of a
// kind goes into a file alone. If it leaves the file's other fixes as they were, the rest of its kind go in together.

/** The fixes to apply between two checks. */
export interface Batch {
  readonly trials: readonly Trial[];
  /** Notes the other findings' fixes. Once the batch is applied, the result learns which kinds of fix left them alone. */
  watch(before: readonly Finding[]): (after: readonly Finding[]) => void;
}

/** A file's share of a batch. No two groups touch the same file. */
interface Group {
  readonly trials: Trial[];
  /** The states that its fixes touch. */
  readonly touched: Range[];
  /** The findings in those states that have to wait, and whose fixes may well change. */
  readonly waiting: Set<Finding>;
  isClosed: boolean;
}

export class Batches {
  /** The kinds of fix that may be repeated. */
  private readonly repeatable = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  /** Takes up to `most` of these fixes, which are in the order of their findings' files and places. */
  next(candidates: readonly Trial[], most: number): Batch {
    const groups = new Map<string, Group>();
    const owners = new Map<string, string>();
    const trials: Trial[] = [];
    for (const trial of candidates) {
      const { at, related } = trial.finding;
      const { path } = at;
      const names = [path, ...related.map((other) => other.at.path), ...filesOf(trial.fix)];
      const files = names.map((name) => realPathOf(this.workspace, name));
      if (files.some((file) => (owners.get(file) ?? path) !== path)) continue;
      const group = groups.get(path) ?? { trials: [], touched: [], waiting: new Set(), isClosed: false };
      if (!this.joins(trial, group, trials.length < most)) continue;
      groups.set(path, group);
      for (const file of files) owners.set(file, path);
      trials.push(trial);
    }
    return { trials, watch: (before) => this.watch(groups, before) };
  }

  /** Adds a fix to its file's group, if it may go in. One that may not ends the group, so that fixes keep their order. */
  private joins(trial: Trial, group: Group, hasRoom: boolean): boolean {
    const [states = trial.finding.at] = extentOf(this.workspace, trial);
    if (group.touched.some((other) => overlaps(other, states))) {
      group.waiting.add(trial.finding);
      return false;
    }
    const isRepeatable =
      this.repeatable.has(kindOf(trial)) && filesOf(trial.fix).every((path) => path === trial.finding.at.path);
    const mayJoin = hasRoom && !group.isClosed && (isRepeatable || group.trials.length === 0);
    group.isClosed ||= !isRepeatable;
    if (mayJoin) {
      group.trials.push(trial);
      group.touched.push(states);
    }
    return mayJoin;
  }

  private watch(groups: ReadonlyMap<string, Group>, before: readonly Finding[]): (after: readonly Finding[]) => void {
    const wordings = (findings: readonly Finding[] = []): string[] =>
      findings.map((finding) => wordingOf(this.workspace, finding));
    const was = byPath(before);
    const noted = [...groups].map(([path, { trials, waiting }]) => {
      const exempt = new Set([...trials.map(({ finding }) => finding), ...waiting]);
      return { path, trials, others: wordings(was.get(path)?.filter((finding) => !exempt.has(finding))) };
    });
    return (after) => {
      const is = byPath(after);
      for (const { path, trials, others } of noted) {
        const isHarmless = isAmong(others, wordings(is.get(path)));
        for (const kind of new Set(trials.map(kindOf))) {
          if (isHarmless) this.repeatable.add(kind);
          else this.repeatable.delete(kind);
        }
      }
    };
  }
}

/** The file, the rule, and the fix's title without the names that it quotes. */
function kindOf({ finding: { at, rule }, fix }: Trial): string {
  return [at.path, rule, fix.title.replace(/"[^"]*"/g, "")].join("\0");
}

/** What a finding's preferred fix writes, apart from where, since an edit above it moves it. */
function wordingOf(workspace: Workspace, finding: Finding): string {
  return JSON.stringify([
    finding.rule,
    plansOf(workspace, finding)
      .find(isFix)
      ?.edits.map(({ at, text }) => [at.end - at.start, text]),
  ]);
}

/** Whether `all` holds each of `some`, as many times. */
function isAmong(some: readonly string[], all: readonly string[]): boolean {
  const counts = countsOf(all);
  return [...countsOf(some)].every(([text, count]) => count <= (counts.get(text) ?? 0));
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
