import { describe, expect, test } from "vitest";
import { renderingsOf, textsOf } from "./render.ts";

describe("a template can't reach JavaScript", () => {
  const owners = ["''", "[]", "{}", "1", "range", "namespace()", "cycler(1)", "joiner()", "{}.items", "m"];
  test.for(["constructor", "__proto__", "prototype", "toString", "hasOwnProperty", "__class__"])(
    "through %s",
    (name) => {
      for (const owner of owners) {
        const source = `{% macro m() %}{% endmacro %}{% set o = ${owner} %}{{ [o.${name} is defined, o['${name}'] is defined, o|attr('${name}') is defined] }}`;
        expect(textsOf(source), owner).toEqual(["[False, False, False]"]);
      }
      expect(textsOf(`{{ ${name} is defined }}`)).toEqual(["False"]);
      expect(textsOf(`{{ 1|${name} }} {{ salt['${name}.x']() }}`)).toEqual(["? ?"]);
    },
  );

  test.for(["process", "globalThis", "require", "Function"])("through the name %s", (name) => {
    expect(textsOf(`{{ ${name} }}`)).toEqual([`runtime: '${name}' is undefined`]);
  });

  test("by writing a key called __proto__", () => {
    const source = `{% load_yaml as d %}__proto__: {leaked: 1}{% endload %}{{ salt['defaults.merge']({}, d) }} {{ {}.leaked is defined }}`;
    expect(textsOf(source)).toEqual(["{'__proto__': {'leaked': 1}} False"]);
    expect({}.leaked).toBeUndefined();
  });
});

test.for(["../secret.txt", "../../secret.txt", "/secret.txt", "web/../../secret.txt", "./../../secret.txt"])(
  "%s is outside the roots",
  (name) => {
    for (const source of [`{% include '${name}' %}`, `{% import_text '${name}' as t %}{{ t }}`]) {
      const [{ text, errors }] = renderingsOf(source, { files: { "/secret.txt": "hunter2" } });
      expect(text).not.toContain("hunter2");
      expect(errors[0].kind).toBe("missing-template");
    }
  },
);

test("a call that would touch the host is only an unknown", () => {
  const source = "{{ salt['cmd.run']('id') }} {{ salt.file.read('/secret.txt') }}";
  expect(textsOf(source, { files: { "/secret.txt": "hunter2" } })).toEqual(["? ?"]);
});

test.for([
  ["nested loops", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"],
  ["a macro that calls itself", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"],
  ["a file that includes itself", "{% include 'web/init.sls' %}"],
  ["a huge text", "{{ 'a' * 10 ** 10 }}"],
  ["a huge list", "{{ [1] * 10 ** 10 }}"],
  ["a huge padding", "{{ 'a'.ljust(10 ** 10) }}"],
  ["a huge format", "{{ '%9999999999s' % 1 }}"],
  [
    "a text that doubles",
    "{% set n = namespace(s='a') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
  ],
  [
    "a list that doubles",
    "{% set n = namespace(l=[]) %}{% for _ in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l }}",
  ],
])("the budget ends %s", ([, source]) => {
  expect(renderingsOf(source).map(({ errors }) => errors.map(({ kind }) => kind))).toEqual([["limit"]]);
});

test.for([
  ["a pattern that backtracks", `{{ '${"a".repeat(60)}!' | regex_match('(a+)+$') }}`],
  ["a huge power", "{{ 9 ** (9 ** 9) }}"],
  ["deep brackets", `{{ ${"(".repeat(20000)}1${")".repeat(20000)} }}`],
  ["deep blocks", "{% if true %}".repeat(20000)],
  ["a list that holds itself", "{% set l = [] %}{% do l.append(l) %}{{ l | json }}"],
])("%s neither hangs nor throws", ([, source]) => {
  expect(renderingsOf(source)).toHaveLength(1);
});

test("many conditions on unknown data give few renderings, which take every branch", () => {
  const keys = Array.from({ length: 200 }, (_, index) => index);
  const texts = textsOf(
    keys.map((key) => `{% if pillar.get('k${key}') %}<${key}>{% else %}[${key}]{% endif %}`).join(""),
  );
  expect(texts.length).toBeLessThanOrEqual(16);
  expect(keys.filter((key) => !texts.join().includes(`<${key}>`) || !texts.join().includes(`[${key}]`))).toEqual([]);
});
