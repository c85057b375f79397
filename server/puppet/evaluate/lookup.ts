import { UNKNOWN } from "../../base/text/unknown.ts";
import { textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import { type Choice, hieraChoices } from "../project/hiera.ts";
import type { Scope } from "./scope.ts";
import type { Value } from "./values.ts";

/** The value of a key in the tree's Hiera data. Where hosts may get different ones, each world takes one. */
export function lookUp(key: string, scope: Scope, fallback: () => Value): Value {
  const { compiler } = scope;
  const { project, world, roles, budget, focus } = compiler;
  const applies = (choice: Choice): boolean =>
    roles.length === 0 || choice.roles.has(undefined) || roles.some((role) => choice.roles.has(role));
  const [first, ...others] = hieraChoices(project.workspace, key, project.root).filter(applies);
  const tried = others.filter(({ node }) => !focus.keeps || (node && focus.keeps(fromYaml(node))));
  const { node } = tried.find((choice) => world.guess(choice, `${key} is choice ${choice.id}`)) ?? first ?? {};
  const value = (node && budget.bounded(fromYaml(node))) ?? fallback();
  return tried.length < others.length ? compiler.forAnyCaller(key, value) : value;
}

function fromYaml(node: YamlNode): Value {
  if (node.kind === "list") return node.items.map(fromYaml);
  if (node.kind === "map") return new Map(node.entries.map((it) => [textOf(it.key) ?? "", fromYaml(it.value)]));
  if (typeof node.value !== "string") return node.value ?? undefined;
  return node.value.replace(/%\{[^}]*\}|^ENC\[.*/gs, UNKNOWN);
}
