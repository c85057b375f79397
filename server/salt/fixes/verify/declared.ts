import { append, getOrAdd } from "../../../base/collections.ts";
import { Shifts } from "../../../base/text/shifts.ts";
import type { Span } from "../../../base/text/span.ts";
import { realPathOf, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Change, Fix, Intent } from "../../../model/fix.ts";
import type { Declaration, State } from "../../compile/model.ts";
import { placeOfDeclaration } from "../../effects/step.ts";

/** A change, with the intent that it is a part of. */
export type Permission = Change & { readonly intent: Intent } & Pick<Fix, "mends">;

/** What some fixes have said that they change, by the place at which a state's id is typed. */
export class Declared {
  private readonly byPlace = new Map<string, Permission[]>();
  private readonly byDeclaration = new Map<Declaration, readonly Permission[]>();
  private readonly paths = new Set<string>();
  private readonly shifts: Shifts;

  constructor(
    private readonly workspace: Workspace,
    fixes: readonly Fix[],
  ) {
    const edits = fixes.flatMap((fix) => fix.edits);
    this.shifts = new Shifts(edits.map(({ at, text }) => ({ at: this.real(at), text })));
    for (const path of workspace.namesOf(edits.map(({ at }) => at.path))) this.paths.add(path);
    for (const { intent, mends } of fixes) {
      for (const change of intent?.changes ?? [])
        if (intent) append(this.byPlace, this.keyOf(change.at), { ...change, intent, mends });
    }
  }

  /** For a declaration from before the edits. */
  for(declaration: Declaration): readonly Permission[] {
    if (!this.paths.has(declaration.document.path)) return [];
    const find = (): Permission[] => this.byPlace.get(this.keyOf(placeOfDeclaration(declaration))) ?? [];
    return getOrAdd(this.byDeclaration, declaration, find);
  }

  /** For a declaration from after them. */
  forLater(declaration: Declaration): readonly Permission[] {
    if (!this.paths.has(declaration.document.path)) return [];
    return this.byPlace.get(this.keyOf(this.origin(declaration))) ?? [];
  }

  touches({ declaration }: State): boolean {
    return this.for(declaration).length > 0;
  }

  /** Where a declaration from after the edits lay before them, or where its text was put in. */
  origin(declaration: Declaration): Span & { readonly isNew: boolean } {
    return this.shifts.before(this.real(placeOfDeclaration(declaration)));
  }

  /** The states that a finding is about, if this is one of them. */
  subjectOf({ declaration }: State): Intent["subject"] {
    const key = (): string => this.keyOf(placeOfDeclaration(declaration));
    return this.for(declaration).find(({ intent }) => intent.subject && this.keyOf(intent.subject.at) === key())?.intent
      .subject;
  }

  private keyOf(at: Span): string {
    return `${at.start} ${this.real(at).path}`;
  }

  private real(at: Span): Span {
    return { ...at, path: realPathOf(this.workspace, at.path) };
  }
}

export function allows(permissions: readonly Permission[], ...wanted: Change["may"][]): boolean {
  return permissions.some(({ may }) => wanted.includes(may));
}

export function isMended(permissions: readonly Permission[]): boolean {
  return permissions.some(({ mends }) => mends);
}
