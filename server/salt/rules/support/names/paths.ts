// A path such as `a:b` in the wrong place or with the wrong separator. It is then one key, which nothing has.

import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { Expression } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/render.ts";
import { pillarValuesAt } from "../../../tree/pillar.ts";
import type { Slip } from "./in-templates.ts";
import { functionCalledBy, lookupOf, rangeOf } from "./lookups.ts";

const NESTED_GRAINS = /^(ip[46]?_interfaces|hwaddr_interfaces|locale_info|dns|selinux|systemd)$/;

/** `sls` is the file whose run renders the template. */
export function misreadPaths(workspace: Workspace, path: string, sls: string): Slip[] {
  const { text, body } = templateOf(workspace, path);
  if (!/\b(pillar|grains)(\.get)?\W{2,6}[\w-]+[:.]\w/.test(text) && !workspace.options.exhaustive) return [];
  const has = (keys: readonly string[]): boolean => pillarValuesAt(workspace, sls, keys).length > 0;
  const isPath = (variable: string, key: string, separator: string): boolean => {
    const parts = key.split(separator);
    if (parts.length < 2) return false;
    return variable === "grains" ? NESTED_GRAINS.test(parts[0] ?? "") : has(parts) && !has([key]);
  };
  const slipIn = (node: Expression): Slip | undefined => {
    const { variable = "", keys: [key, below] = [] } = lookupOf(node) ?? {};
    if (!/^(pillar|grains)$/.test(variable) || !key || below) return undefined;
    const at = { path, ...rangeOf(key, text) };
    const { name } = key;
    if (node.kind === "call" && functionCalledBy(node))
      return isPath(variable, name, ".")
        ? { kind: "dotted path", at, name, meant: name.replaceAll(".", ":") }
        : undefined;
    if (!isPath(variable, name, ":")) return undefined;
    if (node.kind === "call") {
      const { start, end } = node.callee;
      return { kind: "path", at: { path, start, end }, name, meant: `salt['${variable}.get']` };
    }
    const meant =
      variable + name.replace(/:?([^:]+)/g, (_, part) => (/^\d+$/.test(part) ? `[${part}]` : `['${part}']`));
    return { kind: "path", at: { path, start: node.start, end: node.end }, name, meant };
  };
  const slips: Slip[] = [];
  walk(body, (node) => {
    const slip = node.kind === "call" || node.kind === "item" ? slipIn(node) : undefined;
    if (slip) slips.push(slip);
  });
  return slips;
}
