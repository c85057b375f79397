import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";

const IMPORT = '{% from "map.jinja" import map with context %}\n';
const times = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join("");
const watched = (name, id = "agent") => `
${id}-conf: {file.managed: [{name: /etc/${id}.conf}]}
${id}: {service.running: [{name: "${name}"}, {watch: [{file: ${id}-conf}]}]}
`;

/** An `if` with `count` branches on a pillar key. */
const chain = (key, count, body) =>
  `${times(count, (n) => `{% ${n ? "elif" : "if"} pillar.get('${key}') == 'v${n}' %}\n${body(n)}\n`)}{% endif %}\n`;

/** A map that names the minion's service only in the last of its branches. */
const mapOf = (count) =>
  `{% set map = {'service': 'nginx'} %}\n${chain("role", count, (n) => `{% do map.update({'service': '${n === count - 1 ? "salt-minion" : `app${n}`}'}) %}`)}`;

const ownBranches = (count) => chain("mode", count, (n) => `mode${n}: test.nop`);
const SERVICE = watched("{{ map.service }}");

test.for([
  ["the sixth branch of a map", { "map.jinja": mapOf(6), "a.sls": IMPORT + SERVICE }],
  ["the 60th branch of a map", { "map.jinja": mapOf(60), "a.sls": IMPORT + SERVICE }],
  [
    "a map's second branch, after six of the file's own",
    { "map.jinja": mapOf(2), "a.sls": IMPORT + ownBranches(6) + SERVICE },
  ],
  [
    "a branch after a long loop in a map",
    {
      "map.jinja": `{% set ports = [] %}{% for n in range(5000) %}{% do ports.append(n) %}{% endfor %}${mapOf(2)}`,
      "a.sls": IMPORT + SERVICE,
    },
  ],
  [
    "a map's branch that only one of the file's own branches uses",
    { "map.jinja": mapOf(9), "a.sls": IMPORT + chain("mode", 9, (n) => (n === 4 ? SERVICE : `mode${n}: test.nop`)) },
  ],
  [
    "the same through a variable, beside a branch on the map's own key",
    {
      "map.jinja": mapOf(7),
      "a.sls": `${IMPORT}{% set name = map.get('service') %}${chain("role", 2, (n) => `role${n}: test.nop`)}{% if pillar.get('manage') %}${watched("{{ name }}")}{% endif %}`,
    },
  ],
  [
    "the same through a macro of another file",
    {
      "map.jinja": mapOf(7),
      "lib.jinja": `${IMPORT}{% macro service() %}${SERVICE}{% endmacro %}`,
      "a.sls": "{% from 'lib.jinja' import service %}{% if pillar.get('manage') %}{{ service() }}{% endif %}",
    },
  ],
  [
    "a switch that is the first of thirty pillar defaults",
    {
      "map.jinja": `{% set map = {${times(30, (n) => `'k${n}': salt['pillar.get']('app:k${n}', False), `)}} %}`,
      "a.sls": `${IMPORT}{% if map.k0 %}${watched("salt-minion")}{% endif %}`,
    },
  ],
  [
    "a condition that differs from the one before it only in a seventh item",
    {
      "a.sls": `{% if salt.my.has([1, 2, 3, 4, 5, 6, 7]) %}{% elif salt.my.has([1, 2, 3, 4, 5, 6, 8]) %}${watched("salt-minion")}{% endif %}`,
    },
  ],
  [
    "the bottom of known data, for a macro that also hands on an unknown",
    {
      "a.sls": `{% macro down(node, user) %}{% if node.child is defined %}{{ down(node.child, user) }}{% else %}${watched("{{ node.name }}")}{% endif %}{% endmacro %}
{% if pillar.get('on') %}{{ down({'child': {'child': {'child': {'child': {'name': 'salt-minion'} } } } }, pillar.user) }}{% endif %}`,
    },
  ],
])("a mistake is found in %s", ([, files]) => {
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual(["salt/restart-in-run"]);
});

test("a map's branch is not put together with one of the file's own that rules it out", () => {
  const own = `{% if pillar.get('role') == 'v0' %}${SERVICE}{% endif %}`;
  expect(findingsIn({ "map.jinja": mapOf(7), "a.sls": IMPORT + own })).toEqual([]);
});

