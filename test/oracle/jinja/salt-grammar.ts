import { type Grammar, lines } from "../../support/jinja-generator.ts";

export const GRAINS = {
  os_family: "Debian",
  os: "Ubuntu",
  osmajorrelease: 24,
  roles: ["db", "web"],
  site: { rack: 4 },
};

export const PILLAR = {
  app: { name: "shop", ports: [80, 443], tls: { on: true, key: null }, users: [{ ann: { uid: 1 } }, { bob: 2 }] },
  site: { rack: 9, row: "c" },
  user: "not the minion's",
  master: { zone: "eu" },
  empty: {},
};

const PLACE = "{{ [sls, slspath, sls_path, slsdotpath, slscolonpath, tpldir, tplfile, tpldot, saltenv] }}";

export const FILES = {
  "f/defaults.yaml": "a: {b: 1, l: [1]}\nmode: 0644\nos: {{ grains.os }}\nx: &x {k: 1.50}\ny: *x\n",
  "f/g/defaults.yaml": "a: {b: 7}\n",
  "f/data.json": '{"a": [1, 2.0, null, "\\u00e9"]}',
  "f/place.jinja": `{% set place = tpldir %}${PLACE}`,
  "f/g/place.jinja": `{% set place = 'g:' ~ tpldir %}${PLACE}`,
  "lib/place.jinja": `{% set place = 'lib:' ~ tpldir %}${PLACE}`,
  "lib/outer.jinja": "{% from './place.jinja' import place as inner %}{% set place = [inner, tpldir] %}",
  "place.jinja": `{% set place = 'top:' ~ tpldir %}${PLACE}`,
};

