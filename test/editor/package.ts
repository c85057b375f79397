import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { run } from "../support/cache.ts";

/** Builds Belay and packs it as users get it. */
export function packedExtension() {
  const vsix = resolve("out/belay.vsix");
  mkdirSync("out", { recursive: true });
  run("npm", ["run", "package", "--", "--out", vsix]);
  return vsix;
}
