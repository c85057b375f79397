import { FORMULA, refreshOf } from "../../../base/formula-copy.ts";
import { join } from "../../../base/workspace/paths.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Declaration } from "../../compile/model.ts";
import { FORMULA_MACROS, UPGRADE_MACRO } from "../../effects/formula.ts";
import type { Host } from "../../render/rendering.ts";
import { placeOf, resolveSaltUrl } from "../../tree/layout.ts";
import { layoutOf } from "../edit/layout.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";

// How a fix calls Belay's upgrade formula, and puts it into the tree.

export const LINUX: readonly Host[] = ["Debian", "RedHat", "Suse"];

/** The packages that the formula's host script moves together. */
export const SALT_PACKAGE = /^salt(-(minion|master|common|api|syndic|ssh|cloud))?$/;

/** Any host on which a minion runs has these. */
export const MINION_PACKAGE = /^salt(-minion|-common)?$/;

export const IMPORT = `{% from "${FORMULA_MACROS}" import ${UPGRADE_MACRO} with context %}`;

export const COMMENT = `Upgrades Salt after the run, and rolls a bad release back. See ${FORMULA}/README.md.`;

/** A release, a package's version or a pattern for one. */
const VERSION = /^(\d+:)?\d[\w.+~*-]*$/;

/** A version as it comes out in one rendering, and as it was typed, Jinja included. */
export interface Version {
  readonly rendered: string;
  readonly typed: string;
}

/** The line that stands for the arguments of a `cmd.run` beside `declaration`. With no version it asks for the latest. */
export function callOf(
  declaration: Declaration,
  version: Version | undefined,
  keywords: readonly string[] = [],
): string {
  refuseUnless(
    !version || version.rendered === "latest" || VERSION.test(version.rendered),
    "The upgrade formula takes one version of Salt, and this state asks for something else.",
  );
  const given = [expressionOf(version?.typed ?? "latest"), ...keywords];
  return `{{ ${UPGRADE_MACRO}(${given.join(", ")}) | indent(${layoutOf(declaration).dash}) }}`;
}

/** The Jinja expression for a text with `{{ … }}` in it. */
export function expressionOf(typed: string): string {
  const parts = typed.split(/\{\{[-+]?\s*(.*?)\s*-?\}\}/s).map((text, index) => ({ text, isCode: index % 2 === 1 }));
  const filled = parts.filter(({ text }) => text !== "");
  return filled
    .map(({ text, isCode }) => {
      if (!isCode) return JSON.stringify(text);
      refuseUnless(
        !/\|\s*(to)?(yaml|json|quote)/.test(text),
        "A filter quotes the version, and the formula needs it bare.",
      );
      return filled.length === 1 || /^[\w.]+$/.test(text) ? text : `(${text})`;
    })
    .join(" ~ ");
}

/** The folder of the formula for a file: where its tree has one, or else in the file's own root. */
export function formulaFolderFor(workspace: Workspace, path: string): string {
  const macros = resolveSaltUrl(workspace, path, `salt://${FORMULA_MACROS}`);
  return macros ? join(macros, "..") : join(placeOf(workspace, path).root, FORMULA);
}

export function hasFormula(workspace: Workspace, path: string): boolean {
  return resolveSaltUrl(workspace, path, `salt://${FORMULA_MACROS}`) !== undefined;
}

/** Writes the files that a copy of the formula lacks, or has in an older form. */
export function writeFormula(patch: Patch, folder: string): void {
  const { workspace } = patch;
  const files = orRefuse(workspace.options.formula, "The upgrade formula is not at hand here.")();
  const { texts, edited } = refreshOf(files, (name) => workspace.file(join(folder, name))?.text);
  refuseUnless(!edited, `The upgrade formula would overwrite ${FORMULA}/${edited}, which is not as Belay wrote it.`);
  for (const [name, text] of texts) patch.writeFile(join(folder, name), text);
}
