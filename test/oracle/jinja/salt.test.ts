import { expect, test } from "vitest";
import { hasUnknown } from "../../../server/base/text/unknown.ts";
import { renderFile } from "../../../server/salt/render/render.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";
import { expand } from "../../support/jinja-generator.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { askPython, SCALE, SEED } from "./python.ts";
import { FILES, GRAINS, PILLAR, SALT } from "./salt-grammar.ts";

test.each(SALT_RELEASES)("filters, data functions and imports give what Salt %s gives", (saltVersion) => {
  const dice = new Dice(SEED);
  const cases = Array.from({ length: 500 * SCALE }, (_, index) => [
    dice.pick([`f/c${index}.sls`, `f/g/c${index}.sls`, `f/c${index}/init.sls`, `c${index}.sls`]),
    expand(SALT, "FILE", 6, dice),
  ]);
  const files: Record<string, string> = { ...FILES, ...Object.fromEntries(cases) };
  const names = cases.map(([name]) => name);
  const real = askPython(saltVersion, "render_salt.py", { files, names, grains: GRAINS, pillar: PILLAR });
  const tree = new Map(Object.entries(files).map(([name, text]) => [`${ROOT}/${name}`, text]));
  const workspace = workspaceOf(tree, { grains: GRAINS, pillar: PILLAR, saltVersion });
  let same = 0;
  const differences = cases.flatMap(([name, source], index) => {
    const sls = name.replace(/(\/init)?\.sls$/, "").replaceAll("/", ".");
    const [{ text, errors }] = renderFile(workspace, { path: `${ROOT}/${name}`, sls, roots: [ROOT] });
    // The two differences that docs/templates.md lists.
    const wanted = real[index].text?.replaceAll(/(?<=': )"(l1\\nl2)"/g, "'$1'");
    if (new Set(source.match(/'(\.\.?|f)\/(g\/)?place\.jinja'/g)).size > 1 && text !== wanted) return [];
    if (errors.length === 0 && [wanted, real[index].text].includes(text)) same++;
    else if (errors.length > 0 ? !real[index].error : !hasUnknown(text))
      return [JSON.stringify({ name, source, ours: errors[0]?.message ?? text, real: real[index] })];
    return [];
  });
  expect(differences.sort((a, b) => a.length - b.length).slice(0, 20)).toEqual([]);
  expect(same / real.filter(({ error }) => !error).length).toBeGreaterThan(0.99);
  expect(same / cases.length).toBeGreaterThan(0.8);
});
