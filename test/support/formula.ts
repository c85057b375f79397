import { builtFormula } from "../../scripts/formula.ts";

/** The upgrade formula's files, by their paths in a file root. */
export const formulaTree = () =>
  Object.fromEntries(Object.entries(builtFormula()).map(([name, text]) => [`salt_upgrade/${name}`, text]));

/** A tree with the formula in its root, if one of its files calls that. */
export function withFormula(files: Record<string, string>): Record<string, string> {
  return Object.values(files).some((text) => text.includes("guarded_upgrade")) ? { ...files, ...formulaTree() } : files;
}
