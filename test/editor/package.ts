import { existsSync, mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { writeTree } from "../protocol/tree.ts";
import { run } from "../support/cache.ts";

const VSIX = resolve("out/belay.vsix");
const BUILT = "dist/extension.cjs";

/** Belay as users get it. It is packed again after each build. */
export function packedExtension() {
  if (!existsSync(VSIX) || !existsSync(BUILT) || statSync(VSIX).mtimeMs < statSync(BUILT).mtimeMs) {
    mkdirSync("out", { recursive: true });
    run("npm", ["run", "package", "--", "--out", VSIX]);
  }
  return VSIX;
}

/** A stand-in for the Salt extensions that also define the `sls` language. */
export async function otherSaltExtension() {
  const manifest = {
    name: "other-salt",
    publisher: "example",
    version: "1.0.0",
    engines: { vscode: "^1.91.0" },
    files: ["package.json"],
    contributes: { languages: [{ id: "sls", aliases: ["SaltStack"], extensions: [".sls"] }] },
  };
  const cwd = writeTree(resolve("out/other-salt"), { "package.json": JSON.stringify(manifest) });
  const packagePath = `${cwd}.vsix`;
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
