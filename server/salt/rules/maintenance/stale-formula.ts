import { FORMULA, refreshOf } from "../../../base/formula-copy.ts";
import { join } from "../../../base/workspace/paths.ts";
import type { Plan } from "../../../model/fix.ts";
import { FORMULA_MACROS } from "../../effects/formula.ts";
import { attempt } from "../../fixes/edit/patch.ts";
import { formulaFolderFor, hasFormula, writeFormula } from "../../fixes/recipes/formula.ts";
import { CALLS_FORMULA } from "../support/examples.ts";
import type { FileRule } from "../support/file-rule.ts";

const IMPORT = new RegExp(`(?<=\\{%[-+]?\\s*(?:from|import) +["'])${FORMULA_MACROS}`);

export const staleFormula: FileRule = {
  id: "salt/stale-formula",
  severity: "warning",
  summary: "Belay's upgrade formula is called but missing, or is older than this Belay's.",
  explanation: `
    The upgrade fix and the snippet \`salt-upgrade\` call [a formula](../../upgrade-formula.md) in the folder
    \`${FORMULA}\` of the file root. Without it, Salt can't render the file that calls it. If another root holds it, list
    that root in \`belay.yaml\`.

    A copy that an earlier Belay wrote gets a note. The rule is quiet about a copy that you have edited, apart from its
    settings, and about one from a later Belay.

    The fix writes the formula's files, and leaves settings that are there as they are.`,
  basis: "The tests run the formula on real Salt 3006 and 3008.",
  fixable: true,
  bad: { "minion.sls": CALLS_FORMULA },
  good: {
    "minion.sls": CALLS_FORMULA,
    [FORMULA_MACROS]: "{# As Belay wrote it, beside the other files of the formula. #}",
  },

  *check({ workspace, place: { path, sls } }) {
    const text = workspace.file(path)?.text ?? "";
    const start = text.includes(FORMULA_MACROS) ? IMPORT.exec(text)?.index : undefined;
    if (start === undefined) return;
    const at = { path, start, end: start + FORMULA_MACROS.length };
    const folder = formulaFolderFor(workspace, path);
    const plans = (title: string): Plan[] => [attempt(workspace, title, (patch) => writeFormula(patch, folder))];
    if (!hasFormula(workspace, path)) {
      const message = `There is no "${FORMULA_MACROS}" in the roots, so Salt can't render this file. Write Belay's upgrade formula into the file root.`;
      yield { at, message, fixes: plans("Write the upgrade formula") };
    } else if (sls === FORMULA && workspace.options.formula) {
      const { texts, edited, newer } = refreshOf(
        workspace.options.formula(),
        (name) => workspace.file(join(folder, name))?.text,
      );
      if (texts.size === 0 || edited || newer) return;
      const message =
        "This copy of the upgrade formula is older than Belay's, so its guard lacks later corrections. Bring it up to date.";
      yield { at, message, severity: "info", fixes: plans("Bring the upgrade formula up to date") };
    }
  },
};
