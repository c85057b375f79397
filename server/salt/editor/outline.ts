import type { Range, Span } from "../../base/text/span.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { placeOf } from "../tree/layout.ts";
import { bestMatches } from "./fuzzy-match.ts";
import { exportsOf } from "./jinja/imports.ts";
import { type Source, sourceOf } from "./source/document.ts";
import { writtenAt } from "./source/expansions.ts";
import { keysIn, listedIn, type Part, scalarIn } from "./source/sketch.ts";
import { callOf } from "./source/slots.ts";
import { statesIn } from "./states.ts";

export interface OutlineEntry {
  readonly name: string;
  readonly kind: "state" | "section" | "file" | "key" | "macro" | "variable";
  readonly detail?: string;
  /** Its name, and all of it. */
  readonly at: Range;
  readonly whole: Range;
  readonly children: readonly OutlineEntry[];
}

/** A file's states, includes, macros and variables; for pillar and top files, their keys. */
export function outlineOf(workspace: Workspace, path: string): OutlineEntry[] {
  const source = sourceOf(workspace, path);
  if (!source) return [];
  const jinja = exportsOf(workspace, path).map(
    ({ name, start, end, by }): OutlineEntry => ({
      name,
      kind: by.kind === "macro" ? "macro" : "variable",
      at: { start, end },
      whole: by.kind === "macro" ? { start: by.start, end: Math.max(end, by.end) } : { start, end },
      children: [],
    }),
  );
  const entries = [...jinja, ...keysIn(source.root).map((part) => topEntry(source, part))];
  return entries.sort((a, b) => a.at.start - b.at.start);
}

function topEntry(source: Source, part: Part): OutlineEntry {
  const entry = (of: Part, kind: OutlineEntry["kind"], children: OutlineEntry[] = []): OutlineEntry => ({
    name: writtenAt(source, of).trim() || '""',
    kind,
    at: of,
    whole: { start: of.start, end: of.blockEnd },
    children,
  });
  const files = (list: Part): OutlineEntry[] =>
    listedIn(list).flatMap((item) => (item.text === "match" ? [] : entry(scalarIn(item) ?? item, "file")));
  const data = (key: Part): OutlineEntry =>
    entry(key, "key", [...keysIn(key).map(data), ...(source.role === "top" ? files(key) : [])]);
  const state = (id: Part): OutlineEntry => {
    const calls = id.children.filter(({ kind }) => kind !== "item").map(callOf);
    const names = calls.map(
      ({ part, fun }) => writtenAt(source, part) + (fun && !part.text.includes(".") ? `.${fun}` : ""),
    );
    return { ...entry(id, "state"), detail: names.join(", ") };
  };
  if (part.text === "include" || part.text === "exclude") return entry(part, "section", files(part));
  if (source.role === "pillar" || source.role === "top" || source.role === "winrepo") return data(part);
  return part.text === "extend" ? entry(part, "section", keysIn(part).map(state)) : state(part);
}

export interface WorkspaceEntry {
  readonly name: string;
  readonly kind: OutlineEntry["kind"];
  readonly container: string;
  readonly at: Span;
}

const MAX_FOUND = 500;

/** The workspace's states, under the ids that they render to, and its macros, whose names hold these letters in order. */
export function search(workspace: Workspace, letters: string): WorkspaceEntry[] {
  const found = searchedFiles(workspace).flatMap((path) => entriesIn(workspace, path));
  return bestMatches(found, ({ name }) => name, letters, MAX_FOUND);
}

function searchedFiles(workspace: Workspace): string[] {
  const paths = workspace.options.folders.flatMap((folder) => filesUnder(workspace, folder));
  return [...new Set(paths)].filter((path) => /\.(sls|jinja)$/.test(path));
}

function entriesIn(workspace: Workspace, path: string): WorkspaceEntry[] {
  if (!sourceOf(workspace, path)) return [];
  const container = placeOf(workspace, path).sls;
  const states = path.endsWith(".sls") ? statesIn(workspace, path) : [];
  const byId = new Map(states.map(({ id, at }) => [`${at.start} ${id}`, { name: id, at }]));
  const macros = exportsOf(workspace, path).filter(({ by }) => by.kind === "macro");
  return [
    ...[...byId.values()].map((state): WorkspaceEntry => ({ ...state, kind: "state", container })),
    ...macros.map(
      ({ name, start, end }): WorkspaceEntry => ({ name, kind: "macro", container, at: { path, start, end } }),
    ),
  ];
}
