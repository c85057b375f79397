import { expect, test } from "vitest";
import { checkFixes, findingsIn, ROOT, treeOf } from "../../support/check.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { ALL_SAMPLES } from "../../unit/pitfalls/support/all.ts";
import { SNIPPET_TREES } from "../../unit/pitfalls/support/snippets.ts";
import { RECIPE_CASES } from "../../unit/recipes/cases.ts";
import { objectionsOf } from "./real-salt.ts";

/** The samples take a file's contents from pillar, and Salt has none here. */
const withoutPillar = (text: string) => text.replace(/pillar(\.conf\b|\[.conf.\])/g, "'text'");

const plain = (tree: Map<string, string>) =>
  Object.fromEntries([...tree].map(([path, text]) => [path.slice(ROOT.length + 1), withoutPillar(text)]));

const TREES = [...ALL_SAMPLES, ...RECIPE_CASES.map(({ name, before }) => ({ title: name, files: before }))];

/** Each file that a fix changes, in its tree as it was and as it becomes. */
const changes = TREES.flatMap(({ title, files }) => {
  if (!findingsIn(files).some(({ fixes }) => fixes.length > 0)) return [];
  const [before, after] = [treeOf(files), checkFixes(treeOf(files))].map(plain);
  // `init.sls` at the root has the name `init`.
  const nameOf = (path: string) => path.replace(/(\/init)?\.sls$/, "").replaceAll("/", ".");
  const changed = Object.keys(after).filter(
    (path) => path.endsWith(".sls") && path in before && after[path] !== before[path],
  );
  return changed.map((path) => ({ title, before, after, names: [nameOf(path)] }));
});

test.concurrent.for(SALT_RELEASES)("Salt %s compiles the snippets, and what the fixes make", async (release) => {
  const snippets = SNIPPET_TREES.map(({ title, files, name }) => ({ title, files, names: [name] }));
  const fixed = changes.map(({ title, after, names }) => ({ title, files: after, names }));
  const objections = await objectionsOf(release, [...snippets, ...fixed]);
  const ofSnippets = snippets.flatMap(({ title }, index) =>
    objections[index] ? `${title}: ${objections[index]}` : [],
  );
  // Some samples need pillar, or another kind of host, before any fix.
  const refused = changes.flatMap((change, index) => {
    const objection = objections[snippets.length + index];
    return objection ? { ...change, files: change.before, objection } : [];
  });
  const earlier = await objectionsOf(release, refused);
  const ofFixes = refused.flatMap(({ title, objection }, index) => (earlier[index] ? [] : `${title}: ${objection}`));
  expect({ ofSnippets, ofFixes }).toEqual({ ofSnippets: [], ofFixes: [] });
  expect(refused.length).toBeLessThan(changes.length / 10);
});

test.concurrent("a tree that loads with Jinja's whitespace settings still does after its fixes", async () => {
  const trimming = { trim_blocks: true, lstrip_blocks: true };
  const withTags = changes.filter(({ after }) => Object.values(after).some((text) => text.includes("{%")));
  const trees = withTags.flatMap(({ before, after, names }) => [before, after].map((files) => ({ files, names })));
  const objections = await objectionsOf("3008.4", trees, trimming);
  const loaded = withTags.flatMap(({ title }, index) =>
    objections[2 * index] ? [] : [{ title, objection: objections[2 * index + 1] }],
  );
  expect(loaded.filter(({ objection }) => objection)).toEqual([]);
  expect(loaded.map(({ title }) => title)).toEqual(
    expect.arrayContaining(["restart-unix-and-windows", "restart-after-joining-tag", "restart-under-branches"]),
  );
});
