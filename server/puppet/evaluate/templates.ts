import { UNKNOWN } from "../../base/text/unknown.ts";
import { MAX_WEIGHT } from "./budget.ts";
import { variable } from "./evaluate.ts";
import type { Scope } from "./scope.ts";
import { isHash, textOf, type Value } from "./values.ts";

/**
 * Fills in an ERB or EPP template as far as it prints plain variables; anything else that it prints is unknown.
 * Its code is not run, so whatever lies under a condition or in a loop is unknown too.
 */
export function renderTemplate(template: string, parameters: Value, scope: Scope): string {
  const [first = "", ...pieces] = template.split(/<%(?!%)/);
  let text = first;
  let depth = 0;
  for (const piece of pieces) {
    const close = piece.indexOf("%>");
    if (close < 0 || text.length > MAX_WEIGHT) return text + UNKNOWN;
    const tag = piece.slice(0, close);
    const code = tag.replace(/^[-=]|-$/g, "").trim();
    if (tag.startsWith("=")) {
      const name = /^[@$]([\w:]+)$/.exec(code)?.[1];
      const given = (it: string): Value => (isHash(parameters) ? parameters.get(it) : undefined) ?? variable(it, scope);
      text += name && depth === 0 ? textOf(given(name)) : UNKNOWN;
    } else if (!/^[#|]/.test(code)) {
      if (/^(if|unless|case)\b|(\bdo|\{)( *\|[^|]*\|)?$/.test(code) && !code.startsWith("}")) depth++;
      else if (/^(end|\})$/.test(code)) depth = Math.max(0, depth - 1);
    }
    const after = piece.slice(close + 2).replace(tag.endsWith("-") ? /^\n/ : /^/, "");
    text += depth === 0 ? after : after.replace(/.+/g, UNKNOWN);
  }
  return text;
}
