import { expect, test } from "vitest";
import { documentsOf } from "../../../server/salt/tree/documents.ts";
import { placeOf, resolveSls } from "../../../server/salt/tree/layout.ts";
import { highstatesOf } from "../../../server/salt/tree/top.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

const STATE = "a: test.nop";
const TOP = "base:\n  '*': [web]";

test.for([
  ["a top file", { "srv/x/top.sls": TOP }, "srv/x/web/init.sls", "web"],
  ["a folder of modules", { "x/_states/a.py": "" }, "x/web/conf.sls", "web.conf"],
  ["a formula", { "x/FORMULA": "" }, "x/salt/minion.sls", "salt.minion"],
  ["the usual name", {}, "deploy/salt/web/conf.sls", "web.conf"],
  ["a state folder that is called salt", { "salt/init.sls": STATE }, "salt/minion.sls", "salt.minion"],
  ["an include that resolves", { "x/y/db.sls": "include:\n  - web.conf" }, "x/y/web/conf.sls", "web.conf"],
  [
    "an import that resolves",
    { "x/db.sls": "{% from 'web/map.jinja' import m %}", "x/web/map.jinja": "" },
    "x/web/conf.sls",
    "web.conf",
  ],
  ["an environment of a top file", { "top.sls": "prod:\n  '*': [web]" }, "prod/web.sls", "web"],
  ["a state that is called top", { "tools/top.sls": "top:\n  pkg.installed" }, "tools/vim.sls", "tools.vim"],
  ["the settings", { "belay.yaml": "roots: [x]", "x/y/top.sls": TOP }, "x/y/web.sls", "y.web"],
  ["nothing at all", {}, "web/conf.sls", "web.conf"],
])("finds the root by %s", ([, files, path, sls]) => {
  expect(placeOf(workspaceOf({ ...files, [path]: STATE }), `${ROOT}/${path}`).sls).toBe(sls);
});

test.for([
  ["state", "salt/web.sls", STATE],
  ["state", "salt/web.sls", "a:\n  cmd.run:\n    - name: |\n        local.x: installer: salt.state:"],
  ["state", "salt/roles/pillar/init.sls", STATE],
  ["top", "salt/top.sls", TOP],
  ["top", "pillar/top.sls", TOP],
  ["top", "salt/dev/pillar_top.sls", "base:\n  'salt':\n    - salt"],
  ["state", "salt/top_level.sls", "base:\n  pkg.installed"],
  ["pillar", "pillar/web/init.sls", STATE],
  ["pillar", "salt/pillar/web.sls", "a: 1"],
  ["orchestration", "salt/up.sls", "a:\n  salt.state:\n    - tgt: '*'"],
  ["orchestration", "salt/up.sls", "a:\n  salt:\n    - function\n    - tgt: '*'"],
  ["reactor", "salt/web.sls", "a:\n  local.state.apply:\n    - tgt: {{ data.id }}"],
  ["reactor", "salt/web.sls", "{% if data.act == 'pend' %}\na:\n  wheel.key.accept: []\n{% endif %}"],
  ["winrepo", "salt/web.sls", "tool:\n{% for v in ['1.0'] %}\n  '{{ v }}':\n    installer: a.msi\n{% endfor %}"],
])("tells a %s file: %s %j", ([role, path, text]) => {
  const workspace = workspaceOf({ "salt/top.sls": TOP, [path]: text });
  expect(documentsOf(workspace, `${ROOT}/${path}`)[0].role).toBe(role);
});

test.for([
  ["salt/a/b.sls", "c", ["salt/c.sls"]],
  ["salt/a/b.sls", ".d", ["salt/a/d/init.sls"]],
  ["salt/a/d/init.sls", "..b", ["salt/a/b.sls"]],
  ["salt/a/b.sls", "a.*", ["salt/a/b.sls", "salt/a/d/init.sls"]],
  ["salt/a/b.sls", "...c", []],
  ["salt/a/b.sls", "nginx", ["formulas/nginx-formula/nginx/init.sls"]],
  ["salt/a/b.sls", "secret", []],
])("in %s, %s is %j", ([from, name, paths]) => {
  const states =
    "salt/a/init salt/a/b salt/a/d/init salt/c salt/c/init formulas/nginx-formula/nginx/init pillar/secret";
  const workspace = workspaceOf({
    "salt/top.sls": TOP,
    ...Object.fromEntries(states.split(" ").map((stem) => [`${stem}.sls`, ""])),
  });
  expect(resolveSls(workspace, `${ROOT}/${from}`, name)).toEqual(paths.map((path) => `${ROOT}/${path}`));
});

test("a highstate holds the names of each target that its own implies", () => {
  const top = `
    base:
      '*': [common]
      'web*': [web]
      'web1 or db1': [first]
      'os_family:Windows':
        - match: grain
        - windows`;
  const highstates = highstatesOf(workspaceOf({ "top.sls": top }), ROOT);
  const namesOn = (host) =>
    highstates
      .filter(({ hosts }) => hosts.includes(host))
      .map(({ includes }) => includes.map(({ sls }) => sls).join(" "));
  expect(namesOn("Debian")).toEqual(["common", "common web", "common web first", "common first"]);
  expect(namesOn("Windows")).toEqual(namesOn("Debian").map((names) => `${names} windows`));
});
