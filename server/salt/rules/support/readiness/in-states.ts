// The modules that the data of an SLS file names: states, what they call or schedule, reactions, and settings.

import { itemsOf, textOf, valueAt, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { parseYaml } from "../../../../syntax/yaml/parse.ts";
import type { ModuleKind } from "../../../catalog/removals.ts";
import { entriesOf, listItemsOf, writtenArgument } from "../../../compile/declarations.ts";
import type { Declaration, SlsDocument } from "../../../compile/model.ts";
import { placeOfNode } from "../../../effects/step.ts";
import { type Side, settingsSideOf } from "../../../tree/companions.ts";
import { namesOf } from "../../../tree/outline.ts";
import { addPillarSettings, addSettings } from "./in-settings.ts";
import { type Concerns, type Use, Uses } from "./use.ts";

const REACTION = /^(local|cmd|caller|runner)\.(\w+\.\w+)$/;
const SLOT = /^__slot__:salt:(\w+\.\w+)\(/;
const CONDITIONS = new Set(["onlyif", "unless"]);

export function usesInData(document: SlsDocument, concerns: Concerns): Use[] {
  const uses = new Uses(concerns, (node) => placeOfNode(document, node), document);
  const { role, data, declarations, extensions } = document;
  if (role === "pillar") {
    addPillarSettings(uses, data);
    // The usual formula for Salt itself writes these two out as the settings files.
    for (const side of ["master", "minion"] as const) addSettings(uses, valueAt(valueAt(data, "salt"), side), side);
  }
  const add = role === "reactor" ? addReaction : addState;
  for (const declaration of declarations) add(uses, declaration);
  for (const declaration of extensions) add(uses, declaration);
  return uses.found;
}

function keysIn(node: YamlNode | undefined): YamlNode[] {
  return itemsOf(node).flatMap((item) => entriesOf(item).map(({ key }) => key));
}

function addReaction(uses: Uses, declaration: Declaration): void {
  const { module, funNode } = declaration;
  const written = textOf(funNode) ?? "";
  const [, client, name] = REACTION.exec(written.startsWith(`${module}.`) ? written : `${module}.${written}`) ?? [];
  const keys = (): YamlNode[] => [
    ...keysIn(writtenArgument(declaration, "args")?.value),
    ...keysIn(writtenArgument(declaration, "kwarg")?.value),
  ];
  uses.add(client === "runner" ? "runners" : "modules", "reaction", funNode, name ?? "", keys);
  uses.add("returners", "reaction", writtenArgument(declaration, "ret")?.value);
}

function addState(uses: Uses, declaration: Declaration): void {
  const { module, fun, moduleEntry, funNode, arguments: args, document } = declaration;
  // An orchestration's states run on the master.
  const by = document.role === "orchestration" ? "step" : "state";
  if (fun) uses.add("states", by, moduleEntry?.key ?? funNode, `${module}.${fun}`, () => args.map(({ key }) => key));
  for (const { name, value } of args) {
    if (value.kind === "scalar") uses.add("modules", by, value, SLOT.exec(value.text)?.[1] ?? "");
    else if (CONDITIONS.has(name)) for (const item of itemsOf(value)) uses.add("modules", by, valueAt(item, "fun"));
  }
  if (Object.hasOwn(RELAYS, module)) RELAYS[module]?.(uses, declaration, by);
}

function addNames(
  uses: Uses,
  declaration: Declaration,
  kind: ModuleKind,
  by: Use["by"],
  keys?: () => YamlNode[],
): void {
  const names = listItemsOf(writtenArgument(declaration, "names")?.value).map(
    (item) => entriesOf(item)[0]?.key ?? item,
  );
  for (const node of names.length > 0
    ? names
    : [writtenArgument(declaration, "name")?.value ?? declaration.idEntry.key])
    if (kind === "beacons" || textOf(node)?.includes(".")) uses.add(kind, by, node, undefined, keys);
}

type Relay = (uses: Uses, declaration: Declaration, by: Use["by"]) => void;

/** The new style has a dotted key for each function. In the old one the state's name is the function. */
const moduleRun: Relay = (uses, declaration, by) => {
  const dotted = declaration.arguments.filter(({ name }) => name.includes("."));
  for (const { key, name, value } of dotted) uses.add("modules", by, key, name, () => keysIn(value));
  if (dotted.length === 0)
    addNames(uses, declaration, "modules", by, () => declaration.arguments.map(({ key }) => key));
  uses.add("returners", by, writtenArgument(declaration, "returner")?.value);
};

/** The state modules that are told which other module to use. */
const RELAYS: Readonly<Record<string, Relay>> = {
  module: moduleRun,
  mgrcompat: moduleRun,
  loop: (uses, declaration, by) => addNames(uses, declaration, "modules", by),
  salt(uses, declaration) {
    const { fun } = declaration;
    const keys = (): YamlNode[] => keysIn(writtenArgument(declaration, "kwarg")?.value);
    if (fun === "function") addNames(uses, declaration, "modules", "step", keys);
    if (fun === "runner") addNames(uses, declaration, "runners", "step", keys);
    for (const { key, value } of entriesOf(writtenArgument(declaration, "runners")?.value))
      uses.add("runners", "step", itemsOf(value).flatMap((item) => valueAt(item, "name") ?? [])[0] ?? key);
    uses.add("returners", "step", writtenArgument(declaration, "ret")?.value);
  },
  schedule(uses, declaration, by) {
    if (declaration.fun !== "present") return;
    const keys = (): YamlNode[] => keysIn(writtenArgument(declaration, "job_kwargs")?.value);
    uses.add("modules", by, writtenArgument(declaration, "function")?.value, undefined, keys);
    for (const returner of itemsOf(writtenArgument(declaration, "returner")?.value))
      uses.add("returners", by, returner);
  },
  beacon(uses, declaration, by) {
    if (declaration.fun !== "present") return;
    const module = writtenArgument(declaration, "beacon_module")?.value;
    if (module) uses.add("beacons", by, module);
    else addNames(uses, declaration, "beacons", by);
  },
};

/** Whose settings a state writes, if any. */
export function sideWrittenBy(declaration: Declaration): Side | undefined {
  if (declaration.module !== "file") return undefined;
  const [name = ""] = namesOf(declaration);
  return /salt|\.d\b/i.test(name) ? settingsSideOf(name.replace(/\/$/, "")) : undefined;
}

/** The settings that a state writes from its own arguments. */
export function usesInWrittenSettings(declaration: Declaration, side: Side, concerns: Concerns): Use[] {
  const { document } = declaration;
  const uses = new Uses(concerns, (node) => placeOfNode(document, node));
  addSettings(uses, writtenArgument(declaration, "dataset")?.value, side);
  const inTexts = ["contents", "text", "content"].flatMap((argument) => {
    const node = writtenArgument(declaration, argument)?.value;
    if (!node) return [];
    const text = itemsOf(node).map(textOf).join("\n");
    const written = document.rendering.text.slice(node.start, node.end);
    const inner = new Uses(concerns, ({ start, end }) => {
      // The text has lost its indentation, so a word is found again by how many like it come first.
      const word = text.slice(start, end);
      const before = written.split(word, text.slice(0, start).split(word).length).join(word);
      const from = node.start + (before.length < written.length ? before.length : 0);
      return document.rendering.map.locate({ start: from, end: from + word.length });
    });
    addSettings(inner, parseYaml(text, "salt").root, side);
    return inner.found;
  });
  return [...uses.found, ...inTexts];
}
