import { missingInclude } from "../../../../server/salt/rules/structure/missing-include.ts";
import { missingSource } from "../../../../server/salt/rules/structure/missing-source.ts";
import { syntax } from "../../../../server/salt/rules/structure/syntax.ts";
import { casesOf } from "./cases.ts";

// Mistakes that show only with the tree's own pillar.

const given = (pillar: string, text: string, more = {}) => ({
  files: {
    "web.sls": text,
    "top.sls": "base: {}",
    "pillar/top.sls": "base: {'*': [web]}",
    "pillar/web.sls": pillar,
    ...more,
  },
});
const loop = (head: string, mark = "") =>
  `{% for ${head} %}${mark && `  # warning: ${mark}`}\n{{ name }}: test.nop\n{% endfor %}`;
const printing = (tag: string, mark = "") =>
  `a:\n  test.nop:\n    - text: |\n        {{ ${tag} }}${mark && `  # warning: ${mark}`}`;
const KEY = "key: |\n  first line\n  second line\n";

const FAILURES = {
  "a list that is read as a mapping": given(
    "users: [ann]",
    loop("name, user in pillar.users.items()", "'list object'"),
  ),
  "a mapping that is read as pairs": given(
    "users: {alice: 1}",
    loop("name, user in salt['pillar.get']('users', {})", "unpack"),
  ),
  "a value that a table lacks": given(
    "size: huge",
    "{% set cores = {'small': 1, 'large': 8}[pillar.size] %}\na-{{ cores + 1 }}: test.nop  # warning: huge",
  ),
  "a value that only one system reads": {
    ...given(
      "group: wheel",
      "a-{{ pillar.group.id if grains.kernel == 'FreeBSD' else 0 }}: test.nop  # warning: On FreeBSD hosts",
    ),
    objects: [],
  },
  "several lines with no indent": given(KEY, printing("pillar.key", "breaks the YAML")),
  "a password that is no plain scalar": given(
    "db: {password: '*secret'}",
    "a:\n  test.nop:\n    - password: {{ pillar.db.password }}  # warning: breaks the YAML",
  ),
  "an id that two loops write": given(
    "admins: [ann]\nguests: [ann]",
    `${loop("name in pillar.admins")}\n${loop("name in pillar.guests").replace("nop", 'nop  # warning: "ann" is written twice')}`,
  ),
  "one host's pillar among others": {
    files: {
      ...given("users: {ann: 1}", loop("name, user in pillar.users.items()", "'list object'")).files,
      "pillar/top.sls": "base: {'db*': [web], '*': [other]}",
      "pillar/other.sls": "users: [bob]",
    },
  },

  "quiet: a mapping that is read as one": given("users: {ann: 1}", loop("name, user in pillar.users.items()")),
  "quiet: several lines with an indent": given(KEY, printing("pillar.key | indent(8)")),
  "quiet: a template that asks for the type": given(
    "users: [ann]",
    `{% if pillar.users is mapping %}\n${loop("name, user in pillar.users.items()")}\n{% endif %}`,
  ),
  "quiet: a default that a later file replaces": given(
    "site: {users: False}",
    loop("name, user in pillar.site.users.items()"),
    { "pillar/top.sls": "base: {'*': [web, host]}", "pillar/host.sls": "site: {users: {ann: 1}}" },
  ),
  "quiet: a file that is included under a key": given(
    "include:\n  - ftp: {key: ftp}\nusers: {ann: 1}",
    loop("name, user in pillar.users.items()"),
    { "pillar/ftp.sls": "users: [bob]" },
  ),
  "quiet: a default that pillar itself takes": {
    ...given("slots: {{ grains.get('slots', 'none') }}", printing("pillar.slots + 1")),
    skipsSalt: true,
  },
  "quiet: a key that other pillar may add": {
    ...given("db: {host: a}", printing("pillar.db.port + 1")),
    skipsSalt: true,
  },
  "quiet: a blank that other pillar may fill": {
    ...given("users:", loop("name, user in pillar.users.items()")),
    skipsSalt: true,
  },
  "quiet: an encrypted value": {
    ...given("key: |\n  -----BEGIN PGP MESSAGE-----\n  abc\n", printing("pillar.key")),
    skipsSalt: true,
  },
  "quiet: two keys that go together in each host's file": {
    files: {
      ...given(
        "kind: list\nusers: [ann]",
        `{% if pillar.kind == 'map' %}\n${loop("name, user in pillar.users.items()")}\n{% endif %}`,
      ).files,
      "pillar/top.sls": "base: {'*': [web], 'db*': [other]}",
      "pillar/other.sls": "kind: map\nusers: {bob: 1}",
    },
  },
};

const including = (mark = "") => `include:\n  - roles.{{ pillar.role }}${mark && `  # warning: ${mark}`}`;
const ROLE = { "roles/nginx.sls": "a: test.nop" };

const INCLUDES = {
  "a slip in pillar": given("role: ngnix", including('"roles.nginx"'), ROLE),
  "quiet: a name that is there": given("role: nginx", including(), ROLE),
};

const delivering = (mark = "") =>
  `{{ opts.cachedir }}/{{ saltenv }}-a:\n  file.managed:\n    - source: salt://files/{{ pillar.site }}.conf${mark && `  # warning: ${mark}`}`;
const SITE = { "files/shop.conf": "" };

const SOURCES = {
  "a slip in pillar": given("site: shpo", delivering('"files/shop.conf"'), SITE),
  "quiet: a file that is there": given("site: shop", delivering(), SITE),
};

export const PILLAR_CASES = casesOf([
  [syntax, FAILURES],
  [missingInclude, INCLUDES],
  [missingSource, SOURCES],
]);
