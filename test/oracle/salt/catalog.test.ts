import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { catalogFiles } from "../../../scripts/catalog.ts";
import { SALT_RELEASES } from "../../support/salt.ts";

test.for(SALT_RELEASES)("the catalog is what Salt %s gives", (release) => {
  for (const [name, text] of Object.entries(catalogFiles(release))) {
    const kept = readFileSync(new URL(`../../../server/salt/catalog/${name}`, import.meta.url), "utf8");
    expect(JSON.parse(kept), `${name} is stale; run "npm run catalog"`).toEqual(JSON.parse(text));
  }
});
