import { readFileSync } from "node:fs";

let files: Readonly<Record<string, string>> | undefined;

/** The upgrade formula, which the build puts beside the bundles as data. Few runs need it, so it is read on first use. */
export function shippedFormula(): Readonly<Record<string, string>> {
  files ??= JSON.parse(readFileSync(new URL("formula.json", import.meta.url), "utf8")) as Record<string, string>;
  return files;
}
