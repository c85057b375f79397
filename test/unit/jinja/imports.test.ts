import { expect, test } from "vitest";
import { renderingsOf, textsOf } from "./render.ts";

const files = {
  "web/m.jinja": "{% set v = 'web' %}{% set here = tpldir %}{% set seen = own | default('-') %}",
  "lib/m.jinja": "{% set v = 'lib' %}{% set here = tpldir %}",
  "m.jinja": "{% set v = 'top' %}",
  "web/defaults.yaml": "mode: 0644\nname: {{ sls }}\nup: yes",
  "web/broken.jinja": "{% set a = 1 %}\n{{ nothing }}",
};

test.for([
  ["{% from './m.jinja' import v %}{{ v }}", "web"],
  ["{% from '../m.jinja' import v %}{{ v }}", "top"],
  ["{% from tpldir ~ '/m.jinja' import v as w %}{{ w }}", "web"],
  ["{% import 'lib/m.jinja' as lib %}{% from './m.jinja' import v %}{{ v }}", "lib"],
  ["{% from 'lib/m.jinja' import here %}{{ here }}", "lib"],
  ["{% from 'lib/m.jinja' import here with context %}{{ here }}", "web"],
  ["{% set own = 1 %}{% from 'web/m.jinja' import seen %}{{ seen }}", "-"],
  ["{% set own = 1 %}{% from 'web/m.jinja' import seen with context %}{{ seen }}", "1"],
  ["{% import_yaml 'web/defaults.yaml' as d %}{{ [d.mode, d.name, d.up] }}", "[644, 'web', True]"],
  ["{% include 'none.jinja' ignore missing %}.", "."],
])("%s", ([source, text]) => {
  expect(textsOf(source, { files })).toEqual([text]);
});

test("what a missing template would give is unknown, and the rest renders", () => {
  const [{ text, errors }] = renderingsOf("{% from 'nginx/map.jinja' import nginx %}a {{ nginx.pkg }} b");
  expect(text).toMatch(/^a . b$/u);
  expect(errors).toMatchObject([{ kind: "missing-template" }]);
});

test("a map that puts a dict into itself still gives the rest", () => {
  const map = "{% set web = {'service': {'user': 'www'} } %}{% do web.service.update({'name': web.service}) %}";
  const source = "{% from 'map.jinja' import web %}{{ web.service.user }} {{ web.service.name }}";
  expect(textsOf(source, { files: { "map.jinja": map } })).toEqual(["www ?"]);
});

test("a failure in an import names both places", () => {
  const [{ errors }] = renderingsOf("\n{% import 'web/broken.jinja' as b %}", { files });
  expect(errors[0]).toMatchObject({ at: { path: "/tree/web/broken.jinja" }, via: { path: "/tree/web/init.sls" } });
});

test("the #jinja2 line counts from 3008 on", () => {
  const source = '#jinja2: {"trim_blocks": true}\n{% if true %}\na{% endif %}';
  expect(textsOf(source, { saltVersion: "3008.4" })).toEqual(["a"]);
  expect(textsOf(source, { saltVersion: "3006.25" })).toEqual(['#jinja2: {"trim_blocks": true}\n\na']);
});

test.for([
  ["#!yaml\n{{ 1 }}", "{{ 1 }}"],
  ["#!yaml|gpg\n{{ 1 }}", "{{ 1 }}"],
  ["#!jinja | yaml | gpg\n{{ 1 }}", "1"],
  ["#!yaml_jinja\n{{ 1 }}", "1"],
  ["#!/usr/bin/env salt\n{{ 1 }}", "1"],
])("the first line picks the renderer: %j", ([source, text]) => {
  expect(textsOf(source)[0].split("\n").at(-1)).toBe(text);
});

test.for(["#!py\n", "#!mako|yaml\n", "#!jinja|custom\n"])("%j is for another renderer", (source) => {
  expect(renderingsOf(source)).toBe("foreign");
});
