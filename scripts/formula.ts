import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync, type Loader } from "esbuild";

export const TEXT_LOADERS: Record<string, Loader> = Object.fromEntries(
  [".sh", ".ps1", ".py", ".sls", ".jinja", ".md"].map((extension) => [extension, "text"]),
);

let files: Readonly<Record<string, string>> | undefined;

/** The upgrade formula as fixes write it. Its source imports scripts as text, which takes a bundler. */
export function builtFormula(): Readonly<Record<string, string>> {
  if (files) return files;
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL("../upgrade/eject/formula.ts", import.meta.url))],
    bundle: true,
    platform: "node",
    format: "cjs",
    loader: TEXT_LOADERS,
    write: false,
  });
  const module = { exports: {} as typeof import("../upgrade/eject/formula.ts") };
  new Function("module", "require", outputFiles[0]?.text ?? "")(module, createRequire(import.meta.url));
  files = module.exports.formulaFiles({ target: "" });
  return files;
}
