const naming = (expression: string, mark = "") => `a-{{ ${expression} }}: test.nop${mark && `  # warning: ${mark}`}`;
const slip = (wrong: string, right: string, mark: string) => ({ files: naming(wrong, mark), fixed: naming(right) });

const MAP = {
  "map.jinja":
    "{% set db = salt['grains.filter_by']({'default': {'owner': 'dba'}}, merge=salt['pillar.get']('db', {})) %}",
};
const IMPORT = "{% from 'map.jinja' import db with context %}\n";
const PILLAR = { "pillar/top.sls": "base: {'*': [mail]}", "pillar/mail.sls": "mail: {relay: mx1}" };
const withPillar = (text: string, more = {}) => ({ "web.sls": text, "top.sls": "base: {}", ...PILLAR, ...more });

export const SLIPS = {
  "quiet: a wrong grain in a block that is commented out": `
    a: test.nop
    #{% if grains.os_family == 'Redhat' %}
    #b: test.nop
    #{% endif %}`,
  "a wrong grain in a tag that only hides from YAML": {
    files: "a: test.nop\n#{% if grains.os_family == 'Redhat' %}  # warning: RedHat\nb: test.nop\n#{% endif %}",
    fixed: "a: test.nop\n#{% if grains.os_family == 'RedHat' %}\nb: test.nop\n#{% endif %}",
    skipsSalt: true,
  },
  "a filter": slip("'A' | lowr", "'A' | lower", 'Did you mean "lower"'),
  "a short filter": slip("[1] | yml | length", "[1] | yaml | length", 'Did you mean "yaml"'),
  "a function": slip("salt['pillar.gte']('a', 1)", "salt['pillar.get']('a', 1)", '"pillar.get"'),
  "a test": slip("1 is defnied", "1 is defined", '"defined"'),
  "has_key, for a function of Salt": slip("salt.has_key('a.b')", "('a.b' in salt)", "Python 2"),
  "has_key, for two keys": {
    files: `${naming("pillar.has_key('a')", "Python 2")}\n{% do grains.has_key('b') %}`,
    fixed: `${naming("('a' in pillar)")}\n{% do ('b' in grains) %}`,
  },
  "a function's module": slip("salt.pilar.get('a', 1)", "salt.pillar.get('a', 1)", '"pillar.get"'),
  "a method of known text": slip("'a'.startwith('a')", "'a'.startswith('a')", '"startswith"'),
  "a grain": slip("grains['os_famliy']", "grains['os_family']", '"os_family"'),
  "a grain with no underscore": slip("grains.osfamily", "grains.os_family", '"os_family"'),
  "a grain with a default": { ...slip("grains.get('kernal', 1)", "grains.get('kernel', 1)", '"kernel"'), objects: [] },
  "Python 2, twice in a file": {
    files: `${naming("pillar.iteritems() | length", 'Write "items"')}\n{% do pillar.iteritems() %}`,
    fixed: `${naming("pillar.items() | length")}\n{% do pillar.items() %}`,
  },
  "a release that is joined to a text": slip(
    "'el' + grains['osmajorrelease']",
    "'el' + grains['osmajorrelease'] | string",
    "is a number",
  ),
  "quiet: a sum with a release": naming("1 + grains['osmajorrelease']"),
  "a key of a map": {
    files: { "web.sls": IMPORT + naming("db.ownr", '"owner"'), ...MAP },
    fixed: IMPORT + naming("db.owner"),
  },
  "a key of the tree's pillar": {
    files: withPillar(naming("salt['pillar.get']('mail:rleay', 1)", '"relay"')),
    fixed: naming("salt['pillar.get']('mail:relay', 1)"),
    skipsSalt: true,
  },
  ...Object.fromEntries(
    [
      ["a family in the wrong case", "grains.os_family == 'Redhat'", "grains.os_family == 'RedHat'", '"RedHat"'],
      ["a system for a family", "grains['os_family'] != 'Ubuntu'", "grains['os_family'] != 'Debian'", '"Debian"'],
      ["a system in a list", "grains.os in ['ubuntu', 'Arch']", "grains.os in ['Ubuntu', 'Arch']", '"Ubuntu"'],
      ["a release as text", "grains.osmajorrelease == '12'", "grains.osmajorrelease == 12", "Leave out the quotes"],
      [
        "a tag in a key",
        "salt['pillar.get']('a:{{ sls }}:b')",
        "salt['pillar.get']('a:' ~ sls ~ ':b')",
        "inside a text",
      ],
      ["a tag in a later key", "pillar.get('a', {}).get('{{ sls }}')", "pillar.get('a', {}).get(sls)", "inside a text"],
      ["a path into the grains", "grains.get('dns:search')", "salt['grains.get']('dns:search')", "as a path"],
    ].map(([title, wrong, right, mark]) => [title, { ...slip(wrong, right, mark), objects: [] }]),
  ),
  ...Object.fromEntries(
    [
      ["pillar.get('mail:relay', 1)", "salt['pillar.get']('mail:relay', 1)", "as a path"],
      ["pillar['mail:relay']", "pillar['mail']['relay']", "as a path"],
      ["salt['pillar.get']('mail.relay')", "salt['pillar.get']('mail:relay')", "for one key"],
    ].map(([wrong, right, mark]) => [
      wrong,
      { files: withPillar(naming(wrong, mark)), fixed: naming(right), skipsSalt: true },
    ]),
  ),
  "a key that an argument names": {
    files: withPillar('/etc/relay:\n  file.managed:\n    - contents_pillar: mail:rleay  # warning: "relay"'),
    fixed: "/etc/relay:\n  file.managed:\n    - contents_pillar: mail:relay",
    skipsSalt: true,
  },
  "quiet: a wrong family beside the right one": naming("grains.os_family in ['Debian', 'Ubuntu']"),
  "quiet: a system that old releases took for a family": naming("grains.os_family == 'Rocky'"),
  "quiet: a release as text and as a number": naming("grains.osmajorrelease in ['12', 12]"),
  "quiet: a grain in lower case": naming("grains.os | lower == 'ubuntu'"),
  "quiet: a key with a colon that is no path": { files: withPillar(naming("pillar.get('mail:25', 1)")) },
  "a function of the tree's own module": {
    files: {
      "web.sls": naming("salt['keyring.gen_secert']()", '"keyring.gen_secret"'),
      "_modules/keyring.py": "def gen_secret():\n    pass\n",
    },
    fixed: naming("salt['keyring.gen_secret']()"),
    skipsSalt: true,
  },
  "a key that the file spells otherwise twice": {
    files: `{% set a = [pillar.backup, pillar.backup] %}\n${naming("pillar.bakcup", '"backup"')}`,
    fixed: `{% set a = [pillar.backup, pillar.backup] %}\n${naming("pillar.backup")}`,
    skipsSalt: true,
  },

  "quiet: keys that differ at the edge of a word": {
    files: `{% set a = {'ssh_key': 1, 'port': 1, 'max_rx': 1} %}\n${naming("[pillar.sshd_key, pillar.sport, pillar.max_tx]")}`,
    skipsSalt: true,
  },
  "quiet: a key that another file reads too": {
    files: { "web.sls": IMPORT + naming("db.ownr"), "other.sls": naming("pillar.db.ownr").replace("a-", "b-"), ...MAP },
    skipsSalt: true,
  },
  "quiet: a module's own function": {
    files: { "web.sls": naming("salt['file.grap']()"), "_modules/file.py": "def grap():\n    pass\n" },
    skipsSalt: true,
  },
  "quiet: a name that is close to none": { files: naming("salt['acme.thing']() | acme"), skipsSalt: true },
  "quiet: a macro of a library": {
    files: {
      "web.sls": `{% import 'lib.jinja' as lib %}\n${naming("lib.spilt()")}`,
      "lib.jinja": "{% macro spilt() %}{% endmacro %}",
    },
  },
  "quiet: a branch for Python 2":
    "{% if grains.get('pythonversion', [3])[0] == 2 %}{% do pillar.iteritems() %}{% endif %}",
  "quiet: minions on Python 2": {
    files: naming("pillar.iteritems()"),
    options: { saltVersion: "2019.2.8" },
    skipsSalt: true,
  },
  "quiet: a grain that a state sets": {
    files: {
      "web.sls": naming("grains.get('cpu_arch', 1)"),
      "grain.sls": "cpu_arch:\n  grains.present:\n    - value: 1",
    },
  },
  "quiet: a key that is asked about": { files: { "web.sls": IMPORT + naming("db.ownr | default(1)"), ...MAP } },
  "quiet: a key that is one letter longer": { files: withPillar(naming("pillar.get('maild', 1)")) },
  "quiet: a key that other pillar has": {
    files: withPillar(naming("salt['pillar.get']('mail:delay', 1)"), { "pillar/spare.sls": "mail: {delay: 1}" }),
  },
};
