// Slips in the keys of a tree's own maps and pillar, and in the variables of a delivered template. Data from elsewhere
// may add any name, so one counts only if its word stands nowhere else, and a name that does is one slip away.

import { isDeepStrictEqual } from "node:util";
import escapeRegExp from "escape-string-regexp";
import { append } from "../../../../base/collections.ts";
import { join, parentOf } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { jinjaGlobal } from "../../../../syntax/jinja/library/globals.ts";
import { bindingsIn } from "../../../../syntax/jinja/syntax/bindings.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { textOf } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import { templateOf } from "../../../render/render.ts";
import { GIVEN } from "../../../tree/delivered.ts";
import { placeOf, rootsOf } from "../../../tree/layout.ts";
import { hasPillar, pillarFilesOf, pillarMentions, pillarValuesAt } from "../../../tree/pillar.ts";
import { capturesOf } from "../../../tree/references.ts";
import { codeIn, isAskedAbout, templatesUsedBy } from "../../../tree/templates.ts";
import { plainlyIntended } from "../structure/typos.ts";
import { slipAmong } from "./in-templates.ts";
import type { Slip } from "./kinds.ts";
import { type Lookup, lookupsIn, rangeOf } from "./lookups.ts";

const SHORTEST = 4;

/** The paths that arguments such as `contents_pillar` name. */
function lookupsInArguments(text: string): Lookup[] {
  return [...text.matchAll(/^ *- +\w+_pillar: *["']?([\w:-]+)["']? *$/gm)].map(({ 0: line, 1: keys = "", index }) => {
    const within = { start: index, end: index + line.length };
    return { variable: "pillar", keys: keys.split(":").map((name) => ({ name, within })) };
  });
}

/** The keys that a template looks up in the pillar itself. `sls` is the file whose run renders it. */
export function unknownPillarKeys(workspace: Workspace, path: string, sls: string): Slip[] {
  const { text } = templateOf(workspace, path);
  if (!text.includes("pillar") || !hasPillar(workspace, sls)) return [];
  return [...lookupsIn(workspace, path), ...lookupsInArguments(text)].flatMap(({ variable, keys }): Slip | [] => {
    if (variable !== "pillar") return [];
    const names = keys.map(({ name }) => name);
    const depth = names.findIndex((_, index) => pillarValuesAt(workspace, sls, names.slice(0, index + 1)).length === 0);
    const key = keys[depth];
    if (!key || key.name.length < SHORTEST || /^(items|keys|values)$/.test(key.name)) return [];
    const beside = pillarValuesAt(workspace, sls, names.slice(0, depth)).flatMap(entriesOf);
    const meant = slipAmong(
      key.name,
      beside.flatMap((entry) => textOf(entry.key) ?? []),
    );
    if (!meant || pillarMentions(workspace, sls, key.name)) return [];
    return { kind: "pillar key", at: { path, ...rangeOf(key, text) }, name: key.name, meant };
  });
}

/** Words by their first letter, which a plain slip keeps or swaps with the second. */
type Words = ReadonlyMap<string, readonly string[]>;

function wordsOf(all: Iterable<string>): Words {
  const words = new Map<string, string[]>();
  for (const word of new Set(all)) append(words, word.charAt(0), word);
  return words;
}

function isAmong(word: string, lists: readonly Words[]): boolean {
  return lists.some((words) => words.get(word.charAt(0))?.includes(word));
}

function meantAmong(word: string, lists: readonly Words[]): string | undefined {
  return plainlyIntended(
    word,
    lists.flatMap((words) => [...(words.get(word.charAt(0)) ?? []), ...(words.get(word.charAt(1)) ?? [])]),
  );
}

const KEY = /(?<![\w-])([A-Za-z_][\w-]{2,})["']?\s*[:=](?!=)/g;
const LOOKED_UP = /(?:\.|(?:\[|\.get\()\s*["'])([A-Za-z_][\w-]{2,})\b(?!\s*\()/g;
const NOT_DATA = new Set(["salt", "opts", "loop", "data"]);
const MAY_HOLD_DATA = /\.(sls|jinja2?|j2|tmpl|ya?ml|json|py|example)$/;

const keysIn = query(
  (workspace, path): Words => wordsOf(capturesOf(KEY, workspace.file(path)?.text)),
  isDeepStrictEqual,
);

const keysInPillar = query(
  (workspace, root): Words =>
    wordsOf(pillarFilesOf(workspace, root).flatMap((file) => [...keysIn(workspace, file).values()].flat())),
  isDeepStrictEqual,
);

/** A map often imports the data beside it by names that it builds. */
const keysBeside = query((workspace, folder): Words => {
  const own = [...workspace.list(folder).keys()].map((name) => `${folder}/${name}`);
  const parameters = workspace.list(folder).has("parameters") ? filesUnder(workspace, join(folder, "parameters")) : [];
  const files = [...own, ...parameters].filter((file) => /\.ya?ml$/.test(file));
  return wordsOf(files.flatMap((file) => [...keysIn(workspace, file).values()].flat()));
}, isDeepStrictEqual);

/** How often a word stands in the files of a tree and of its pillar that may hold data, or name it. */
function usesOf(workspace: Workspace, word: string, path: string, sls: string): { own: number; others: number } {
  const pattern = new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`, "g");
  const count = (file: string): number => workspace.file(file)?.text.match(pattern)?.length ?? 0;
  const files = rootsOf(workspace, sls).flatMap((root) => filesUnder(workspace, root));
  const others = files.filter((file) => file !== path && MAY_HOLD_DATA.test(file) && count(file) > 0);
  return { own: count(path), others: others.length + Number(pillarMentions(workspace, sls, word)) };
}

/** The keys that a template looks up in any data, however that got there. */
export function unknownKeys(workspace: Workspace, path: string, sls: string): Slip[] {
  const code = codeIn(workspace, path);
  const lookedUp = [...new Set(capturesOf(LOOKED_UP, code))];
  if (lookedUp.length === 0) return [];
  const files = [...new Set([sls, path].flatMap((each) => templatesUsedBy(workspace, each)))];
  const maps = files.filter((file) => file !== sls && file !== path);
  const known = [
    ...files.map((file) => keysIn(workspace, file)),
    ...[...new Set(maps.map((file) => parentOf(file) ?? "/"))].map((folder) => keysBeside(workspace, folder)),
    keysInPillar(workspace, placeOf(workspace, sls).root),
  ];
  const near = [...known, wordsOf(lookedUp)];
  const meanings = new Map<string, string>();
  for (const name of lookedUp) {
    const meant = isAmong(name, known) ? undefined : meantAmong(name, near);
    if (!meant || isAskedAbout(name, code)) continue;
    const [wrong, right] = [usesOf(workspace, name, path, sls), usesOf(workspace, meant, path, sls)];
    if (wrong.others === 0 && (right.others > 0 || right.own > wrong.own)) meanings.set(name, meant);
  }
  const { text } = templateOf(workspace, path);
  return (meanings.size > 0 ? lookupsIn(workspace, path) : []).flatMap(({ variable, keys }) =>
    keys.flatMap((key): Slip | [] => {
      const meant = NOT_DATA.has(variable) ? undefined : meanings.get(key.name);
      return meant ? { kind: "key", at: { path, ...rangeOf(key, text) }, name: key.name, meant } : [];
    }),
  );
}

const VARIABLE = /"[^"]*"|'[^']*'|(?:[.|]\s*)\w+|\b([A-Za-z_]\w{2,})/g;

/** The variables that a delivered template reads, and that neither it nor a state that `gives` it some has. */
export function unknownVariables(workspace: Workspace, path: string, sls: string, gives: ReadonlySet<string>): Slip[] {
  const code = codeIn(workspace, path);
  const words = new Set(capturesOf(VARIABLE, code));
  const near = [...words, ...gives, ...GIVEN];
  const isGiven = (name: string): boolean => gives.has(name) || GIVEN.has(name) || jinjaGlobal(name) !== undefined;
  const strangers = [...words].filter((name) => !isGiven(name) && near.some((other) => plainlyIntended(name, [other])));
  if (strangers.length === 0) return [];
  const template = templateOf(workspace, path);
  const bound = new Set(bindingsIn(template).map(({ name }) => name));
  const slips: Slip[] = [];
  walk(template.body, (node) => {
    if (node.kind !== "name" || !strangers.includes(node.name) || bound.has(node.name)) return;
    const { name, start, end } = node;
    const meant = plainlyIntended(name, [...bound, ...gives, ...GIVEN]);
    if (meant && !isAskedAbout(name, code) && usesOf(workspace, name, path, sls).others === 0)
      slips.push({ kind: "variable", at: { path, start, end }, name, meant });
  });
  return slips;
}
