import { contains, type Span } from "../../base/text/span.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { rootsOf } from "../tree/layout.ts";
import { MENTIONS, type Mention } from "./mentions.ts";
import { PILLAR_EXAMPLE, type Source, sourceOf } from "./source/document.ts";

/** The files that are searched for references. A template of another name is read only when it is asked about. */
const SEARCHED = /\.(sls|jinja2?|j2|tmpl|ya?ml|conf)$/;

/** What is named at an offset. Where names nest, as a variable does in an id, the innermost that leads somewhere counts. */
export function mentionAt(workspace: Workspace, path: string, offset: number): Mention | undefined {
  const source = sourceOf(workspace, path);
  const here = Object.values(MENTIONS)
    .flatMap((find) => (source ? find(workspace, source) : []))
    .filter((mention) => contains(mention, offset))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  return here.find((mention) => mention.definitions().length > 0) ?? here.find(({ kind }) => kind === "pillar");
}

export function referencesTo(workspace: Workspace, wanted: Mention, withDefinitions: boolean): Span[] {
  const { kind, name } = wanted;
  const definitions = wanted.definitions();
  const places = new Set(definitions.map(placeKey));
  const isKey = kind === "pillar" || kind === "map-key";
  const isSame = (mention: Mention): boolean =>
    // An import can rename a variable, but no key.
    (!isKey || mention.name === name) &&
    (kind === "pillar" || mention.definitions().some((at) => places.has(placeKey(at))));
  const textOf = ({ path, start, end }: Span): string => workspace.file(path)?.text.slice(start, end) ?? "";
  const words = kind === "variable" ? definitions.map(textOf) : [isKey ? textOf(wanted) : ""];
  const mayHold = ({ template, path }: Source): boolean =>
    path === wanted.path || words.some((word) => template.text.includes(word));
  // Pillar is read from other trees than its own.
  const folders = kind === "pillar" ? workspace.options.folders : [];
  const found = sourcesAround(workspace, wanted.path, folders)
    .filter(mayHold)
    .flatMap((source) => MENTIONS[kind](workspace, source))
    .filter((mention) => (withDefinitions || !mention.isDefinition) && isSame(mention));
  return distinctSpans(withDefinitions && kind === "map-key" ? [...definitions, ...found] : found);
}

/** The Salt files of a file's tree, and of further folders. */
function sourcesAround(workspace: Workspace, path: string, folders: readonly string[] = []): Source[] {
  const paths = [...rootsOf(workspace, path), ...folders].flatMap((folder) => filesUnder(workspace, folder));
  const searched = paths.filter((each) => SEARCHED.test(each) || each.endsWith(PILLAR_EXAMPLE));
  return [...new Set([path, ...searched])].flatMap((each) => sourceOf(workspace, each) ?? []);
}

function placeKey({ path, start }: Span): string {
  return `${start}\0${path}`;
}

export function distinctSpans(spans: readonly Span[]): Span[] {
  return [
    ...new Map(spans.map(({ path, start, end }) => [placeKey({ path, start, end }), { path, start, end }])).values(),
  ];
}
