import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ROOT } from "../../support/check.ts";

// NAME.before holds a tree, each file after a line `=== path`. NAME.after holds the files that the fixes change or make.

const FOLDER = fileURLToPath(new URL("cases/", import.meta.url));

function filesIn(path: string): Record<string, string> {
  const parts = readFileSync(path, "utf8").split(/^=== (\S+)\n/m);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 ? [[part, parts[index + 1]]] : [])));
}

export const RECIPE_CASES = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".before"))
  .map((file) => {
    const name = file.replace(/\.before$/, "");
    const afterPath = `${FOLDER}${name}.after`;
    const before = filesIn(FOLDER + file);
    return { name, before, afterPath };
  });

export const listingOf = (files: Iterable<[string, string]>) =>
  [...files].map(([path, text]) => `=== ${path.slice(ROOT.length + 1)}\n${text}`).join("");
