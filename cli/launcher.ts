#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { codeCacheOf, scriptOf } from "./shared/v8.ts";

/** The commands that run too briefly to pay for loading the language server and the upgrader. */
const BRIEF_COMMANDS = ["check", "fix", "order", "rules"];

const nodeRequire = createRequire(__filename);

/** Runs one of our bundles as `require` would, with its code cache if the build made one for this Node. */
function loadCached(name: string): unknown {
  const path = join(__dirname, "bundles", name);
  const cache = codeCacheOf(path);
  const module = { exports: {} };
  const require = (id: string): unknown => (id.startsWith("./") ? loadCached(id) : nodeRequire(id));
  const script = scriptOf(path, existsSync(cache) ? readFileSync(cache) : undefined);
  script.runInThisContext()(module.exports, require, module, path);
  return module.exports;
}

if (BRIEF_COMMANDS.includes(process.argv[2] ?? "")) loadCached("brief.cjs");
else nodeRequire("./bundles/whole.cjs");
