import { overlaps, type Range } from "../../../base/text/span.ts";
import { type Change, isFix, type Plan } from "../../../model/fix.ts";
import { entriesOf } from "../../compile/declarations.ts";
import type { Declaration, SlsDocument } from "../../compile/model.ts";
import { placeOfDeclaration, placeOfNode, placeOfState, type Step } from "../../effects/step.ts";

// Works out what edits are meant to change, so that a recipe needn't say it twice.

export function changeOfArguments(declaration: Declaration, names: readonly string[]): Change[] {
  const at = placeOfDeclaration(declaration);
  return names.map((name) => ({ at, may: "change argument", name }));
}

/** The names of the arguments that some lines of YAML write. */
export function namesIn(lines: readonly string[]): string[] {
  return lines.flatMap((line) => /^ *- +([\w.]+):/.exec(line)?.[1] ?? []);
}

/** An edit of a state's source may change the arguments and the function that it touches, and add those that it writes. */
export function changesByEdit(document: SlsDocument, edited: Range, text: string): Change[] {
  const touches = (start: number, end: number): boolean => {
    const typed = document.rendering.map.locate({ start, end });
    return edited.start === edited.end
      ? typed.start <= edited.start && edited.end <= typed.end + 1
      : overlaps(typed, edited);
  };
  const all = [...document.declarations, ...document.extensions];
  const typedAt = (declaration: Declaration): number => placeOfDeclaration(declaration).start;
  const nearest = all.reduce(
    (best, each) => (typedAt(each) <= edited.start ? Math.max(best, typedAt(each)) : best),
    -1,
  );
  return all
    .filter((declaration) => typedAt(declaration) === nearest)
    .flatMap((declaration): Change[] => {
      const { funNode, arguments: given } = declaration;
      const touched = given.filter(({ key, value }) => touches(key.start, Math.max(key.end, value.end)));
      const isFunction = edited.start < edited.end && funNode && touches(funNode.start, funNode.end);
      return [
        ...changeOfArguments(declaration, [...touched.map(({ name }) => name), ...namesIn(text.split("\n"))]),
        ...(isFunction ? [{ at: placeOfDeclaration(declaration), may: "change function" } as const] : []),
      ];
    });
}

/** Mending how a state is written can change all that Salt makes of it. `offset` is in the rendered text. */
export function changeByMending(document: SlsDocument, offset: number): Change[] {
  const ids = [...entriesOf(document.data), ...document.extensions.map(({ idEntry }) => idEntry)].map(({ key }) => key);
  const id = ids.sort((a, b) => a.start - b.start).findLast(({ start }) => start <= offset);
  return id ? [{ at: placeOfNode(document, id), may: "change wholly" }] : [];
}

/** What a step acts on. It tells apart the states that a loop or a branch writes from one text. */
export function lifelinesOf({ effects }: Step): string {
  return [...new Set(effects.map(({ lifeline }) => lifeline))].sort().join();
}

/** Narrows a plan's intent to the states of its text that act on what this step does. */
export function about(step: Step, plan: Plan | undefined): Plan | undefined {
  const subject = { at: placeOfState(step.state), lifelines: lifelinesOf(step) };
  return isFix(plan) && plan.intent && subject.lifelines ? { ...plan, intent: { ...plan.intent, subject } } : plan;
}
