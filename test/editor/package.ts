import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { writeTree } from "../protocol/tree.ts";
import { BELAY_VSIX, OTHER_VSIX } from "./code-server.ts";

/** Packs the present build. `npm run package` would build anew, under the feet of the other projects' tests. */
export async function setup() {
  mkdirSync("out", { recursive: true });
  const options = { dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false };
  await createVSIX({ ...options, packagePath: BELAY_VSIX });
  await packOtherExtension();
}

async function packOtherExtension() {
  const manifest = {
    name: "other-salt",
    publisher: "example",
    version: "1.0.0",
    engines: { vscode: "^1.91.0" },
    files: ["package.json"],
    contributes: { languages: [{ id: "sls", aliases: ["SaltStack"], extensions: [".sls"] }] },
  };
  const cwd = writeTree(resolve("out/other-salt"), { "package.json": JSON.stringify(manifest) });
  await createVSIX({
    cwd,
    packagePath: OTHER_VSIX,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}
