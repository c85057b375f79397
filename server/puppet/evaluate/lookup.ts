import { UNKNOWN } from "../../base/text/unknown.ts";
import { textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import { hieraChoices } from "../project/hiera.ts";
import type { Scope } from "./scope.ts";
import { Unknown, type Value } from "./values.ts";

/** Aliases can make a few lines of YAML stand for millions of values. */
const MAX_VALUES = 5000;

/** The value of a key in the tree's Hiera data. Where hosts may get different ones, each world takes one. */
export function lookUp(key: string, scope: Scope, fallback: () => Value): Value {
  const { project, world } = scope.compiler;
  const [first, ...others] = hieraChoices(project.workspace, project.root, key);
  const chosen = others.find((node, index) => node && world.guess(node, `${key} is choice ${index}`)) ?? first;
  let left = MAX_VALUES;
  const convert = (node: YamlNode): Value => {
    if (--left < 0) return new Unknown(key);
    if (node.kind === "list") return node.items.map(convert);
    if (node.kind === "map") return new Map(node.entries.map((it) => [textOf(it.key) ?? "", convert(it.value)]));
    if (typeof node.value !== "string") return node.value ?? undefined;
    return node.value.replace(/%\{[^}]*\}|^ENC\[.*/gs, UNKNOWN);
  };
  return (chosen && convert(chosen)) ?? fallback();
}
