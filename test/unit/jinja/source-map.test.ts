import { expect, test } from "vitest";
import { Dice } from "../../support/dice.ts";
import { expand, JINJA, LIBRARY, PRELUDE } from "../../support/jinja-generator.ts";
import { renderingsOf } from "./render.ts";

const SOURCE = `{% from 'm.jinja' import state %}
{%- for name in ['one'] %}
pre-{{ name }}-post: typed
{%- endfor %}
{{ state() }}`;
const files = { "m.jinja": "{% macro state() %}imported{% endmacro %}" };

function placesOf(word: string) {
  const [{ text, map }] = renderingsOf(SOURCE, { files });
  const range = { start: text.indexOf(word), end: text.indexOf(word) + word.length };
  const { start, end } = map.locate(range);
  return { shown: SOURCE.slice(start, end), editedIn: map.exact(range)?.path };
}

test.for([
  ["typed", "typed", "/tree/web/init.sls"],
  ["one", "{{ name }}", undefined],
  ["pre-one-post", "pre-{{ name }}-post", undefined],
  ["imported", "{{ state() }}", "/tree/m.jinja"],
])("%s points at %s", ([word, shown, editedIn]) => {
  expect(placesOf(word)).toEqual({ shown, editedIn });
});

test("in generated templates, the segments cover the text, and each verbatim one equals its source", () => {
  const dice = new Dice(7);
  let verbatim = 0;
  for (let count = 0; count < 300; count++) {
    const source = PRELUDE + expand(JINJA, "TEMPLATE", 5, dice);
    const [{ text, map }] = renderingsOf(source, { files: LIBRARY });
    expect([0, ...map.segments.map(({ end }) => end)], source).toEqual([
      ...map.segments.map(({ start }) => start),
      text.length,
    ]);
    for (const segment of map.segments.filter((each) => each.verbatim)) {
      const written = LIBRARY[segment.source.path.slice("/tree/".length)] ?? source;
      expect(written.slice(segment.source.start, segment.source.end), source).toBe(
        text.slice(segment.start, segment.end),
      );
      verbatim++;
    }
  }
  expect(verbatim).toBeGreaterThan(100);
});
