import { hasUnknown } from "../../../base/text/unknown.ts";
import { join } from "../../../base/workspace/paths.ts";
import { masterFor } from "../../../config/settings/master.ts";
import { itemsOf, textOf, valueAt, type YamlEntry } from "../../../syntax/yaml/node.ts";
import { entriesOf } from "../../compile/declarations.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { hasStuckBracket } from "../../tree/targets.ts";
import { type FileRule, isReadable, type Subject } from "../support/file-rule.ts";
import { certainProblems, type RenderedProblem } from "../support/structure/certain-problems.ts";
import { wrongShapesIn } from "../support/structure/top-shapes.ts";
import { intended, plainlyIntended } from "../support/structure/typos.ts";

const MATCHERS = [
  ...["glob", "pcre", "list", "grain", "grain_pcre", "pillar", "pillar_pcre", "pillar_exact", "ipcidr", "data"],
  ...["compound", "compound_pillar_exact", "nodegroup", "range", "cache", "resource", "managing_minion"],
];
const TEST = /^[GPIJ][^@]?@|^[LNSERTM]@/;

const example = (matcher: string): Record<string, string> => ({
  "top.sls": `base:\n  'os:Debian':\n    - match: ${matcher}\n    - apt`,
  "apt.sls": "apt-transport-https: test.nop",
});

export const invalidTarget: FileRule = {
  id: "salt/invalid-target",
  severity: "error",
  summary:
    "A top file has the wrong shape, a matcher that doesn't exist, or a target that can't match as it is meant to.",
  explanation: `
    An unknown matcher stops every minion's highstate. So does a target that holds no list, as when its last SLS is
    commented out, and an environment that holds no targets.

    A broken compound target only writes a line in the minion's log,
    and the minions that it was meant for silently go without its states. Belay reports a bracket with no space beside
    it, two tests with no \`and\` or \`or\` between them, an operator with nothing to work on, brackets that don't pair, a grain or a list with no matcher, and a slip
    for a nodegroup that the master's configuration has.

    The fix respells a matcher. Matchers are not checked in a tree with a \`_matchers\` folder.`,
  basis: "The tests run each kind of mistake on real Salt 3006 and 3008.",
  fixable: true,
  noFix: "Mending it may give states to minions that don't have them now, so that is left to you.",
  bad: example("grains"),
  good: example("grain"),

  check(subject) {
    const isTop = (document: SlsDocument): boolean => document.role === "top" && isReadable(document);
    return certainProblems(subject, isTop, (document) => {
      const targets = entriesOf(document.data).flatMap(({ value }) => entriesOf(value));
      return [
        ...wrongShapesIn(document, subject),
        ...targets.flatMap((each) => problemOf(document, each, subject) ?? []),
      ];
    });
  },
};

function problemOf(
  document: SlsDocument,
  { key, value }: YamlEntry,
  { workspace, place }: Subject,
): RenderedProblem | undefined {
  const node = itemsOf(value)
    .flatMap((item) => valueAt(item, "match") ?? [])
    .at(-1);
  const matcher = textOf(node) ?? "compound";
  if (node && !MATCHERS.includes(matcher) && !workspace.isFolder(join(place.root, "_matchers"))) {
    const meant = intended(matcher, MATCHERS);
    return {
      at: node,
      message: `Salt has no matcher "${matcher}", so every highstate fails. ${meant ? `Did you mean "${meant}"?` : 'Use one such as "grain", "list" or "compound".'}`,
      fix: meant ? fixOf(document, `Match by "${meant}"`, respell(document, node, matcher, meant)) : undefined,
    };
  }
  const target = textOf(key) ?? "";
  const words = hasUnknown(target) ? [] : target.trim().split(/\s+/);
  const groups = matcher === "nodegroup" ? words : words.flatMap((word) => /^N@(.+)/.exec(word)?.[1] ?? []);
  const fault =
    (matcher === "compound" && words.length > 0 ? (faultOf(words) ?? takenForId(words)) : undefined) ??
    misspeltGroup(groups, [...masterFor(workspace, place.root).nodegroups.keys()]);
  return fault === undefined ? undefined : { at: key, severity: "warning", message: fault };
}

/** With no matcher and no prefix, a word is a pattern for the minion's id. Most formulas' tests have `os:*`, to no harm. */
function takenForId(words: readonly string[]): string | undefined {
  const grain = words.find((word) => /^(os\w*|kernel|virtual|roles?):\w/.test(word));
  const list = words.find((word) => /^[\w.-]+(,[\w.-]+)+$/.test(word));
  const word = grain ?? list;
  return word && `Salt takes "${word}" for a minion's id, so it never matches. Write "${grain ? "G" : "L"}@${word}".`;
}

/** The master may have more groups than the repository shows, so only a slip counts. */
function misspeltGroup(named: readonly string[], known: readonly string[]): string | undefined {
  for (const name of named.filter((each) => !known.includes(each))) {
    const meant = plainlyIntended(name, known);
    if (meant)
      return `The master has no nodegroup "${name}", so its minions go without these states. Did you mean "${meant}"?`;
  }
  return undefined;
}

/** Salt splits a target at spaces, and hands Python the operators with True or False for each other word. */
function faultOf(words: readonly string[]): string | undefined {
  const stuck = words.find(hasStuckBracket);
  if (stuck)
    return `Salt takes the bracket in "${stuck}" for a part of the name, so that test never matches. Put a space beside each bracket.`;
  let depth = 0;
  let needsTest = true;
  for (const word of words) {
    const isOperator = word === "and" || word === "or" || word === ")";
    if (word !== "not" && isOperator === needsTest) {
      return isOperator
        ? `"${word}" has no test before it, so this target matches no minion. Add the test, or remove "${word}".`
        : `Nothing joins "${word}" to the test before it, so this target matches no minion. Write "and" or "or" between them, in lower case.`;
    }
    if (/^[A-Z]@/.test(word) && !TEST.test(word))
      return `Salt has no kind of test "${word.slice(0, 2)}", so "${word}" never matches. Use one such as G@, I@ or L@.`;
    depth += word === "(" ? 1 : word === ")" ? -1 : 0;
    needsTest = ["and", "or", "not", "("].includes(word);
  }
  return needsTest || depth !== 0
    ? "This target is unfinished or its brackets don't pair, so it matches no minion. Complete it."
    : undefined;
}
