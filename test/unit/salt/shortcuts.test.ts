import { expect, test } from "vitest";
import { renderFile } from "../../../server/salt/render/render.ts";
import { highstatesOf } from "../../../server/salt/tree/top.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";
import { renderingsOf } from "../jinja/render.ts";

const ATOMS = `* web1 web2 db1 web* w*1 *1 *eb* web[12] db? L@web1,db1 L@web2,db* G@role:a G@role:b I@tls:1 E@web.*
  G@os_family:Debian G@kernel:Windows G@os:Ubuntu`.split(/\s+/);

function targetOf(dice, depth) {
  const part = () => targetOf(dice, depth - 1);
  const forms = [() => `${part()} and ${part()}`, () => `( ${part()} or ${part()} )`, () => `not ${part()}`];
  return depth > 0 && dice.fraction() < 0.6 ? dice.pick(forms)() : dice.pick(ATOMS);
}

test("the index of targets gives the highstates that holding each against all gives", () => {
  for (let seed = 0; seed < 50; seed++) {
    const dice = new Dice(seed);
    const targets = new Set(Array.from({ length: 8 }, () => targetOf(dice, 2)));
    const files = { "top.sls": `base:\n${[...targets].map((target, n) => `  '${target}': [s${n}]\n`).join("")}` };
    const highstates = (exhaustive) =>
      highstatesOf(workspaceOf(files, { exhaustive }), ROOT).map(
        ({ hosts, includes }) => `${hosts}: ${includes.map(({ sls }) => sls)}`,
      );
    expect(highstates(false), files["top.sls"]).toEqual(highstates(true));
  }
});

const BASE = `{% set base = {'os': grains.os_family, 'list': [1], 'inner': {'a': 1} } %}
{% if pillar.get('b') %}{% do base.inner.update({'a': 2}) %}{% endif %}`;

/** What a second import, or the file between and after its imports, may do with the first one's data. */
const MOVES = [
  "",
  "{% do base.list.append(2) %}",
  "{% do base.inner.update({'a': 9}) %}",
  "{% if pillar.get('c') %}{% do base.list.append(3) %}{% endif %}",
  "{% set held = base.inner %}",
  "{% set held = {'count': base.list | length, 'a': base.inner.a} %}",
  "{% set held = {'os': base.os} %}",
  "{% set held = salt['defaults.deepcopy'](base) %}",
  "{% do grains.update({'os_family': 'Other'}) %}",
];
const SHOWN = ["{{ held }} {{ base }}", "{{ base.list }} {{ base.inner }}", "{{ held }}"];

test("reused imports, and hosts that share a rendering, give the texts that rendering everything gives", () => {
  for (let seed = 0; seed < 80; seed++) {
    const dice = new Dice(seed);
    const first = "{% from 'base.jinja' import base %}";
    const files = { "base.jinja": BASE, "map.jinja": `${first}{% set held = 0 %}${dice.pick(MOVES)}` };
    const between = dice.fraction() < 0.8 ? first + dice.pick(MOVES) : "";
    const branches = "{% if pillar.x == 1 %}1{% elif pillar.x == 2 %}2{% endif %}";
    const source = `${between}{% from 'map.jinja' import held %}${first}${dice.pick(MOVES)}${branches}${dice.pick(SHOWN)}`;
    const texts = (exhaustive) =>
      renderingsOf(source, { files, exhaustive }).map(({ hosts, text, guessed }) => `${hosts} ${guessed} ${text}`);
    expect(texts(false), `${files["map.jinja"]}\n${source}`).toEqual(texts(true));
  }
});

test("a grain that a map stores is the host's own when it is used, even after the grains have changed", () => {
  const source = "{% set map = {'os': grains.os_family} %}{% do grains.update({'os_family': 'X'}) %}{{ map.os }}";
  for (const { hosts, text } of renderingsOf(source)) expect(hosts).toEqual([text]);
});

test.for([
  ["tpldir.split('/')[0]", ["web", "web", "db"]],
  ["tpldir.split('/')[0] ~ tpldir", ["webweb/a", "webweb/b", "dbdb/a"]],
  ["tpldir.split('/')[1]", ["a", "b", "a"]],
  ["tpldir.split('b')[0]", ["we", "we", "d"]],
])("a map that is shared between folders still gives each its own %s", ([expression, expected]) => {
  const names = ["web/a", "web/b", "db/a"];
  const source = "{% from 'map.jinja' import root with context %}{{ root }}";
  const workspace = workspaceOf({
    "map.jinja": "{% from 'inner.jinja' import found with context %}{% set root = found %}",
    "inner.jinja": `{% set found = ${expression} %}`,
    ...Object.fromEntries(names.map((name) => [`${name}/init.sls`, source])),
  });
  const textOf = (name) => renderFile(workspace, { path: `${ROOT}/${name}/init.sls`, roots: [ROOT] })[0].text.trim();
  expect(names.map(textOf)).toEqual(expected);
});
