import { stringOf } from "../../compile/declarations.ts";
import type { Argument } from "../../compile/model.ts";
import { fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { allArgumentsOf } from "../../tree/outline.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { intended } from "../support/structure/typos.ts";
import { functionsOf } from "../support/structure/vocabulary.ts";

const WORDS = ["first", "last"];

export const invalidOrder = stateRule(
  {
    id: "salt/invalid-order",
    severity: "warning",
    summary: "An `order` is neither a number, `first` nor `last`.",
    explanation: `
      Salt takes any other value without complaint, a quoted number too. It runs the state after all those that have
      no \`order\`, and before those with \`order: last\`. The fix respells the word or unquotes the number, which
      moves the state to where it was meant to run.`,
    basis: "The random graphs that are compared with real Salt use such values.",
    fixable: true,
    noFix: "No order is plainly the one that was meant.",
    bad: { "cache.sls": "warm-cache:\n  cmd.run:\n    - order: latest" },
    good: { "cache.sls": "warm-cache:\n  cmd.run:\n    - order: last" },
  },
  (document) =>
    (document.rendering.text.includes("order") ? [...document.declarations, ...document.extensions] : [])
      .flatMap(allArgumentsOf)
      .flatMap((argument) => (argument.name === "order" ? (problemOf(argument) ?? []) : [])),
);

function problemOf({ value, declaration }: Argument): RenderedProblem | undefined {
  const { document, module, fun } = declaration;
  const word = stringOf(value);
  if (word === undefined || WORDS.includes(word)) return undefined;
  if (
    functionsOf(module, "3008")
      ?.get(fun)
      ?.parameters.some(({ name }) => name === "order")
  )
    return undefined;
  const isNumber = /^-?(0|[1-9]\d*)$/.test(word);
  const meant = isNumber ? word : intended(word, WORDS);
  const changes =
    meant === undefined ? undefined : isNumber ? [{ at: value, text: word }] : respell(document, value, word, meant);
  const advice = isNumber
    ? "Remove the quotes."
    : meant
      ? `Did you mean "${meant}"?`
      : 'Write a number, "first" or "last".';
  return {
    at: value,
    message: `Salt doesn't know the order "${word}", so this state runs after the unordered ones and before "last". ${advice}`,
    fix: fixOf(document, `Run it at "order: ${meant}"`, changes),
  };
}
