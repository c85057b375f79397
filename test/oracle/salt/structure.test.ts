import { expect, test } from "vitest";
import { dedent } from "../../../server/base/text/dedent.ts";
import { STRUCTURE_RULES } from "../../../server/salt/rules/registry.ts";
import { run } from "../../support/cache.ts";
import { realSalt, SALT_RELEASES } from "../../support/salt.ts";
import { type Case, STRUCTURE_CASES } from "../../unit/salt/structure/cases.ts";
import { PILLAR_CASES } from "../../unit/salt/structure/pillar.cases.ts";
import { TARGETS, TOP_SHAPES } from "../../unit/salt/structure/targets.cases.ts";
import { VALUE_CASES } from "../../unit/salt/structure/values.cases.ts";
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

const treesOf = (cases: typeof STRUCTURE_CASES) =>
  cases
    .filter(({ skipsSalt }) => !skipsSalt)
    .flatMap((each) => {
      const isMarked = Object.values(each.files).some((text) => text.match(MARK));
      const fixed =
        each.fixed && treeOf(`${each.title}, fixed`, { ...each, files: { ...each.files, ...each.fixed } }, []);
      return [treeOf(each.title, each, each.objects ?? (isMarked ? BOTH : [])), fixed ?? []].flat();
    });

const compiled = [
  ...treesOf(STRUCTURE_CASES),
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

async function surprisesOn(release: string, trees: typeof compiled, mock: boolean, ownPillar = false) {
  const objections = await objectionsOf(release, trees, {}, mock, ownPillar);
  expect(objections).toHaveLength(trees.length);
  return trees.flatMap(({ title, objects }, index) =>
    objects.includes(release.slice(0, 4)) === (objections[index] !== undefined)
      ? []
      : `${title}: ${objections[index] ?? "accepted"}`,
  );
}

test.concurrent.for(SALT_RELEASES)(
  "Salt %s objects to what the structure rules report, and to no fixed or quiet tree",
  async (release) => expect(await surprisesOn(release, compiled, true)).toEqual([]),
);

test.concurrent.for(SALT_RELEASES)(
  "Salt %s fails the states whose values are reported, and no others",
  async (release) => expect(await surprisesOn(release, treesOf(VALUE_CASES), false)).toEqual([]),
);

test.concurrent.for(SALT_RELEASES)(
  "Salt %s fails what is reported for the tree's own pillar, and nothing else",
  async (release) => expect(await surprisesOn(release, treesOf(PILLAR_CASES), false, true)).toEqual([]),
);

const READ_TOPS = `
import json, sys, tempfile, salt.config, salt.loader, salt.state
salt.loader.grains = lambda *_, **__: {"kernel": "Linux"}
def is_sound(text):
    with tempfile.TemporaryDirectory() as root:
        open(root + "/top.sls", "w").write(text)
        opts = salt.config.minion_config(None, minion_id="web1")
        opts.update(file_client="local", file_roots={"base": [root]}, pillar_roots={"base": []}, cachedir=root + "/cache")
        highstate = salt.state.HighState(opts)
        try:
            return not highstate.verify_tops(highstate.get_top())
        except Exception:
            return False
print(json.dumps([is_sound(text) for text in json.loads(sys.argv[1])]))`;

test.concurrent.for(SALT_RELEASES)("Salt %s refuses the top files that are reported, and no others", (release) => {
  const texts = JSON.stringify(TOP_SHAPES.map(([text]) => text));
  const sound = JSON.parse(run(`${realSalt(release)}/bin/python`, ["-W", "ignore", "-c", READ_TOPS, texts]));
  expect(sound).toEqual(TOP_SHAPES.map(([, words]) => words === undefined));
});

const MATCH = `
import json, sys, salt.config, salt.loader
opts = dict(salt.config.DEFAULT_MINION_OPTS, id="web1", grains={"os": "Debian"}, pillar={})
confirm = salt.loader.matchers(opts)["confirm_top.confirm_top"]
def matches(target, matcher):
    try:
        return bool(confirm(target, [{"match": matcher}]))
    except KeyError:
        return False
print(json.dumps([matches(*each) for each in json.loads(sys.argv[1])]))`;

test.concurrent.for(SALT_RELEASES)(
  "on Salt %s a minion misses the targets that are reported, and no others",
  (release) => {
    const targets = JSON.stringify(TARGETS.map(([target, matcher]) => [target, matcher]));
    const matched = JSON.parse(run(`${realSalt(release)}/bin/python`, ["-W", "ignore", "-c", MATCH, targets]));
    expect(matched).toEqual(TARGETS.map(([, , words]) => words === undefined));
  },
);
