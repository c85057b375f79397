import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";

/**
 * Makes the bundle load these modules when one of their exports is first used. `import()` can't, since the analysis is
 * synchronous. A library must be built to `NAME.cjs` beside the bundles that use it.
 */
export function onDemand(names: readonly string[]): Plugin {
  return {
    name: "on-demand",
    setup(build) {
      build.onResolve({ filter: new RegExp(`^(${names.join("|")})$`) }, ({ path, namespace }) =>
        namespace === "file" ? { path, namespace: "on-demand" } : undefined,
      );
      build.onResolve({ filter: /./, namespace: "on-demand" }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: "on-demand" }, async ({ path }) => ({
        contents: `
          let loaded;
          for (const name of ${JSON.stringify(Object.keys(await import(path)))}) {
            const get = () => (loaded ??= require("${isBuiltin(path) ? path : `./${path}.cjs`}"))[name];
            Object.defineProperty(exports, name, { get, enumerable: true });
          }`,
      }));
    },
  };
}
