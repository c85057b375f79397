// A core grain that is taken for a value, or for a kind of value, that it never has.

import { query } from "../../../../base/workspace/workspace.ts";
import type { Branch, Expression, If, Statement } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { BUILT_IN_HOSTS } from "../../../render/hosts.ts";
import { templateOf } from "../../../render/render.ts";
import { codeIn } from "../../../tree/templates.ts";
import type { Slip } from "./kinds.ts";
import { lookupOf, rangeOf } from "./lookups.ts";

const byLowerCase = (values: readonly unknown[]): [string, string][] =>
  values.flatMap((value) => (typeof value === "string" ? [[value.toLowerCase(), value]] : []));
const HOSTS = Object.values(BUILT_IN_HOSTS);

/** A system that Salt doesn't know is a family of its own, so only those count that it has always known. */
const FAMILIES = Object.entries({ ubuntu: "Debian", centos: "RedHat", fedora: "RedHat", rhel: "RedHat" });

/** For each grain, the value that is meant by a word in lower case. */
const MEANINGS = new Map([
  ["os", new Map(byLowerCase(HOSTS.flatMap(({ fixed, systems }) => [fixed.os, ...systems])))],
  ["os_family", new Map([...byLowerCase(HOSTS.map(({ fixed }) => fixed.os_family)), ...FAMILIES])],
  ["kernel", new Map(byLowerCase(HOSTS.map(({ fixed }) => fixed.kernel)))],
]);

function grainIn(node: Expression): string | undefined {
  const { variable, keys = [] } = lookupOf(node) ?? {};
  return variable === "grains" && keys.length === 1 ? keys[0]?.name : undefined;
}

function isText(node: Expression): boolean {
  if (node.kind === "binary") return node.operator === "+" && (isText(node.left) || isText(node.right));
  return node.kind === "literal" && typeof node.value === "string";
}

/** Jinja runs it all the same, but whichever way it goes, it writes only comments. */
function isCommentedOut({ branches }: If, text: string): boolean {
  const writesComments = ({ kind, start, end }: Statement): boolean =>
    kind === "text" && !/\n[ \t]*[^\s#]/.test(text.slice(start, end));
  const followsHash = ({ start }: Branch): boolean =>
    /^\s*#/.test(text.slice(text.lastIndexOf("\n", start) + 1, start));
  return branches.every((branch) => followsHash(branch) && branch.body.every(writesComments));
}

export const impossibleGrainValues = query((workspace, path): readonly Slip[] => {
  const code = codeIn(workspace, path);
  if (!/\bgrains\W+(get\W+)?(os|os_family|osmajorrelease|kernel)\b/.test(code) && !workspace.options.exhaustive)
    return [];
  const { text, body } = templateOf(workspace, path);
  const slips: Slip[] = [];
  const compare = (left: Expression, right: Expression): void => {
    const grain = grainIn(left);
    if (!grain || right.kind !== "literal" || typeof right.value !== "string") return;
    const name = right.value;
    // It has been a number since Salt 2017.7.
    if (grain === "osmajorrelease" && /^\d+$/.test(name) && !new RegExp(`[\\s=,([]${name}\\b`).test(code))
      slips.push({ kind: "quoted number", at: { path, start: right.start, end: right.end }, name, meant: name });
    const meant = MEANINGS.get(grain)?.get(name.toLowerCase());
    // Beside the right value, a wrong one does no harm.
    if (meant && !code.includes(`'${meant}'`) && !code.includes(`"${meant}"`))
      slips.push({ kind: "grain value", at: { path, ...rangeOf({ name, within: right }, text) }, name, meant });
  };
  const join = (number: Expression, other: Expression): void => {
    const { start, end } = number;
    if (grainIn(number) !== "osmajorrelease" || !isText(other)) return;
    const meant = `${text.slice(start, end)} | string`;
    slips.push({ kind: "joined number", at: { path, start, end }, name: "osmajorrelease", meant });
  };
  let commentedUntil = 0;
  walk(body, (node) => {
    if (node.kind === "if" && isCommentedOut(node, text)) commentedUntil = Math.max(commentedUntil, node.end);
    if (node.kind === "binary" && node.operator === "+") {
      join(node.left, node.right);
      join(node.right, node.left);
    }
    const [left, right] = node.kind === "compare" ? node.operands : [];
    if (node.kind !== "compare" || !left || !right || node.start < commentedUntil) return;
    if (!/^(==|!=|in|not in)$/.test(node.operators[0] ?? "")) return;
    const isMember = node.operators[0] === "in" || node.operators[0] === "not in";
    const values = !isMember ? [right] : right.kind === "list" || right.kind === "tuple" ? right.items : [];
    for (const value of values) compare(left, value);
  });
  return slips;
});
