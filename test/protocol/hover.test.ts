import { expect, test } from "vitest";
import { functionNames } from "../../server/salt/editor/reference/functions.ts";
import summaries from "../../server/salt/editor/reference/summaries.json" with { type: "json" };
import { atCursor } from "./cursor.ts";
import { FORMULA, IMPORT_MAP } from "./formula.ts";

async function hover(text: string, name = "salt/app.sls") {
  const { ask } = await atCursor({ ...FORMULA, [name]: text });
  return (await ask("hover"))?.contents.value;
}

test("a state function has a summary, its versions, Salt's page and its signature", async () => {
  const [summary, versions, signature] = (await hover("a:\n  file.sym‸link: []")).split("\n\n");
  expect(summary).toBe(summaries.states["file.symlink"]);
  expect(versions).toBe(
    "In Salt 3006 and 3008. [Salt's page](https://docs.saltproject.io/en/latest/ref/states/all/salt.states.file.html#salt.states.file.symlink)",
  );
  expect(signature).toMatch(/^```python\nfile\.symlink\(name, target, force=False/);
});

test("a hundred state functions have a summary, and each summary has its function", () => {
  expect(Object.keys(summaries.states).length).toBeGreaterThanOrEqual(100);
  for (const family of ["states", "modules"] as const)
    expect(functionNames(family, ["3006", "3008"])).toEqual(expect.arrayContaining(Object.keys(summaries[family])));
});

test("an expression has its value on each kind of host", async () => {
  expect(await hover(`${IMPORT_MAP}a:\n  service.running:\n    - name: {{ map.ser‸vice }}`)).toBe(
    "**Debian, RedHat, Suse, Windows, MacOS**: `salt-minion`\n\n**FreeBSD**: `salt_minion`",
  );
});

test.each([
  ["a:\n  zabbix_host.pre‸sent: []", "In Salt 3006, **not in 3008**"],
  ["a:\n  pkg:\n    - inst‸alled", "pkg.installed(name"],
  ["a:\n  file.managed:\n    - make‸dirs: true", "Its default in `file.managed` is `False`."],
  ["a:\n  file.symlink:\n    - tar‸get: /b", "`file.symlink` requires it."],
  ["a:\n  cmd.run:\n    - onch‸anges:", summaries.requisites.onchanges],
  ["a:\n  cmd.run:\n    - watch_‸in:", "Adds `watch` on this state to each state listed."],
  ["a:\n  cmd.run:\n    - require:\n      - file: site-s‸hop", "`site-shop` (`file.managed` in `web/init.sls`)"],
  ["ext‸end:", summaries.directives.extend],
  ["{% for n in [1, 2] %}\na{{ n‸ }}: test.nop\n{% endfor %}", "**Every host**: `1`, `2`"],
  ["{% set po‸rt = 40 * 2 %}", "**Every host**: `80`"],
  ["{% if grains.os_family =‸= 'Suse' %}", "**Suse**: `True`"],
  ["a: {{ salt['cmd.r‸un']('ls') }}", "a value that only the minion knows"],
  ["a: {{ salt['cmd.r‸un']('ls') }}", "cmd.run(cmd"],
  ["a: {{ pillar.web.po‸rt }}", "Set in `pillar/web.sls`."],
  ["a: {{ salt['pillar.get']('web:po‸rt', 81) }}", "`81`, or a value that only the minion knows"],
  ["a: {{ 'b' | yaml_enc‸ode }}", summaries.filters.yaml_encode],
  ["include: [w‸eb]", "`web/init.sls`"],
  [`${IMPORT_MAP}{% macro m() %}{{ map.ser‸vice }}{% endmacro %}`, "**FreeBSD**: `salt_minion`"],
  ["a: {{ tpl‸file }}", "`app.sls`"],
  [`${IMPORT_MAP}{{ own‸ed('a') }}`, "`macro owned(user, mode='0644')`"],
  [`${IMPORT_MAP}{% if x %}\na: {{ map.paths.co‸nf }}\nb: {{ half`, "**FreeBSD**: `/usr/local/etc/salt`"],
  ["{% set a = '![x](http://example.com/`)' %}{{ ‸a }}", "`` ![x](http://example.com/`) ``"],
])("%j says %j", async (text, words) => {
  expect(await hover(text)).toContain(words);
});

test.each(["a:\n  no.su‸ch: []", "a:\n  cmd.run:\n    - name: l‸s", "{# a‸ #}"])("%j has none", async (text) => {
  expect(await hover(text)).toBeUndefined();
});

test("settings are explained by their schema, and rules by their summary", async () => {
  expect(await hover("salt‸Version: '3006.25'", "belay.yaml")).toMatch(/minions/);
  expect(await hover("rules:\n  salt/restart-in‸-run: off", "belay.yaml")).toMatch(/restart/);
});
