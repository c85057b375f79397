// What the rules about a file's structure share. They inspect each rendering by itself, and this file keeps only the
// problems that rest on no guess about pillar or grains.

import { append } from "../../../../base/collections.ts";
import type { Range } from "../../../../base/text/span.ts";
import { showUnknown } from "../../../../base/text/unknown.ts";
import { listed } from "../../../../base/text/words.ts";
import type { Problem, Severity } from "../../../../model/finding.ts";
import type { Plan } from "../../../../model/fix.ts";
import type { Series } from "../../../catalog/series.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import type { Host } from "../../../render/rendering.ts";
import { type FileRule, isReadable, type Subject } from "../file-rule.ts";
import { conditionsOf, emitsToo, originOf } from "./certainty.ts";
import { isBrokenOnPurpose } from "./on-purpose.ts";
import { placeOfSlip } from "./typos.ts";

/** A mistake in one rendering. Its ranges are in the rendered text. */
export interface RenderedProblem {
  readonly at: Range;
  readonly message: string;
  readonly severity?: Severity;
  /** The text that it rests on, where that is not just `at`. */
  readonly evidence?: readonly Range[];
  /** The series that mind it, where not all do. */
  readonly series?: readonly Series[];
  /** The series that start the run all the same. */
  readonly toleratedBy?: readonly Series[];
  /** No host is meant to get this text, so it counts even if other hosts get a sound one from the same place. */
  readonly isTypo?: boolean;
  /** It is a slip for something that exists, which makes it a mistake under any number of conditions. */
  readonly isSlip?: boolean;
  readonly related?: readonly { readonly at: Range; readonly message: string }[];
  readonly fix?: Plan | undefined;
}

/** What a slip within a scalar rests on: the one letter that is wrong, whatever Jinja prints around it. */
export function asSlip(
  { rendering }: SlsDocument,
  scalar: Range,
  wrong: string,
  meant: string,
): Pick<RenderedProblem, "evidence" | "isSlip"> {
  const index = rendering.text.slice(scalar.start, scalar.end).indexOf(wrong);
  const start = scalar.start + index + placeOfSlip(wrong, meant);
  const letter = { start, end: start + 1 };
  return index >= 0 && rendering.map.exact(letter) ? { evidence: [letter], isSlip: true } : {};
}

export function holdsStates(document: SlsDocument): boolean {
  return isReadable(document) && (document.role === "state" || document.role === "orchestration");
}

export type Inspect = (document: SlsDocument, subject: Subject) => Iterable<RenderedProblem>;

/** A rule that looks at each rendering of a state file by itself. */
export function stateRule(info: Omit<FileRule, "check">, inspect: Inspect): FileRule {
  return { ...info, check: (subject) => certainProblems(subject, holdsStates, inspect) };
}

/** A problem with the rendering that has it. */
interface InRendering {
  readonly document: SlsDocument;
  readonly problem: RenderedProblem;
}

/**
 * The problems that rest on no guess. Their text is known, lies under at most one condition on unknown data, and is
 * wrong in every rendering that emits it. So a typo in a guarded branch counts, and a list that is empty only
 * for some pillar, or on a host that the file was never meant for, does not.
 */
export function certainProblems(
  subject: Subject,
  applies: (document: SlsDocument) => boolean,
  inspect: Inspect,
): Problem[] {
  const documents = subject.documents.filter(applies);
  const byOrigin = new Map<string, InRendering[]>();
  for (const document of documents) {
    for (const problem of inspect(document, subject)) {
      if (problem.series && !problem.series.some((series) => subject.series.includes(series))) continue;
      append(byOrigin, originOf(document, problem.at.start), { document, problem });
    }
  }
  return [...byOrigin.values()].flatMap((alike) => {
    const wrong = new Set(alike.map(({ document }) => document));
    const sound = documents.filter((document) => !wrong.has(document));
    const certain = alike.filter(({ document, problem }) => {
      const evidence = problem.evidence ?? [problem.at];
      const conditions = conditionsOf(subject.workspace, document, evidence, subject.documents);
      if (!conditions || (conditions.size > 1 && !problem.isSlip)) return false;
      if (isBrokenOnPurpose(subject.workspace, document)) return false;
      if (problem.isTypo && !document.rendering.guessed) return true;
      return !sound.some((other) => emitsToo(subject.workspace, other, document, [problem.at, ...evidence]));
    });
    const [first] = certain;
    const hosts = certain.flatMap(({ document }) => document.rendering.hosts);
    return first ? scoped(inSource(first), subject, hosts, first.problem.series) : [];
  });
}

function inSource({ document, problem }: InRendering): Problem {
  const { map } = document.rendering;
  const own = map.locate(problem.at);
  const { start } = problem.at;
  const typed = map.exact(problem.at) ?? (problem.evidence && map.exact({ start, end: start + 1 }));
  // Of a single character only the place counts, so it may be printed.
  const writerOf = (range: Range): string | undefined =>
    (range.end - range.start > 1 ? map.exact(range) : map.segmentAt(range.start)?.source)?.path;
  // What a macro gets wrong by itself is one mistake, however many files call it.
  const isInMacro =
    typed !== undefined &&
    typed.path !== own.path &&
    (problem.evidence ?? []).every((range) => writerOf(range) === typed.path);
  return {
    at: isInMacro ? typed : own,
    message: problem.message,
    severity: problem.severity,
    related: [
      ...(problem.related ?? []).map(({ at, message }) => ({ at: map.locate(at), message })),
      ...(isInMacro ? [{ at: own, message: "It is used here." }] : []),
    ],
    fixes: problem.fix && [problem.fix],
  };
}

/** Says where a problem holds, if not everywhere. One that only some of the possible versions have is a warning. */
export function scoped(problem: Problem, subject: Subject, hosts: readonly Host[], series = subject.series): Problem {
  const allHosts = new Set(subject.documents.flatMap(({ rendering }) => rendering.hosts));
  const someHosts = [...allHosts].filter((host) => hosts.includes(host));
  const someSeries = subject.series.filter((each) => series.includes(each));
  const dependsOnVersion = someSeries.length < subject.series.length;
  const places = [
    ...(someHosts.length < allHosts.size ? [`${listed(someHosts)} hosts`] : []),
    ...(dependsOnVersion ? [`Salt ${listed(someSeries)}`] : []),
  ];
  const message = showUnknown(places.length > 0 ? `On ${places.join(" with ")}: ${problem.message}` : problem.message);
  return { ...problem, message, severity: dependsOnVersion ? "warning" : problem.severity };
}
