// A path such as `a:b` in the wrong place, with the wrong separator, or with a tag in it. It is then a key that nothing has.

import type { Range } from "../../../../base/text/span.ts";
import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { Expression } from "../../../../syntax/jinja/syntax/ast.ts";
import { templateOf } from "../../../render/render.ts";
import { pillarValuesAt } from "../../../tree/pillar.ts";
import type { Slip } from "./kinds.ts";
import { functionCalledBy, type Key, type Lookup, lookupsIn, rangeOf } from "./lookups.ts";

const NESTED_GRAINS = /^(ip[46]?_interfaces|hwaddr_interfaces|locale_info|dns|selinux|systemd)$/;

/** For `'users:{{ name }}'`, the same joined with `~`. */
function nestedTag(text: string, key: Key | undefined): { at: Range; name: string; meant: string } | undefined {
  const { start = 0, end = 0 } = key?.within ?? {};
  const [, quote, name = ""] = /^(['"])([^'"]*\{\{\s*[\w.]+\s*\}\}[^'"]*)\1$/.exec(text.slice(start, end)) ?? [];
  if (!quote) return undefined;
  const parts = name
    .split(/\{\{\s*([\w.]+)\s*\}\}/)
    .map((part, index) => (index % 2 ? part : part && quote + part + quote));
  return { at: { start, end }, name, meant: parts.filter(Boolean).join(" ~ ") };
}

/** `sls` is the file whose run renders the template. */
export function misreadPaths(workspace: Workspace, path: string, sls: string): Slip[] {
  const { text } = templateOf(workspace, path);
  if (!/pillar|grains/.test(text)) return [];
  const has = (keys: readonly string[]): boolean => pillarValuesAt(workspace, sls, keys).length > 0;
  const isPath = (variable: string, key: string, separator: string): boolean => {
    const parts = key.split(separator);
    if (parts.length < 2) return false;
    return variable === "grains" ? NESTED_GRAINS.test(parts[0] ?? "") : has(parts) && !has([key]);
  };
  const slipIn = ({ variable, keys }: Lookup, node: Expression): Slip | undefined => {
    if (node.kind === "attribute" || (variable !== "pillar" && variable !== "grains")) return undefined;
    const [key, below] = keys;
    const nested = nestedTag(text, keys.at(-1));
    if (nested) return { kind: "nested tag", ...nested, at: { path, ...nested.at } };
    if (!key || below) return undefined;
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
  return lookupsIn(workspace, path).flatMap((lookup) => slipIn(lookup, lookup.node) ?? []);
}
