// Slips in the keys of a tree's own maps and pillar. Pillar from elsewhere may add any key, so a key counts only if its
// word stands nowhere in that data, and a key beside it is one slip away.

import escapeRegExp from "escape-string-regexp";
import { query } from "../../../../base/workspace/workspace.ts";
import type { Observer } from "../../../../syntax/jinja/run/environment.ts";
import type { Expression } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { Dict, type Value } from "../../../../syntax/jinja/values/value.ts";
import { textOf } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import { renderFile, templateOf } from "../../../render/render.ts";
import { rootsOfTree } from "../../../tree/layout.ts";
import { hasPillar, pillarMentions, pillarValuesAt } from "../../../tree/pillar.ts";
import { capturesOf } from "../../../tree/references.ts";
import type { Subject } from "../file-rule.ts";
import { codeIn, templatesUsedBy } from "../templates.ts";
import { type Slip, slipAmong } from "./in-templates.ts";
import { type Key, lookupOf, rangeOf } from "./lookups.ts";

const SHORTEST = 4;

export function unknownPillarKeys({ workspace, place: { path } }: Subject): Slip[] {
  const { text, body } = templateOf(workspace, path);
  if (!text.includes("pillar") || !hasPillar(workspace, path)) return [];
  const slips = new Map<number, Slip>();
  walk(body, (node) => {
    const lookup =
      node.kind === "call" || node.kind === "attribute" || node.kind === "item" ? lookupOf(node) : undefined;
    if (lookup?.variable !== "pillar") return;
    const names = lookup.keys.map(({ name }) => name);
    const depth = names.findIndex(
      (_, index) => pillarValuesAt(workspace, path, names.slice(0, index + 1)).length === 0,
    );
    const key = lookup.keys[depth];
    if (!key || key.name.length < SHORTEST || /^(items|keys|values)$/.test(key.name)) return;
    const beside = pillarValuesAt(workspace, path, names.slice(0, depth)).flatMap(entriesOf);
    const meant = slipAmong(
      key.name,
      beside.flatMap((entry) => textOf(entry.key) ?? []),
    );
    if (!meant || pillarMentions(workspace, path, key.name)) return;
    const at = { path, ...rangeOf(key, text) };
    slips.set(at.start, { kind: "pillar key", at, name: key.name, meant });
  });
  return [...slips.values()];
}

const wordsIn = query(
  (workspace, path): ReadonlySet<string> => new Set(workspace.file(path)?.text.match(/[\w-]{3,}/g)),
);

export function unknownMapKeys({ workspace, place, documents }: Subject): Slip[] {
  const { path, sls, tree } = place;
  const maps = templatesUsedBy(workspace, path)
    .slice(1)
    .map((file) => wordsIn(workspace, file));
  if (maps.length === 0) return [];
  const { text } = templateOf(workspace, path);
  const code = codeIn(workspace, path);
  const isGuarded = (name: string): boolean =>
    new RegExp(`${escapeRegExp(name)}\\W*(is\\s|in\\s|not\\s+in\\s|\\|\\s*d(efault)?\\b)`).test(code);
  const strangers = new Set(
    [...new Set(capturesOf(/(?:\.|\[\s*["'])([\w-]{4,})\b(?!\s*\()/g, code))].filter(
      (name) =>
        maps.every((words) => !words.has(name)) &&
        (workspace.options.exhaustive || maps.some((words) => hasNeighbour(name, words))) &&
        !isGuarded(name),
    ),
  );
  if (strangers.size === 0) return [];

  const values = new Map<Expression, Value>();
  const slips = new Map<number, Slip>();
  const found = new Set<string>();
  const observeOwn: Observer = (node, value, file) => {
    if (file !== path) return;
    values.set(node, value);
    if (node.kind !== "attribute" && node.kind !== "item") return;
    const [lookup, map] = [lookupOf(node), values.get(node.object)];
    const key: Key | undefined = lookup?.keys.at(-1);
    if (!key || !strangers.has(key.name) || !(map instanceof Dict) || lookup?.variable === "grains") return;
    // Without `rest` the map is whole, and the template fails here.
    if (map.get(key.name) !== undefined || !map.rest) return void found.add(key.name);
    const meant = slipAmong(
      key.name,
      map.keys().filter((each) => typeof each === "string"),
    );
    const at = { path, ...rangeOf(key, text) };
    if (meant && maps.some((words) => words.has(meant)))
      slips.set(at.start, { kind: "map key", at, name: key.name, meant });
  };
  renderFile(workspace, {
    path,
    sls,
    roots: rootsOfTree(tree),
    observeOwn,
    isReactor: documents[0]?.role === "reactor",
  });
  return [...slips.values()].filter(({ name }) => !found.has(name) && !pillarMentions(workspace, path, name));
}

function hasNeighbour(name: string, words: ReadonlySet<string>): boolean {
  for (const word of words) if (Math.abs(word.length - name.length) < 2 && slipAmong(name, [word])) return true;
  return false;
}
