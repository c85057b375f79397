import { expect, test } from "vitest";
import { dedent } from "../../../server/base/text/dedent.ts";
import { STRUCTURE_RULES } from "../../../server/salt/rules/registry.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { type Case, STRUCTURE_CASES } from "../../unit/salt/structure/cases.ts";
import { objectionsOf } from "./real-salt.ts";

const MARK = /[ ]+# (error|warning):.*/g;
const BOTH = ["3006", "3008"];
/** What these rules report, Salt takes in silence. */
const MISREAD = ["salt/invalid-order", "salt/repeated-argument", "salt/unknown-argument"];

function treeOf(title: string, { files, apply }: Case, objects: string[]) {
  const texts = Object.entries(files).map(([name, text]) => [name, dedent(text).replace(MARK, "")]);
  const names = apply ?? [texts[0][0].replace(/(\/init)?\.sls$/, "").replaceAll("/", ".")];
  return { title, files: Object.fromEntries(texts), names, objects };
}

const trees = [
  ...STRUCTURE_CASES.filter(({ skipsSalt }) => !skipsSalt).flatMap((each) => {
    const isMarked = Object.values(each.files).some((text) => text.match(MARK));
    const fixed =
      each.fixed && treeOf(`${each.title}, fixed`, { ...each, files: { ...each.files, ...each.fixed } }, []);
    return [treeOf(each.title, each, each.objects ?? (isMarked ? BOTH : [])), fixed ?? []].flat();
  }),
  ...STRUCTURE_RULES.flatMap(({ id, bad, good }) => {
    const apply = [
      Object.keys(bad)
        .at(id === "salt/duplicate-id" ? -1 : 0)
        .replace(/(\/init)?\.sls$/, ""),
    ];
    return [
      treeOf(`${id}: the bad example`, { files: bad, apply }, MISREAD.includes(id) ? [] : BOTH),
      treeOf(`${id}: the good example`, { files: good, apply }, []),
    ];
  }),
];

test.concurrent.for(SALT_RELEASES)(
  "Salt %s objects to what the structure rules report, and to no fixed or quiet tree",
  async (release) => {
    const objections = await objectionsOf(release, trees);
    const surprises = trees.flatMap(({ title, objects }, index) =>
      objects.includes(release.slice(0, 4)) === (objections[index] !== undefined)
        ? []
        : `${title}: ${objections[index] ?? "accepted"}`,
    );
    expect(objections).toHaveLength(trees.length);
    expect(surprises).toEqual([]);
  },
);
