import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { ancestorsOf, resolveFrom } from "../../../server/base/workspace/paths.ts";
import { Workspace } from "../../../server/base/workspace/workspace.ts";

test.each([
  ["/srv/salt/a.sls", ["/srv/salt", "/srv", "/"]],
  ["c:/salt/a.sls", ["c:/salt", "c:/"]],
  ["//nas/infra/salt/a.sls", ["//nas/infra/salt", "//nas/infra/"]],
])("the folders above %s are %j", (path, folders) => {
  expect(ancestorsOf(path)).toEqual(folders);
});

test.each([
  ["/srv", "..", "/"],
  ["c:/infra", "C:\\infra\\salt\\", "c:/infra/salt"],
  ["c:/infra", "..", "c:/"],
  ["c:/infra", "\\\\nas\\infra\\salt", "//nas/infra/salt"],
  ["//nas/infra/", ".", "//nas/infra/"],
])("from %s, %s is %s", (folder, path, whole) => {
  expect(resolveFrom(folder, path)).toBe(whole);
});

test.each(["/srv/", "c:/Infra/", "d:/", "//wsl.localhost/Debian/srv/", "//nas/infra/"])(
  "a tree in %s is read whole",
  (top) => {
    const files = {
      "belay.yaml": "roots: [salt]\nexclude: [salt/old.sls]",
      "salt/map.jinja": "{% set name = 'salt-minion' %}",
      "salt/a.sls":
        "include: [b]\n{% from 'map.jinja' import name %}\na: {cmd.run: [name: systemctl restart {{ name }}]}\n",
      "salt/b.sls": "b: test.nop\n",
      "salt/old.sls": "b: pkg.instaled\n",
    };
    const folder = resolveFrom(top, ".");
    const texts = new Map(Object.entries(files).map(([name, text]) => [top + name, text]));
    const { findings } = check(new Workspace(memoryFiles(texts), { folders: [folder] }), [folder]);
    expect(findings.map(({ rule, at }) => [rule, at.path])).toEqual(
      ["salt/restart-not-detached", "salt/unguarded-restart"].map((rule) => [rule, `${top}salt/a.sls`]),
    );
  },
);
