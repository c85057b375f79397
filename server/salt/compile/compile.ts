// Turns the rendered files of one run into its states, as Salt's compiler does: `extend`, `exclude`, `use`, `names` and
// the requisites. model.ts has the types that the layers above work with.

import { textOf, valueAt } from "../../syntax/yaml/node.ts";
import { globMatcher } from "../render/glob.ts";
import { Chunk } from "./chunk.ts";
import { applyExtends, applyReversed } from "./extend.ts";
import type { Dangling, Declaration, Loaded, SlsDocument, State } from "./model.ts";
import { resolverFor } from "./resolve-requisites.ts";
import { Table } from "./table.ts";

export interface Compiled {
  readonly states: readonly State[];
  readonly dangling: readonly Dangling[];
}

export function compile(loaded: Loaded): Compiled {
  const table = new Table(loaded.documents, loaded.numbered);
  const excluded = exclusionsOf(loaded.documents);
  const dangling = [...applyExtends(table, loaded.documents, excluded.sls), ...applyReversed(table, excluded.sls)];
  const slsMatchers = [...excluded.sls].map(globMatcher);
  const isExcluded = ({ id, document }: Declaration): boolean =>
    excluded.ids.has(id) || slsMatchers.some((matches) => matches(document.sls));
  const excludesAny = excluded.ids.size + excluded.sls.size > 0;
  const states: Chunk[] = [];
  const resolver = resolverFor(loaded, states);
  table.forEachBlock((block) => {
    if (block.fun === "" || (excludesAny && isExcluded(block.home))) return;
    for (const form of block.contents.forms) states.push(new Chunk(block, form, resolver));
  });
  return { states, dangling };
}

export function exclusionsOf(documents: readonly SlsDocument[]): { sls: Set<string>; ids: Set<string> } {
  const excluded = { sls: new Set<string>(), ids: new Set<string>() };
  for (const item of documents.filter(({ exclusions }) => exclusions.length > 0).flatMap((each) => each.exclusions)) {
    const sls = textOf(valueAt(item, "sls") ?? item);
    const id = textOf(valueAt(item, "id"));
    if (sls !== undefined) excluded.sls.add(sls);
    if (id !== undefined) excluded.ids.add(id);
  }
  return excluded;
}
