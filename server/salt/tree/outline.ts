import { isDeepStrictEqual } from "node:util";
import { query } from "../../base/workspace/workspace.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import { argumentsIn, entriesOf, listItemsOf, stringOf } from "../compile/declarations.ts";
import { type Link, linksOf, namesStates } from "../compile/links.ts";
import type { Named } from "../compile/lookup.ts";
import type { Argument, Declaration } from "../compile/model.ts";
import { documentsOf } from "./documents.ts";

/** A requisite of any kind, without its place in the text. */
export interface Mention {
  readonly from: { readonly module: string; readonly id: string };
  readonly kind: string;
  readonly module: string;
  readonly target: string;
}

export interface OutlinedState extends Named {
  /** It is written under `extend`, which may add a module or a name to an id, but makes no id. */
  readonly isExtension: boolean;
}

/** What other files can see of a file, over all its renderings. Most edits leave it alone. */
export interface Outline {
  readonly ids: readonly string[];
  /** Each name of each state. */
  readonly named: readonly OutlinedState[];
  readonly mentions: readonly Mention[];
}

/** A declaration's arguments, with those of the items of its `names`. */
export function allArgumentsOf(declaration: Declaration): readonly Argument[] {
  const names = declaration.arguments.find(({ name }) => name === "names");
  if (!names) return declaration.arguments;
  const items = listItemsOf(names.value).flatMap((item) => listItemsOf(entriesOf(item)[0]?.value));
  return [...declaration.arguments, ...argumentsIn(items, declaration)];
}

export function allLinksOf(declaration: Declaration): Link[] {
  const links: Link[] = [];
  for (const argument of allArgumentsOf(declaration))
    if (namesStates(argument.name)) for (const link of linksOf(argument)) links.push(link);
  return links;
}

export function namesOf({ id, arguments: args }: Declaration): string[] {
  const names: string[] = [];
  for (const { name, value } of args) {
    const text = name === "name" || name === "names" ? stringOf(value) : undefined;
    if (text !== undefined) names.push(text);
    if (name !== "names") continue;
    for (const item of listItemsOf(value)) {
      const listed = textOf(entriesOf(item)[0]?.key ?? item);
      if (listed !== undefined) names.push(listed);
    }
  }
  return names.length > 0 ? names : [id];
}

export const outlineOf = query((workspace, path): Outline => {
  const ids = new Set<string>();
  const named = new Map<string, OutlinedState>();
  const mentions = new Map<string, Mention>();
  for (const { role, declarations, extensions } of documentsOf(workspace, path)) {
    if (role === "reactor") continue;
    for (const { id } of declarations) ids.add(id);
    const extending = new Set(extensions);
    for (const declaration of [...declarations, ...extensions]) {
      const { module, id } = declaration;
      for (const name of namesOf(declaration)) {
        const isExtension = extending.has(declaration);
        named.set(`${module}\0${id}\0${name}\0${isExtension}`, { module, id, name, isExtension });
      }
      for (const link of allLinksOf(declaration)) {
        const mention = { from: { module, id }, kind: link.kind, module: link.module, target: link.target };
        mentions.set(`${module}\0${id}\0${link.kind}\0${link.module}\0${link.target}`, mention);
      }
    }
  }
  return { ids: [...ids], named: [...named.values()], mentions: [...mentions.values()] };
}, isDeepStrictEqual);
