#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundleFor, bytecodeFileOf, scriptOf } from "./bundles.ts";

/** Runs one of our bundles as `require` would, with its bytecode if the build made that for this Node. */
function load(name: string): unknown {
  const path = join(__dirname, "bundles", name);
  const nodeRequire = createRequire(path);
  const module = { exports: {} };
  const require = (id: string): unknown => (id.startsWith("./") ? load(id) : nodeRequire(id));
  scriptOf(path, bytecodeOf(path)).runInThisContext()(module.exports, require, module, path, pathToFileURL(path).href);
  return module.exports;
}

function bytecodeOf(path: string): Buffer | undefined {
  try {
    return readFileSync(bytecodeFileOf(path));
  } catch {
    return undefined;
  }
}

load(`${bundleFor(process.argv[2])}.cjs`);
