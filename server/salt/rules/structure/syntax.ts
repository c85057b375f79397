import type { Range } from "../../../base/text/span.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Plan } from "../../../model/fix.ts";
import { pastLimit } from "../../../model/limit.ts";
import { BRANCH_LIMITS } from "../../../syntax/jinja/render.ts";
import { hasTags } from "../../../syntax/jinja/syntax/lexer.ts";
import { textOf, type YamlError, type YamlNode } from "../../../syntax/yaml/node.ts";
import { DIRECTIVES, entriesOf } from "../../compile/declarations.ts";
import { namesStates } from "../../compile/links.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { fixOf, insertAt, lineEndOf, lineStartOf } from "../../fixes/edit/rendered-text.ts";
import { hasTooManyWays, MAX_WAYS } from "../../tree/targets.ts";
import { entriesForTree } from "../../tree/top.ts";
import { MOST_PILLARS, untriedPillarOf } from "../../tree/with-pillar.ts";
import type { FileRule, Subject } from "../support/file-rule.ts";
import { withRemedy } from "../support/jinja/remedies.ts";
import { idsRepeatedByData } from "../support/names/loop-ids.ts";
import { isAt, isInData, respelling, slipsFor } from "../support/names/slips.ts";
import type { StepRule } from "../support/step-rule.ts";
import { isUsedAsTemplate } from "../support/structure/as-template.ts";
import { certainProblems, type RenderedProblem } from "../support/structure/certain-problems.ts";
import { failuresFromPillar } from "../support/structure/from-pillar.ts";
import { jinjaFailures } from "../support/structure/jinja-failures.ts";
import { isNeverLoaded } from "../support/structure/never-loaded.ts";

export const syntax: FileRule & StepRule = {
  id: "salt/syntax",
  severity: "error",
  summary: "The file's Jinja or YAML fails, or a key is repeated.",
  explanation: `
    Salt renders every file of a run before it runs anything, so one file that fails stops them all. This rule
    reports Jinja and YAML that don't parse, a key or id that a file holds twice or that a loop over
    pillar or other data repeats, and a file that is not UTF-8 text.

    It also reports a template that is sure to fail: a name that nothing defines or, as a warning, an import of a
    template that is missing from a folder of this tree or is a slip for one that is there. It is quiet where the failure depends on
    unknown data, where it arises only on hosts that the file's lookup tables leave out, and for
    a file that another one uses as a template. A note says where a template or a command passes Belay's limits.

    A file that fails only with the tree's own pillar gets a warning: it reads a list as a mapping, say, or prints a
    text of several lines without \`indent\`.

    A file that a state delivers with \`template: jinja\` fails only that state. It is reported if it doesn't parse, if it
    reads a name that neither it, Salt nor any \`context\` or \`defaults\` gives, if it misspells an import, or if it
    fails on a mapping or a list that the state spells out for it.

    The fixes add the colon that a function or a requisite lacks before its list, respell a tag, a key, a variable or an imported name, and
    import a name from the \`map.jinja\` that has it. They also turn the habits of other languages into Jinja, such as
    \`elseif\`, \`&&\`, \`null\`, \`len(x)\` and \`grains('os')\`.`,
  basis: "The tests hold that real Salt 3006 and 3008 refuse each kind of file that this rule reports.",
  fixable: true,
  noFix: "Belay can't tell from the text what was meant.",
  bad: {
    "mine.sls": `
      update-mine:
        module.run
          - name: mine.update`,
  },
  good: {
    "mine.sls": `
      update-mine:
        module.run:
          - name: mine.update`,
  },

  check: (subject) => [
    ...jinjaFailures(subject).flatMap((problem) => withSlip(problem, subject)),
    ...failuresFromPillar(subject),
    ...limitsPassed(subject),
    ...idsRepeatedByData(subject),
    ...certainProblems(subject, ({ rendering }) => rendering.errors.length === 0, yamlProblems),
  ],

  scope: "any",
  concerns: (step) => step.limit !== undefined,
  judge: ({ at, limit }) => limit && pastLimit(at, limit.excess, limit.limit),
};

