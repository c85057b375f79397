import { expect, test } from "vitest";
import { Dice } from "../support/dice.ts";
import { connect } from "./client.ts";
import { FORMULA } from "./formula.ts";
import { sweep } from "./sweep.ts";

const STATES = `#!jinja|yaml
{%- from tpldir ~ "/map.jinja" import map as m, owned with context %}
include: [.tls, {base: web}]
{%- for name, site in salt['pillar.get']('web:sites', {}) | dictsort if site is mapping %}
"é😀-{{ name }}": &site
  file.managed:
    - source: salt://{{ slspath }}/files/site.conf?saltenv=base # {{ m.paths['conf'] }}
{{ owned(site.get('user', 'www')) }}
    - contents: |
        {% raw %}{{ a }}{% endraw %}
    - watch_in: [service: nginx, {sls: web}]
{%- else %}{# none #}
{%- endfor %}
restart: {cmd.run: [name: service salt-minion restart]}
extend:
  nginx:
    service:
    - running
`;

const SAMPLES = {
  "salt/web/sites.sls": STATES,
  "salt/web/windows.sls": `\uFEFF${STATES.replaceAll("\n", "\r\n")}`,
  "salt/web/map.jinja": FORMULA["salt/web/map.jinja"],
  "salt/top.sls": "base:\n  'G@os:{{ grains.os }}':\n    - match: compound\n    - web\n",
  "pillar/web.sls": "{% load_yaml as a %}\nb: 1\n{% endload %}\nweb:\n  <<: {{ a | json }}\n  sites: {shop: {}}\n",
  "belay.yaml": "roots: [salt]\nrules:\n  salt/syntax: off\nconnections:\n  prod: {via: ssh, host: a}\n",
};

const PREFIXES = 20;

test.each(Object.entries(SAMPLES))("no request fails in prefixes of %s", async (name, text) => {
  const client = await connect({ ...FORMULA, ...SAMPLES });
  await client.open(name);
  const dice = new Dice(8);
  for (const length of [0, text.length, ...Array.from({ length: PREFIXES }, () => dice.below(text.length))]) {
    const { faults } = await sweep(client, name, text.slice(0, length), [length, dice.below(length + 1)]);
    expect(faults).toEqual([]);
  }
});
