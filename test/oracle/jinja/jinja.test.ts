import { expect, test } from "vitest";
import { hasUnknown } from "../../../server/base/text/unknown.ts";
import { renderTemplate } from "../../../server/syntax/jinja/render.ts";
import { parseTemplate } from "../../../server/syntax/jinja/syntax/parse.ts";
import { Dice } from "../../support/dice.ts";
import { expand, JINJA, LIBRARY, PRELUDE } from "../../support/jinja-generator.ts";
import { askPython, SCALE, SEED } from "./python.ts";

function ours({ source, ...options }) {
  const load = new Map(Object.entries(LIBRARY).map(([name, text]) => [name, parseTemplate(name, text, options)]));
  const environment = { global: () => undefined, load: (name) => load.get(name) };
  return renderTemplate(parseTemplate("main", source, options), () => environment)[0];
}

test("generated templates render as real Jinja2 renders them, and fail where it fails", () => {
  const dice = new Dice(SEED);
  const cases = Array.from({ length: 500 * SCALE }, () => ({
    source: PRELUDE + expand(JINJA, "TEMPLATE", 7, dice),
    trimBlocks: dice.below(4) === 0,
    lstripBlocks: dice.below(4) === 0,
  }));
  const real = askPython("3008.4", "render_jinja.py", { cases, library: LIBRARY });
  let same = 0;
  const differences = cases.flatMap((item, index) => {
    const { text, errors, guessed } = ours(item);
    const isUnknown = guessed || hasUnknown(text);
    if (errors.length === 0 && text === real[index].text) same++;
    else if (errors.length > 0 ? !real[index].error : !isUnknown)
      return [{ source: item.source.slice(PRELUDE.length), ours: errors[0]?.message ?? text, real: real[index] }];
    return [];
  });
  expect(differences.sort((a, b) => a.source.length - b.source.length).slice(0, 12)).toEqual([]);
  // An unknown is never wrong, so it must be rare for the comparison to mean anything.
  expect(same / real.filter(({ error }) => !error).length).toBeGreaterThan(0.99);
  expect(same / cases.length).toBeGreaterThan(0.6);
});

test("damaged templates have a syntax error exactly where real Jinja2 finds one", () => {
  const dice = new Dice(SEED);
  const cases = Array.from({ length: 1000 * SCALE }, () => {
    const whole = expand(JINJA, "X", 3, dice);
    const at = dice.below(whole.length + 1);
    const added = dice.pick(["", "", "", ..."(){}[]%#'\",.:|=-+ 0\n", " if ", " not ", " is ", "{% endif %}"]);
    return {
      source: whole.slice(0, at) + added + whole.slice(at + dice.below(3)),
      trimBlocks: false,
      lstripBlocks: false,
    };
  });
  const real = askPython("3008.4", "render_jinja.py", { cases, library: LIBRARY });
  const differences = cases.flatMap(({ source }, index) => {
    // A filter that Belay lacks may be a custom one, so it is no error.
    if (/^No (filter|test) named/.test(real[index].message)) return [];
    const [error] = parseTemplate("main", source).errors;
    return (error !== undefined) === (real[index].error === "syntax")
      ? []
      : [{ source, ours: error, real: real[index] }];
  });
  expect(differences.sort((a, b) => a.source.length - b.source.length).slice(0, 12)).toEqual([]);
  expect(real.filter(({ error }) => error === "syntax").length).toBeGreaterThan(cases.length / 4);
});

test("line statements and line comments are read as real Jinja2 reads them", () => {
  const dice = new Dice(SEED);
  const lines = [
    "a",
    "  b ## note",
    "## note",
    "",
    "  ",
    "c % d",
    "% set x = [1,\n2]",
    "  % set y = 1  ",
    "%- set y = 2",
  ];
  const blocks = [
    ["% if true:", "% endif"],
    ["  %for i in (1, 2)", "% endfor"],
    ["{% if true %}", " %+ endif"],
    ["% if (", "% endif"],
  ];
  const some = () => Array.from({ length: dice.below(3) }, () => dice.pick([...lines, "{{ 1 }} ##x", "{# % a #}"]));
  const cases = Array.from({ length: 300 * SCALE }, () => {
    const [open, close] = dice.pick(blocks);
    const [statementPrefix, commentPrefix] = dice.pick([
      ["%", "##"],
      ["%", undefined],
      ["#", "##"],
    ]);
    const source = [...some(), open, ...some(), close, ...some()]
      .join("\n")
      .replace(/^( *)%/gm, `$1${statementPrefix}`);
    return {
      source,
      statementPrefix,
      commentPrefix,
      trimBlocks: dice.below(2) === 0,
      lstripBlocks: dice.below(2) === 0,
    };
  });
  const real = askPython("3008.4", "render_jinja.py", { cases, library: LIBRARY });
  const outcomes = cases.map(ours).map(({ text, errors }) => (errors.length > 0 ? undefined : text));
  expect(cases.filter((_, index) => outcomes[index] !== real[index].text).slice(0, 5)).toEqual([]);
  expect(outcomes.filter((text) => text !== undefined).length).toBeGreaterThan(cases.length / 2);
});