/** A note for each limit that kept Belay from a part of the file. */
function* limitsPassed({ workspace, documents, place: { path, tree } }: Subject): Iterable<Problem> {
  const limit = documents.find(({ rendering }) => rendering.passedLimit)?.rendering.passedLimit;
  const excess = `Taking every branch of this template and its imports needs over # ${limit}`;
  if (limit) yield pastLimit({ path, start: 0, end: 0 }, excess, BRANCH_LIMITS[limit]);
  const untried = untriedPillarOf(workspace, path);
  const variants = "A state file is tried with # differing pillar files before this one";
  if (untried) yield pastLimit({ path: untried, start: 0, end: 0 }, variants, MOST_PILLARS);
  for (const document of documents) {
    const { map } = document.rendering;
    for (const error of document.yamlErrors)
      if (error.isLimit) yield { at: map.locate(error), severity: "info", message: error.message };
    for (const { key, target } of document.role === "top" ? entriesForTree(document, tree) : [])
      if (hasTooManyWays(target))
        yield pastLimit(map.locate(key), "A minion can match this target in over # ways", MAX_WAYS);
  }
}

function* yamlProblems(document: SlsDocument, subject: Subject): Iterable<RenderedProblem> {
  if (document.yamlErrors.length > 0 && isNeverLoaded(document, subject)) return;
  const repeated = new Set<YamlNode>();
  for (const error of document.yamlErrors) {
    const { firstKey, isLimit } = error;
    if (isLimit) return;
    if (!firstKey) {
      // A template that writes another becomes YAML only where that one is rendered.
      const writesTemplate = hasTags(document.rendering.text) && isUsedAsTemplate(subject);
      if (!writesTemplate && !restsOnEmptyDefault(document, error))
        yield {
          at: error,
          message: error.message,
          evidence: surroundingsOf(document, error),
          fix: missingColon(document, error),
        };
      return;
    }
    if (repeated.has(firstKey)) continue;
    repeated.add(firstKey);
    const isId =
      document.role === "state" &&
      !DIRECTIVES.has(textOf(firstKey) ?? "") &&
      entriesOf(document.data).some(({ key }) => key === firstKey);
    yield {
      at: error,
      message: `The ${isId ? "id" : "key"} "${textOf(firstKey)}" is repeated, so Salt rejects the file. Merge the two, or rename one.`,
      evidence: [error, firstKey],
      related: [{ at: firstKey, message: "Its first use." }],
    };
  }
}

/** A function, a call of `module.run` or a requisite, alone on its line, with the first item of its list below it. */
const LACKS_COLON = /^( *)(- +)?([\w.]+)(?= *\n+( *)- )/;

function missingColon(document: SlsDocument, error: YamlError): Plan | undefined {
  const start = lineStartOf(document, error.start);
  const [head, indent = "", dash, word = "", below = ""] = LACKS_COLON.exec(document.rendering.text.slice(start)) ?? [];
  const opensList = /^\w+\.\w+$/.test(word) || (dash !== undefined && namesStates(word));
  const holdsNext = below.length >= indent.length + (dash?.length ?? 0);
  if (!head || !opensList || !holdsNext || !/^(state|orchestration)$/.test(document.role)) return undefined;
  return fixOf(document, `Give "${word}" the list below it`, [insertAt(start + head.length, ":")]);
}

/** `pass:{{ secret }} file` holds a ": " only for as long as the secret is missing. */
function restsOnEmptyDefault(document: SlsDocument, error: YamlError): boolean {
  const { text, map } = document.rendering;
  const [first, last] = [lineStartOf(document, error.start), lineEndOf(document, error)];
  return map.guessedValues.some(
    ({ start, end }) => start === end && first < start && end <= last && text[start - 1] === ":",
  );
}

/** The text that an error of YAML rests on: its line, and how the line before it begins. */
function surroundingsOf(document: SlsDocument, error: YamlError): Range[] {
  const { text } = document.rendering;
  const start = lineStartOf(document, error.start);
  const firstCharacter = (lineStart: number): Range => {
    const offset = lineStart + Math.max(0, text.slice(lineStart).search(/\S/));
    return { start: offset, end: offset + 1 };
  };
  const previous = lineStartOf(document, text.slice(0, start).trimEnd().length);
  return [
    { start: error.start, end: Math.min(error.start + 1, lineEndOf(document, error)) },
    firstCharacter(start),
    firstCharacter(previous),
  ];
}

/** `salt/unknown-name` says better what is wrong with a filter or a function. A slip in data is told here, as sure to fail. */
function withSlip(problem: Problem, subject: Subject): Problem[] {
  const slip = slipsFor(subject.workspace, subject.place.path).find((each) => isAt(each, problem));
  if (!slip?.name.split(".").some((word) => problem.message.includes(word))) return [withRemedy(problem, subject)];
  return isInData(slip)
    ? [{ ...problem, message: `${problem.message} Did you mean "${slip.meant}"?`, fixes: [respelling([slip])] }]
    : [];
}
