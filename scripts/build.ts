import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { codeCacheOf, scriptOf, tuneForShortRun } from "../cli/shared/v8.ts";
import { builtFormula, TEXT_LOADERS } from "./formula.ts";
import { onDemand } from "./on-demand.ts";

/** Large, and many commands never need them. */
const LIBRARIES = ["ajv", "unbash", "yaml"];
/** Slow to load. */
const BUILT_INS = ["node:child_process", "node:crypto", "node:v8"];

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  minify: true,
  logLevel: "warning",
  loader: TEXT_LOADERS,
};

const withOwnUrl: BuildOptions = {
  define: { "import.meta.url": "__url" },
  banner: { js: '"use strict"; const __url = require("node:url").pathToFileURL(__filename).href;' },
};

/** Leaves out what the brief commands never import: the language server, and all that the upgrade commands run. */
const withoutLongCommands: Plugin = {
  name: "brief",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path, importer }) =>
      kind === "dynamic-import" && (path.includes("/lsp/") || /cli.upgrade/.test(importer))
        ? { external: true }
        : undefined,
    ),
};

function buildCommands(name: string, ...plugins: Plugin[]): Promise<unknown> {
  return build({
    ...common,
    entryPoints: { [`bundles/${name}`]: "cli/main.ts" },
    plugins: [...plugins, onDemand([...LIBRARIES, ...BUILT_INS])],
    supported: { "dynamic-import": false },
    ...withOwnUrl,
  });
}

/** Compiling is most of the time that a short check takes, so it is done here, for every function. */
function writeCodeCache(name: string): void {
  const bundle = `dist/bundles/${name}.cjs`;
  setFlagsFromString("--no-lazy");
  const script = scriptOf(bundle);
  // V8 takes only bytecode that was saved under its present flags.
  setFlagsFromString("--lazy");
  writeFileSync(codeCacheOf(bundle), script.createCachedData());
}

rmSync("dist", { recursive: true, force: true });

await Promise.all([
  build({ ...common, entryPoints: { belay: "cli/launcher.ts" }, outExtension: {} }),
  buildCommands("brief", withoutLongCommands),
  buildCommands("whole"),
  build({ ...common, ...withOwnUrl, entryPoints: { "bundles/checker": "server/lsp/checker/thread.ts" } }),
  build({ ...common, entryPoints: Object.fromEntries(LIBRARIES.map((name) => [`bundles/${name}`, name])) }),
  build({ ...common, entryPoints: ["client/extension.ts"], external: ["vscode"] }),
]);
writeFileSync("dist/bundles/formula.json", JSON.stringify(builtFormula()));
// Node starts a CommonJS file sooner than a module.
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
chmodSync("dist/belay.js", 0o755);
writeCodeCache("brief");
// The libraries load later, when the flags have changed.
tuneForShortRun();
for (const name of LIBRARIES) writeCodeCache(name);
