import modules3006 from "./modules-3006.json" with { type: "json" };
import modules3008 from "./modules-3008.json" with { type: "json" };
import type { Series } from "./series.ts";
import { Catalog } from "./signature.ts";

/** The execution modules that come with Salt. They are large, so `belay check` must not import this file. */
export const executionCatalog: Readonly<Record<Series, Catalog>> = {
  "3006": new Catalog(modules3006.modules),
  "3008": new Catalog(modules3008.modules),
};
