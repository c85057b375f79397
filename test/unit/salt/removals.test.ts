import { expect, test } from "vitest";
import { executionCatalog } from "../../../server/salt/catalog/modules.ts";
import { NEWEST_REMOVALS, removalOf } from "../../../server/salt/catalog/removals.ts";
import { stateCatalog } from "../../../server/salt/catalog/states.ts";

test.for([
  ["states", "mysql_user.present", { name: "mysql_user", extension: { name: "saltext-mysql" } }],
  ["states", "alternatives.install", { name: "alternatives", extension: undefined }],
  ["states", "apache_module.enabled", { needs: "apache.a2enmod", extension: { name: "saltext-apache" } }],
  ["states", "elasticsearch.search_template_present", { extension: undefined }],
  ["modules", "apache.a2enmod", { name: "apache.a2enmod", extension: { name: "saltext-apache" } }],
  ["pillar", "vault", { extension: { name: "saltext-vault" } }],
] as const)("3008 and later lack %s %s, and 3007 does not", ([kind, name, removal]) => {
  expect(removalOf(kind, name, "3008.4")).toMatchObject(removal);
  expect(removalOf(kind, name, "3009")).toMatchObject(removal);
  expect(removalOf(kind, name, "3007.9")).toBeUndefined();
});

test("what is still there, or never was Salt's, is not removed", () => {
  for (const name of ["pkg.install", "apache.version", "mysql.query", "ours.run", "constructor", "__proto__.x", ""])
    expect(removalOf("modules", name, "3008.4"), name).toBeUndefined();
});

test.for([
  ["states", stateCatalog],
  ["modules", executionCatalog],
] as const)("the removed %s are those that the catalogs differ by, and those that can't load", ([kind, catalogs]) => {
  const wrong = catalogs["3006"].moduleNames.flatMap((module) =>
    [...(catalogs["3006"].functionsOf(module)?.keys() ?? [])].flatMap((fun) => {
      const removal = removalOf(kind, `${module}.${fun}`, "3008.4");
      const isListed = removal !== undefined && removal.needs === undefined;
      return isListed === !catalogs["3008"].functionsOf(module)?.has(fun) ? [] : `${module}.${fun}`;
    }),
  );
  expect(wrong).toEqual([]);
});

test("an import is gone from its first missing part on", () => {
  expect(NEWEST_REMOVALS.importIn("salt.ext.tornado.ioloop")).toBe("salt.ext.tornado");
  expect(NEWEST_REMOVALS.importIn("distutils.version.LooseVersion")).toBe("distutils");
  expect(NEWEST_REMOVALS.importIn("salt.utils.files.fopen")).toBeUndefined();
  expect(NEWEST_REMOVALS.importIn("constructor.name")).toBeUndefined();
});
