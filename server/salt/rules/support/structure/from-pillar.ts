// The mistakes that show only once the tree's own pillar is put into a file.

import { append } from "../../../../base/collections.ts";
import type { Range, Span } from "../../../../base/text/span.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { Segment } from "../../../../syntax/jinja/run/source-map.ts";
import { textOf, type YamlError } from "../../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { lineEndOf, lineStartOf } from "../../../fixes/edit/rendered-text.ts";
import { documentsWithPillar } from "../../../tree/with-pillar.ts";
import { isReadable, type Subject } from "../file-rule.ts";
import { type Inspect, scoped } from "./certain-problems.ts";
import { originOf } from "./certainty.ts";
import { failsHere, isRaisedOnPurpose } from "./jinja-failures.ts";

interface Found {
  readonly document: SlsDocument;
  readonly at: Span;
  readonly message: string;
}

/** One for each place. Other pillar may replace a value, so none is an error. A fix would belong in the pillar. */
function warningsOf(subject: Subject, found: readonly Found[]): Problem[] {
  const byPlace = new Map<string, Found[]>();
  for (const each of found) append(byPlace, `${each.at.path}\0${each.at.start}`, each);
  return [...byPlace.values()].flatMap((alike) => {
    const hosts = alike.flatMap(({ document }) => document.rendering.hosts);
    return alike.slice(0, 1).map(({ at, message }): Problem => {
      const problem = scoped({ at, message }, subject, hosts);
      return { at, severity: "warning", message: `With the tree's pillar: ${problem.message}` };
    });
  });
}

/** The problems of a rule that lie in a printed value, and that no usual rendering has there. */
export function problemsFromPillar(subject: Subject, inspect: Inspect): Problem[] {
  const { workspace, place, documents } = subject;
  const found = documentsWithPillar(workspace, place.path)
    .filter(isReadable)
    .flatMap((document) => [...inspect(document, subject)].map((problem) => ({ document, problem })))
    .filter(({ document, problem }) => printedIn(document, problem.at) !== undefined);
  const usual = (found.length > 0 ? documents.filter(isReadable) : []).flatMap((document) =>
    [...inspect(document, subject)].map(({ at }) => originOf(document, at.start)),
  );
  const own = found
    .filter(({ document, problem }) => !usual.includes(originOf(document, problem.at.start)))
    .map(({ document, problem: { at, message } }) => ({ document, at: document.rendering.map.locate(at), message }));
  return warningsOf(subject, own);
}

/** Where the file's Jinja or YAML fails, in a file that fails nowhere without pillar. */
export function failuresFromPillar(subject: Subject): Problem[] {
  const { workspace, place, documents } = subject;
  const failures = documentsWithPillar(workspace, place.path).flatMap((document): Found | [] => {
    const [[inJinja], [inYaml]] = [document.rendering.errors, document.yamlErrors];
    if (!inJinja) return (inYaml && yamlFailure(document, inYaml)) ?? [];
    const { kind, at, via, message } = inJinja;
    // An undefined name is no fault of the pillar, and a library may fail on purpose.
    if (kind !== "runtime" || via || isRaisedOnPurpose(subject, inJinja) || /is undefined/.test(message)) return [];
    return { document, at, message: failsHere(message) };
  });
  const isSound = ({ rendering, yamlErrors }: SlsDocument): boolean =>
    rendering.errors.length + yamlErrors.length === 0;
  return failures.length > 0 && documents.every(isSound) ? warningsOf(subject, failures).slice(0, 1) : [];
}

/** The value may be a secret, so the message quotes none but an id. */
function yamlFailure(document: SlsDocument, error: YamlError): Found | undefined {
  const { map } = document.rendering;
  const line = { start: lineStartOf(document, error.start), end: lineEndOf(document, error) };
  const printed = error.isLimit ? undefined : printedIn(document, line);
  if (!printed) return undefined;
  if (error.firstKey) {
    const message = `"${textOf(error.firstKey)}" is written twice, so Salt rejects the file. Make the two differ.`;
    return { document, at: map.locate(error), message };
  }
  const advice = 'Print it through "yaml_encode" or "indent", or name it in "contents_pillar".';
  const message = `What this prints breaks the YAML, so Salt refuses the run. ${advice}`;
  return { document, at: map.locate(printed), message };
}

/** The last value that a tag prints in a range, unless the range rests on a guess or on unknown data. */
function printedIn({ rendering: { text, map } }: SlsDocument, { start, end }: Range): Segment | undefined {
  const touches = (other: Range): boolean => other.start <= end && start < other.end;
  const segments = map.segments.filter(touches);
  if (hasUnknown(text.slice(start, end)) || map.guessedValues.some(touches)) return undefined;
  return segments.some(({ guess }) => guess) ? undefined : segments.findLast(({ verbatim }) => !verbatim);
}
