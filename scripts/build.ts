import { chmodSync, rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { onDemand } from "./on-demand.ts";

/** Large, and many commands never need them. */
const LIBRARIES = ["ajv", "unbash", "yaml"];
/** Slow to load, above all through `import`, which touches every export. */
const BUILT_INS = ["node:child_process", "node:crypto", "node:fs", "node:util", "node:v8", "node:vm"];

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  minify: true,
  logLevel: "warning",
  loader: { ".sh": "text", ".ps1": "text", ".py": "text", ".sls": "text", ".jinja": "text", ".md": "text" },
};

rmSync("dist", { recursive: true, force: true });

// Split, so that `belay check` never loads the language server or the upgrader.
await build({
  ...common,
  entryPoints: { belay: "cli/main.ts" },
  format: "esm",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  plugins: [onDemand([...LIBRARIES, ...BUILT_INS])],
  // What bundled CommonJS libraries expect to find.
  banner: {
    js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url),__filename=import.meta.url;',
  },
});
chmodSync("dist/belay.js", 0o755);

await build({
  ...common,
  entryPoints: Object.fromEntries(LIBRARIES.map((name) => [`chunks/${name}`, name])),
  format: "cjs",
  outExtension: { ".js": ".cjs" },
});

await build({
  ...common,
  entryPoints: ["client/extension.ts"],
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  external: ["vscode"],
});