/** Data is copied before it is changed, since the real minion keeps its pillar from one case to the next. */
export const SALT: Grammar = {
  S: [
    lines(String.raw`'' § 'a' § 'a b' § "it's" § 'yes' § '1' § '1.5' § '0644' § 'a: b' § 'a:b' § '- x' § '#x' § 'é' § 'l1\nl2' § 'null'
      'salt-3006.25' § '[x]' § '2024-01-02' § ' pad' § 'a,b' § '<&>' § '*' § 'C:\\salt' § '1e3' § '-' § '12:30'`),
    [],
  ],
  K: [
    lines(`'app' § 'app:name' § 'app:ports' § 'app:ports:1' § 'app:ports:5' § 'app:tls' § 'app:tls:key' § 'app:users:ann:uid'
      'app:users:0' § 'app:name:x' § 'site' § 'site:rack' § 'site:row' § 'zone' § 'nothing' § 'nothing:x' § 'empty' § 'roles' § 'os'`),
    [],
  ],
  B: [["true", "false"], []],
  L: [lines("[] § [1, 2, 1] § [80, 22] § ['b', 'A', 'a'] § [[1, none], [2, [3]]]"), lines("[<S>, <S>] § [<J>, 1]")],
  D: [
    lines("{} § {'a': 1} § {'tls': {'on': false, 'ca': 'x'}, 'ports': [22, 80]} § {'a': {'b': 2, 'l': [2]}}"),
    lines("{'a': <J>, 'b': <J>} § {'a': <D>, 'ports': <L>} § {<S>: <J>}"),
  ],
  J: [lines("none § 1 § 2.5 § true § <S>"), lines("<S> § <L> § <D>")],
  TABLE: [
    lines(`{'Debian': <D>, 'default': <D>, 'common': <D>} § {'Deb*': <D>, 'Ubu?tu': <D>, 24: <D>} § {'web': <D>, 'db': none, 'default': <D>}
      {'[A-E]*': <D>, '*': <D>, 'common': <D>} § {'RedHat': <D>, 'shop': <D>}`),
    [],
  ],
  R: [
    lines(
      String.raw`'a' § '^s' § '(\\d+)\\.(\\d+)$' § '(?P<n>[a-z]+)(x)?' § '(?i)A' § '\\s+' § '[^]a]' § 'l\\d$' § '\\Aa|b\\Z' § '.{,2}'`,
    ),
    [],
  ],
  V: [
    ["<J>"],
    lines(String.raw`salt['pillar.get'](<K>) § salt.pillar.get(<K>, <J>) § salt['pillar.get'](<K>, <D>, merge=true, merge_nested_lists=<B>)
      salt['pillar.get'](<K>, default=<L>, merge=true) § salt['pillar.get']('app/tls/on', delimiter='/') § pillar.get(<K>) § pillar.get(<K>, 1)
      salt['grains.get'](<K>) § salt['grains.get'](<K>, <J>) § salt['config.get'](<K>) § salt['config.get'](<K>, <J>)
      salt['config.get'](<K>, omit_grains=true) § salt['pillar.item'](<K>) § salt['grains.item']('os', <K>)
      salt['grains.filter_by'](<TABLE>) § salt['grains.filter_by'](<TABLE>, merge=<D>, base='common')
      salt['grains.filter_by'](<TABLE>, grain='roles', default='common') § salt['grains.filter_by'](<TABLE>, 'osmajorrelease', <D>)
      salt['grains.filter_by'](<TABLE>, 'os') § salt['pillar.filter_by'](<TABLE>, 'app:name')
      salt['defaults.merge'](<D>, <D>, merge_lists=<B>, in_place=<B>) § salt['defaults.merge'](<D>, none) § salt['defaults.deepcopy'](<J>)
      salt['defaults.update']({'n': <D>, 'm': none}, <D>) § salt['slsutil.merge'](<D>, <D>, merge_lists=<B>)
      salt['slsutil.merge'](<D>, <D>, strategy='overwrite') § salt['slsutil.update'](<D>, <D>, <B>) § salt['slsutil.merge_all']([<D>, <D>, <D>])
      salt['file.join']('/a', <S>, 'b/') § salt['file.basename']('/a/b.c') § salt['file.dirname']('/a//b.c')
      <J>|json § <D>|json(false, 2) § <J>|tojson § (<J>|yaml ~ '')|load_yaml § (<J>|yaml(false) ~ '')|load_yaml § (<J>|json)|load_json
      <S>|yaml_dquote § <S>|yaml_squote § <S>|yaml_encode § 1.5|yaml_encode § none|yaml_encode § <S>|quote § <J>|to_bool § <J>|sequence
      {'a': [1, {'b': 'x y', 'c': []}], 'd': {'e': none, 'f': [[1, 2]]}}|yaml(<B>) § {'a': [1], 'b': 'yes'}|dict_to_sls_yaml_params
      <S>|to_num § <J>|is_list § <J>|is_iter § <J> is list § <S> is match(<R>) § <S>|regex_search(<R>) § <S>|regex_match(<R>, true)
      <S>|regex_replace(<R>, '$\\g<0>\\n', multiline=<B>) § <S>|regex_replace('(.)(.)', '\\2\\1') § <S>|regex_escape § <L>|unique § <L>|min § <L>|max
      [1, 2]|avg § <L>|union(<L>) § <L>|intersect(<L>) § <L>|difference(<L>) § <L>|symmetric_difference(<L>) § <L>|flatten § <L>|flatten(1, true)
      [<S>, <S>]|sorted_ignorecase § <L>|exactly_one_true § <L>|exactly_n_true(2) § 'a'|substring_in_list([<S>]) § <S>|contains_whitespace
      pillar|traverse(<K>) § pillar|traverse(<K>, <J>) § {80: 'n'}|traverse('80') § <D>|set_dict_key_value('a:z', <J>) § <J>|skip
      <D>|update_dict_key_value('n:m', <D>) § <D>|append_dict_key_value('ports', 1) § <D>|extend_dict_key_value('n:l', <L>)
      <S>|method_call('split', ' ') § '/a/'|path_join('b', 'c') § <S>|base64_encode § <S>|base64_encode|base64_decode § <S>|md5 § <S>|sha256
      raise('no') § odict([('a', 1)]).a § salt['defaults.get']('f/g:a:b', 0)`),
  ],
  NAME: [
    lines(
      "'./place.jinja' § '../place.jinja' § 'lib/place.jinja' § 'f/place.jinja' § 'lib/outer.jinja' § 'place.jinja'",
    ),
    [],
  ],
  CONTEXT: [["", "with context"], []],
  IMPORT: [
    lines(`{% from <NAME> import place <CONTEXT> %}{{ place }} § {% import <NAME> as t <CONTEXT> %}{{ t }} § {% include <NAME> %}
      {% import_text <NAME> as t <CONTEXT> %}{{ t }} § {% import_yaml 'f/defaults.yaml' as t %}{% do t.x.update(z=1) %}{{ t.x }}{{ t.mode }}{{ t.os }}
      {% import_json 'f/data.json' as t %}{{ t }} § {% load_yaml as t %}a: [yes, 1_0, 1.10, ~]{% endload %}{{ t }} § ${PLACE}
      {% profile as 'p' %}{% set t = 1 %}{{ t }}{% endprofile %} § {% load_text as t %} a {% endload %}{{ t }}`),
    [],
  ],
  FILE: [
    ["{{ <V> }}"],
    [
      ...Array(12).fill("{{ <V> }}"),
      "<IMPORT>\n<IMPORT>\n<IMPORT>\n",
      "{% set d = <D> %}{% do salt['defaults.merge'](d, <D>) %}{% do salt['grains.filter_by']({'default': d}, merge=<D>) %}{{ d }}",
      '#jinja2: {"trim_blocks": true, "lstrip_blocks": true}\n  {% if true %}\n<IMPORT>\n  {% endif %}\n',
    ],
  ],
};
