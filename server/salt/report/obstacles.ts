import { getOrAdd } from "../../base/collections.ts";
import type { Range, Span } from "../../base/text/span.ts";
import { hasUnknown, showUnknown } from "../../base/text/unknown.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import type { Series } from "../catalog/series.ts";
import type { Declaration, Run, SlsDocument } from "../compile/model.ts";
import { cyclesIn } from "../order/cycles.ts";
import { targetsIn3006 } from "../order/depth-first.ts";
import { isGlob } from "../render/glob.ts";
import { shapeProblems } from "../rules/structure/invalid-state.ts";
import { isReadable } from "../rules/support/file-rule.ts";
import { documentsIn } from "../tree/documents.ts";
import { placeOf, type Tree } from "../tree/layout.ts";
import { filesOfInclude } from "../tree/load.ts";

/** A reason why a printed order may not be the one that Salt takes. */
export interface Obstacle {
  readonly at: Span;
  readonly message: string;
  /** Salt is sure to run nothing. */
  readonly refuses: boolean;
}

function obstacle(document: SlsDocument, at: Range, message: string, refuses: boolean): Obstacle {
  return { at: document.rendering.map.locate(at), message: showUnknown(message), refuses };
}

/** All that is wrong with one run, or unknown about it. */
export function obstaclesOf(workspace: Workspace, tree: Tree, run: Run, series: Series): Obstacle[] {
  const isComplete =
    !run.open && run.documents.every(({ rendering }) => !rendering.guessed && !hasUnknown(rendering.text));
  return [
    ...run.documents.flatMap((document) => [...inFile(workspace, tree, document, series)]),
    ...[...inRun(run, series)].map((found) => ({ ...found, refuses: found.refuses && isComplete })),
  ];
}

function* inFile(workspace: Workspace, tree: Tree, document: SlsDocument, series: Series): Iterable<Obstacle> {
  const { errors, guessed, text } = document.rendering;
  const isKnown = !guessed && !hasUnknown(text);
  for (const { at, message, kind } of errors.slice(0, 1))
    yield { at, message, refuses: kind === "syntax" || (kind !== "limit" && !guessed) };
  for (const error of errors.length === 0 ? document.yamlErrors.slice(0, 1) : [])
    yield obstacle(document, error, error.message, isKnown);
  if (!isReadable(document)) return;
  const subject = { workspace, place: placeOf(workspace, document.path), series: [series], documents: [document] };
  for (const problem of shapeProblems(document, subject)) {
    if (problem.series?.includes(series) === false) continue;
    yield obstacle(document, problem.at, problem.message, isKnown && !problem.toleratedBy?.includes(series));
  }
  if (document.open)
    yield obstacle(
      document,
      { start: 0, end: 0 },
      "A part of this file is not known, so its states are left out.",
      false,
    );
  for (const include of document.includes) {
    const name = textOf(include.node) ?? "";
    const files = filesOfInclude(workspace, tree, include);
    if (files.length === 0) {
      const isHere = name.startsWith(".") && !hasUnknown(name);
      yield obstacle(
        document,
        include.node,
        `"${name}" is not in the roots${isHere ? "" : ", so its states are left out"}.`,
        isHere && !guessed,
      );
    }
    for (const { sls } of files.filter((file) => documentsIn(workspace, tree, file).length === 0)) {
      yield obstacle(document, include.node, `Belay can't render "${sls}", so its states are left out.`, false);
    }
  }
}

function* inRun(run: Run, series: Series): Iterable<Obstacle> {
  const firstById = new Map<string, Declaration>();
  for (const declaration of run.documents.flatMap(({ declarations }) => declarations)) {
    const { id, document, idEntry } = declaration;
    const first = getOrAdd(firstById, id, () => declaration).document;
    if (first !== document && !hasUnknown(id))
      yield obstacle(document, idEntry.key, `"${first.sls}" has the id "${id}" too.`, true);
  }
  for (const { declaration, argument, entry, module, target } of run.dangling) {
    const message = `"${argument?.name ?? "extend"}" names "${module}: ${target}", which is not in this run.`;
    yield obstacle(declaration.document, entry, message, true);
  }
  for (const requisite of run.states.flatMap(({ requisites }) => requisites)) {
    const { kind, module, target, entry, argument } = requisite;
    if ((series === "3006" ? targetsIn3006(requisite) : requisite.targets).length > 0) continue;
    if (series === "3008" && module === "sls" && isGlob(target)) continue;
    const message = `"${kind}" names "${module}: ${target}", which is not in this run.`;
    yield obstacle(argument.declaration.document, entry, message, series === "3008" && kind !== "listen");
  }
  const { endlessAt } = run.order(series);
  if (endlessAt) {
    const { document, idEntry } = endlessAt.declaration;
    yield obstacle(
      document,
      idEntry.key,
      `"prereq" leads back to "${endlessAt.id}" without end, so Salt crashes.`,
      true,
    );
  }
  for (const ties of cyclesIn(run.states, series, (_, { target }) => !hasUnknown(target))) {
    const [first] = ties;
    if (!first) continue;
    const ids = [...ties, first].map(({ state }) => `"${state.id}"`).join(" → ");
    yield obstacle(
      first.requisite.argument.declaration.document,
      first.requisite.entry,
      `The requisites form a cycle: ${ids}.`,
      true,
    );
  }
}
