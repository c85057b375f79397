import type { Step } from "../../effects/step.ts";
import { onePerPlace, sourceKeyOf } from "../edit/branches.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";

const PRINTED_FUNCTION = /^(?:service\.)?\{\{(?![-+])((?:(?!\{\{).)+)(?<!-)\}\}$/;
const UNTESTABLE = "Jinja picks the service's function in a way that Belay can't repeat as a test.";
const IF_TAG = /^\{%[-+]?\s*if\b(.+)%\}$/;

/**
 * Where Jinja prints a service's function, pillar may make it `dead` on some hosts, and a restart would start those.
 * This is the Jinja test that holds on the other hosts.
 */
export function testForRunning(patch: Patch, steps: readonly Step[]): string | undefined {
  const declarations = onePerPlace(
    steps.map(({ state }) => state.declaration),
    (each) => sourceKeyOf(each, orRefuse(each.funNode)),
  );
  const typed = declarations.map(({ document, funNode }) => patch.source(document).written(orRefuse(funNode)));
  if (!typed.some((text) => text.includes("{{"))) return undefined;
  refuseUnless(declarations.length === 1, UNTESTABLE);
  const declaration = orRefuse(declarations[0]);
  // The branches around the function may be what makes its expression safe to evaluate.
  const { open } = patch.conditionsOf(declaration, orRefuse(declaration.funNode));
  const branches = open.map((tag) => operandIn(tag, IF_TAG));
  return [...branches, `${operandIn(orRefuse(typed[0]), PRINTED_FUNCTION)} == 'running'`].join(" and ");
}

function operandIn(tag: string, pattern: RegExp): string {
  const expression = orRefuse(pattern.exec(tag)?.[1], UNTESTABLE).trim();
  return /\b(if|or|and)\b/.test(expression) ? `(${expression})` : expression;
}
