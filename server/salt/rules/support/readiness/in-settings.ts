// The modules that the settings of a master or a minion name.

import { UNKNOWN } from "../../../../base/text/unknown.ts";
import type { Workspace } from "../../../../base/workspace/workspace.ts";
import { itemsOf, textOf, valueAt, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { parseYaml } from "../../../../syntax/yaml/parse.ts";
import type { ModuleKind } from "../../../catalog/removals.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import { templateOf } from "../../../render/render.ts";
import type { Side } from "../../../tree/companions.ts";
import { ASKS_VERSION } from "./in-templates.ts";
import { type Concerns, type Use, Uses } from "./use.ts";

/** The settings whose value is a module's name, a list of names, or a mapping or mappings from names. */
const NAMING: Readonly<Record<string, ModuleKind>> = {
  ext_pillar: "pillar",
  master_tops: "tops",
  external_auth: "auth",
  fileserver_backend: "fileserver",
  cache: "cache",
  master_job_cache: "returners",
  ext_job_cache: "returners",
  event_return: "returners",
  return: "returners",
};

/** The settings that a minion also takes from its pillar. */
export function addPillarSettings(uses: Uses, data: YamlNode | undefined, side: Side = "minion"): void {
  for (const { value: job } of entriesOf(valueAt(data, "schedule"))) {
    uses.add(side === "master" ? "runners" : "modules", "setting", valueAt(job, "function"));
    for (const returner of itemsOf(valueAt(job, "returner"))) uses.add("returners", "setting", returner);
  }
  for (const { key, value } of entriesOf(valueAt(data, "mine_functions"))) {
    const [aliased] = itemsOf(value).flatMap((item) => valueAt(item, "mine_function") ?? []);
    if (aliased || textOf(key)?.includes(".")) uses.add("modules", "setting", aliased ?? key);
  }
  for (const [kind, alias] of [
    ["beacons", "beacon_module"],
    ["engines", "engine_module"],
  ] as const) {
    for (const item of itemsOf(valueAt(data, kind))) {
      uses.add(kind, "setting", item);
      for (const { key, value } of entriesOf(item))
        uses.add(kind, "setting", itemsOf(value).flatMap((each) => valueAt(each, alias) ?? [])[0] ?? key);
    }
  }
}

export function addSettings(uses: Uses, data: YamlNode | undefined, side: Side): void {
  addPillarSettings(uses, data, side);
  for (const [setting, kind] of Object.entries(NAMING)) {
    for (const item of itemsOf(valueAt(data, setting)))
      for (const node of [item, ...entriesOf(item).map(({ key }) => key)]) uses.add(kind, "setting", node);
  }
  const renderer = valueAt(data, "renderer");
  for (const name of renderersIn(textOf(renderer) ?? "")) uses.add("renderers", "setting", renderer, name);
  // A profile of sdb may have any name.
  for (const { value } of entriesOf(data)) uses.add("sdb", "setting", valueAt(value, "driver"));
}

/** The stages of a pipe such as `jinja|yaml|gpg`. */
export function renderersIn(pipe: string): string[] {
  return pipe.split("|").map((stage) => stage.trim().split(/\s/, 1)[0] ?? "");
}

/** A settings file, or a template of one, of which every branch counts. */
export function usesInSettingsFile(workspace: Workspace, path: string, side: Side, concerns: Concerns): Use[] {
  const { text, tags } = templateOf(workspace, path);
  let plain = "";
  for (const { kind, start, end } of tags) {
    const tag = text.slice(start, end);
    if (ASKS_VERSION.test(tag) && kind === "statement") return [];
    // What a tag writes on a line of its own is not known, and must not break the YAML around it.
    const before = text.slice(plain.length, start);
    const isValue = kind === "output" && !/(^|\n)[ \t]*$/.test(plain.slice(-80) + before);
    plain += before + tag.replace(/[^\n]/g, isValue ? UNKNOWN : " ");
  }
  const uses = new Uses(concerns, ({ start, end }) => ({ path, start, end }));
  addSettings(uses, parseYaml(plain + text.slice(plain.length), "salt", workspace.options.exhaustive).root, side);
  return uses.found;
}
