import { append } from "../../../../base/collections.ts";
import { basename } from "../../../../base/workspace/paths.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import type { RenderError } from "../../../render/rendering.ts";
import { templatesUsedBy } from "../../../tree/templates.ts";
import type { Subject } from "../file-rule.ts";
import { isUsedAsTemplate } from "./as-template.ts";
import { scoped } from "./certain-problems.ts";
import { deliveredTemplateProblems } from "./delivered-templates.ts";
import { nearMissOf } from "./near-files.ts";
import { ownsFolder } from "./own-folders.ts";

/** Where Jinja is sure to fail: in the file, in what it imports, or in a template that it delivers. */
export function jinjaFailures(subject: Subject): Problem[] {
  return [...templateProblems(subject), ...deliveredTemplateProblems(subject)];
}

export function failsHere(cause: string): string {
  return `Jinja fails here, so Salt refuses the run: ${cause}.`;
}

export function isRaisedOnPurpose({ workspace }: Subject, { at }: RenderError): boolean {
  return /\braise\s*\(/.test(workspace.file(at.path)?.text.slice(at.start, at.end) ?? "");
}

/** Jinja stops at its first error, and reads a whole file before it runs any of it. */
function firstErrorOf({ rendering: { errors } }: SlsDocument): RenderError | undefined {
  return errors.find(({ kind }) => kind === "syntax") ?? errors.find(({ kind }) => kind === "limit") ?? errors[0];
}

function templateProblems(subject: Subject): Problem[] {
  const byPlace = new Map<string, SlsDocument[]>();
  for (const document of subject.documents) {
    const at = firstErrorOf(document)?.at;
    if (at) append(byPlace, `${at.path}\0${at.start}`, document);
  }
  return [...byPlace.values()].flatMap((failing) => {
    const error = failing[0] && firstErrorOf(failing[0]);
    if (!error || !isCertain(subject, error, failing)) return [];
    const { at, via, kind } = error;
    const meant = fileMeantBy(subject, error);
    const addition = kind === "limit" ? " What lies past it was not checked." : meant && ` Did you mean "${meant}"?`;
    const message = error.message + (addition ?? "");
    // What a template gets wrong by itself is one mistake, however many files import it.
    if (via && kind === "syntax") return { at, message, related: [{ at: via, message: "It is imported here." }] };
    const problem: Problem = via
      ? { at: via, message: `In ${basename(at.path)}: ${message}`, related: [{ at, message: "It fails here." }] }
      : { at, message: kind === "runtime" ? failsHere(message) : message };
    const hosts = failing.flatMap(({ rendering }) => rendering.hosts);
    return scoped(
      { ...problem, severity: kind === "limit" ? "info" : kind === "missing-template" ? "warning" : undefined },
      subject,
      hosts,
    );
  });
}

function isCertain(subject: Subject, error: RenderError, failing: readonly SlsDocument[]): boolean {
  if (error.kind === "syntax" || error.kind === "limit") return true;
  // A library may fail on purpose, and pillar may be written for a loader that brings variables of its own.
  if (error.via || failing[0]?.role === "pillar") return false;
  const written = subject.workspace.file(error.at.path)?.text.slice(error.at.start, error.at.end) ?? "";
  const named = /["']([^"']+)["']/.exec(error.message)?.[1] ?? "";
  const isEverywhere = failing.length === subject.documents.length;
  if (error.kind === "runtime") {
    return (
      // A reactor gets these, also where nothing in it looks like a reaction.
      !(/^(data|tag)$/.test(named) && /(^|[._-])react/.test(subject.place.sls)) &&
      !isRaisedOnPurpose(subject, error) &&
      // A map holds a place with `False` or `null`, for pillar to fill.
      !(/'(bool|NoneType)\b/.test(error.message) && failing.every(({ rendering }) => rendering.guessed)) &&
      (isEverywhere || (isNeverBound(subject, error, named) && !standsAlone(subject, error))) &&
      !isUsedAsTemplate(subject)
    );
  }
  // A build often writes data files, but no templates.
  const isWritten = /\.(jinja2?|j2|sls)$/.test(named) && written.includes(basename(named));
  const isOurs = (isWritten && ownsFolder(subject, named)) || fileMeantBy(subject, error) !== undefined;
  return isOurs && (isEverywhere || failing.some(({ rendering }) => !rendering.guessed));
}

/** The file that an import's name, as it is typed, is a slip for. */
function fileMeantBy({ workspace, place }: Subject, { kind, at, message }: RenderError): string | undefined {
  const named = kind === "missing-template" ? /["']([^"']+)["']/.exec(message)?.[1] : undefined;
  const isTyped = named && workspace.file(at.path)?.text.slice(at.start, at.end).includes(named);
  const near = isTyped ? nearMissOf(workspace, place.tree, named) : undefined;
  return near?.isSlip ? near.name : undefined;
}

/** A bare name on a line of its own, such as `{{ UNSUPPORTED_PLATFORM }}`, is an old way to make a branch fail. */
function standsAlone({ workspace }: Subject, { at }: RenderError): boolean {
  const file = workspace.file(at.path);
  return /^\s*\{\{-?\s*\w+\s*-?\}\}\s*$/.test(file?.line(file.position(at.start).line) ?? "");
}

/** A name that neither the file nor its imports ever give a value is undefined in whichever branch it stands. */
function isNeverBound({ workspace, place }: Subject, error: RenderError, name: string): boolean {
  if (!/is undefined/.test(error.message) || !/^\w+$/.test(name)) return false;
  const binding = new RegExp(`\\b(set|for|import|as|macro|with|call)\\b[^=%]*\\b${name}\\b|\\b${name}\\s*=(?!=)`);
  return !templatesUsedBy(workspace, place.path).some((path) => binding.test(workspace.file(path)?.text ?? ""));
}