const clashing = (top) => ({ "top.sls": `base:\n${top}`, "a.sls": "x: test.nop", "b.sls": "x: test.nop" });

test.for([
  ["the 17th minion of a list", `L@${times(16, (n) => `m${n},`)}last`],
  ["the 2,000th minion of a list", `L@${times(1999, (n) => `m${n},`)}last`],
  ["the 150th alternative", `${times(149, (n) => `m${n} or `)}last`],
  ["the last of many combinations", `L@${times(30, (n) => `m${n},`)}last and ( G@site:a or G@site:b )`],
])("two targets meet on %s", ([, target]) => {
  const found = findingsIn(
    clashing(
      `  '${target}':\n    - a\n  'L@last,other and not m*':\n    - b`.replace(/^ {2}('[^']{900,}'):/, "  ? $1\n  :"),
    ),
  );
  expect(found.map(({ rule }) => rule)).toEqual(["salt/duplicate-id"]);
});

const ENDLESS = "{{ 'a' * 10 ** 10 }}";

test.for([
  ["a rendering in a branch", { "a.sls": `{% if pillar.get('x') %}a: ${ENDLESS}{% endif %}` }],
  ["a rendering of an import", { "map.jinja": `{% if pillar.get('x') %}${ENDLESS}{% endif %}`, "a.sls": IMPORT }],
  [
    "a state that it cuts off before its guard",
    { "a.sls": `a:\n  cmd.run:\n    - name: systemctl restart salt-minion\n    - cwd: ${ENDLESS}\n    - bg: true` },
  ],
  ["an expression", { "a.sls": `a: {{ ${"'x' if false else ".repeat(160)}'test.nop' }}` }],
  ["nested blocks", { "a.sls": `${"{% with a = 1 %}".repeat(110)}a: test.nop${"{% endwith %}".repeat(110)}` }],
  ["YAML", { "a.sls": `a: ${"[".repeat(210)}${"]".repeat(210)}` }],
  ["imported YAML", { "d.yaml": `${"[".repeat(210)}${"]".repeat(210)}`, "a.sls": "{% import_yaml 'd.yaml' as d %}" }],
  [
    "a target",
    { "top.sls": `base:\n  '${times(14, (n) => `( I@a${n}:1 or I@b${n}:1 ) and `)}web*': [a]`, "a.sls": "x: test.nop" },
  ],
])("a limit on %s gives one note, and nothing else", ([, files]) => {
  expect(findingsIn(files)).toMatchObject([{ severity: "info", message: expect.stringContaining("not checked") }]);
});

const USERS = "{% for name, uid in pillar.get('users', {}).items() %}\n{{ name }}: test.nop\n{% endfor %}\n";

/** Two state files, and a pillar file for each host. The last host's has a list for a mapping. */
const hostPillars = (count) => ({
  "top.sls": "base: {}",
  "a.sls": USERS,
  "b.sls": USERS,
  "pillar/top.sls": `base:\n${times(count, (n) => `  h${n}: [h${n}]\n`)}`,
  ...Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`pillar/h${n}.sls`, n < count - 1 ? `users: {u${n}: 1}` : "users: [x]"]),
  ),
});

test("state files are tried with 30 pillar files, and one note tells of the 31st", () => {
  expect(findingsIn(hostPillars(30))).toMatchObject([{ severity: "warning" }, { severity: "warning" }]);
  expect(findingsIn(hostPillars(31))).toMatchObject([
    { severity: "info", message: expect.stringContaining("30 differing pillar files") },
  ]);
});

test("a map that holds one list many times over is compared in no time", () => {
  const doubling = "{% set n = namespace(l=[]) %}{% for _ in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}";
  const files = {
    "map.jinja": `${doubling}{% set map = n.l %}{% if pillar.get('x') %}{% endif %}`,
    "a.sls": `${IMPORT}{% if pillar.get('y') %}a{{ map | length }}: test.nop{% endif %}`,
  };
  expect(findingsIn(files)).toEqual([]);
});
