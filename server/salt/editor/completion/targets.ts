import { getOrAdd } from "../../../base/collections.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { placeOf, slsFilesOf } from "../../tree/layout.ts";
import type { Source } from "../source/document.ts";
import { writtenAt } from "../source/expansions.ts";
import { asScalar } from "../source/scalar.ts";
import { lineageOf, type Part } from "../source/sketch.ts";
import { filesLoadedWith, idPartsOf, type KnownState, statesIn } from "../states.ts";
import { includer } from "./include.ts";
import { type Suggestion, snippetText } from "./suggestion.ts";

interface Wanted {
  /** `id` for any. */
  readonly module: string;
  /** The module has yet to be typed, so it comes with the id. */
  readonly withModule: boolean;
}

/** The states that a requisite can name, the nearest first. One from a file that isn't loaded brings its `include`. */
export function targets(workspace: Workspace, source: Source, part: Part, wanted: Wanted): Suggestion[] {
  const { path } = source;
  const loaded = filesLoadedWith(workspace, path);
  const [own, call] = lineageOf(part);
  const isItself = ({ at, module }: KnownState): boolean =>
    at.path === path && at.start === own?.start && module === call?.text.split(".")[0];
  const isQuoted = /["']/.test(source.masked[part.start - 1] ?? "");
  const typedIds = new Set(idPartsOf(source).map(({ start }) => start));
  const include = includer(source, part.start);
  const suggestions = new Map<string, Suggestion>();
  for (const file of new Set([...loaded, ...slsFilesOf(workspace, path)])) {
    const { sls } = placeOf(workspace, file);
    const edits = loaded.has(file) ? [] : (include?.(sls) ?? []);
    const note = loaded.has(file) ? "" : include ? ", adds the include" : ", which you must include";
    const place = (file === path ? "this file" : sls) + note;
    for (const state of statesIn(workspace, file)) {
      if ((wanted.module !== "id" && state.module !== wanted.module) || isItself(state)) continue;
      const id = file === path && typedIds.has(state.at.start) ? writtenAt(source, state.at) : state.id;
      // Another file's Jinja may rest on variables that this one lacks.
      if (file !== path && /\{[{%]/.test(id)) continue;
      const prefix = wanted.withModule ? `${state.module}: ` : "";
      getOrAdd(
        suggestions,
        `${prefix}${id}\0${loaded.has(file) ? "" : sls}`,
        (): Suggestion => ({
          label: prefix + id,
          kind: "state",
          detail: `${state.module}.${state.fun} in ${place}`,
          snippet: snippetText(prefix + (isQuoted ? id : asScalar(id))),
          edits,
        }),
      );
    }
  }
  return [...suggestions.values()];
}
