import type { Step } from "../effects/step.ts";
import { onePerPlace, sourceKeyOf } from "./branches.ts";
import type { Patch } from "./patch.ts";
import { need } from "./source.ts";

const PRINTED_FUNCTION = /^(?:service\.)?\{\{(?![-+])((?:(?!\{\{).)+)(?<!-)\}\}$/;
const IF_TAG = /^\{%[-+]?\s*if\b(.+)%\}$/;

/**
 * Where Jinja prints a service's function, pillar may make it `dead` on some hosts, and a restart would start those.
 * This is the Jinja test that holds on the other hosts.
 */
export function testForRunning(patch: Patch, steps: readonly Step[]): string | undefined {
  const declarations = onePerPlace(
    steps.map(({ state }) => state.declaration),
    (each) => sourceKeyOf(each, need(each.funNode)),
  );
  const typed = declarations.map(({ document, funNode }) => patch.source(document).written(need(funNode)));
  if (!typed.some((text) => text.includes("{{"))) return undefined;
  need(declarations.length === 1);
  const declaration = need(declarations[0]);
  // The branches around the function may be what makes its expression safe to evaluate.
  const { open } = patch.conditionsOf(declaration, need(declaration.funNode));
  const branches = open.map((tag) => operandIn(tag, IF_TAG));
  return [...branches, `${operandIn(need(typed[0]), PRINTED_FUNCTION)} == 'running'`].join(" and ");
}

function operandIn(tag: string, pattern: RegExp): string {
  const expression = need(pattern.exec(tag)?.[1]).trim();
  return /\b(if|or|and)\b/.test(expression) ? `(${expression})` : expression;
}
