import { expect, test } from "vitest";
import { renderingsOf, textsOf } from "./render.ts";

const RUN = "salt['cmd.run']('x')";

test.for([
  [`a-{{ ${RUN} }}-b`, "a-?-b"],
  [`{{ 'salt-' ~ ${RUN} ~ '.service' }}`, "salt-?.service"],
  [`{{ 'v%s!' % ${RUN} }} {{ 'v{}!'.format(${RUN}) }}`, "v?! v?!"],
  [`{{ ['a', ${RUN}] | join(' ') }}`, "a ?"],
  [`{{ ${RUN}.split('.')[0] | int + 1 }}`, "?"],
  [`{{ {'a': 1, 'b': ${RUN}}.a }}`, "1"],
  ["{{ pillar['a']['b'].c }}", "?"],
  ["{{ grains['id'] }} {{ opts.cachedir }} {{ salt['mine.get']('*', 'f') }}", "? ? ?"],
])("an unknown spreads, and known text stays: %s", ([source, text]) => {
  expect(textsOf(source)).toEqual([text]);
});

test("each branch of an unknown condition is taken, and the first rendering is that of an empty pillar", () => {
  const texts = textsOf("{% if pillar.get('a') %}A{% elif pillar.get('b') %}B{% else %}C{% endif %}");
  expect([texts[0], texts.slice(1).sort()]).toEqual(["C", ["A", "B"]]);
});

test("one rendering never contradicts itself", () => {
  const source = "{% if pillar.get('a') %}1{% endif %}{% if not salt['pillar.get']('a') %}2{% endif %}";
  expect(textsOf(source).sort()).toEqual(["1", "2"]);
  expect(textsOf("{% if pillar.a == 'x' %}X{% endif %}{% if pillar.a == 'y' %}Y{% endif %}")).not.toContain("XY");
});

test("a default comes first, and the rendering says that it is a guess", () => {
  const [first] = renderingsOf("{{ salt['pillar.get']('web:port', 80) }}");
  expect(first).toMatchObject({ text: "80", guessed: true });
  expect(renderingsOf("{{ 80 }}")[0].guessed).toBe(false);
});

test("a loop over an unknown also runs once", () => {
  expect(textsOf("{% for k, v in pillar.get('users', {}).items() %}<{{ k }}:{{ v.uid }}>{% endfor %}")).toEqual([
    "",
    "<?:?>",
  ]);
});

test("hosts that get the same text share a rendering", () => {
  const hostsOf = (source) => Object.fromEntries(renderingsOf(source).map(({ text, hosts }) => [text, hosts.join()]));
  expect(hostsOf("{{ grains.kernel }}")).toEqual({
    Linux: "Debian,RedHat,Suse",
    Windows: "Windows",
    Darwin: "MacOS",
    FreeBSD: "FreeBSD",
  });
  expect(hostsOf("{% if grains.os == 'Ubuntu' %}U{% endif %}").U).toBe("Debian");
});

test("given data is complete", () => {
  const data = { grains: { os_family: "Arch" }, pillar: { a: { b: 1 } } };
  const [only, ...others] = renderingsOf(
    "{{ salt['pillar.get']('a:b', 2) }}{{ pillar.get('c') }}{{ grains.get('os', '-') }}",
    data,
  );
  expect([only, others]).toMatchObject([{ text: "1None-", guessed: false, hosts: ["Arch"] }, []]);
  expect(textsOf("{{ pillar['c'] }}", data)).toEqual([expect.stringMatching(/^runtime: .*'c'/)]);
});

test("what one rendering changes in the data, the next does not see", () => {
  const files = { "map.jinja": "{% import_yaml 'defaults.yaml' as map %}", "defaults.yaml": "list: []" };
  const source = "{% from 'map.jinja' import map %}{% do map.list.append(grains.os_family) %}{{ map.list | length }}";
  expect(textsOf(source, { files })).toEqual(["1"]);
});
