import { isDeepStrictEqual } from "node:util";
import type { Range } from "../../../base/text/span.ts";
import type { Fix, Plan } from "../../../model/fix.ts";
import { REQUISITE_KINDS, REVERSED_KINDS } from "../../compile/links.ts";
import type { Argument, Declaration } from "../../compile/model.ts";
import { standsAlone } from "../../compile/slots.ts";
import { writtenData } from "../../effects/arguments.ts";
import { columnOf, lineEndOf, lineStartOf, sourceOf } from "../../fixes/edit/rendered-text.ts";
import type { Subject } from "../support/file-rule.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { harmOfTakingEffect } from "../support/structure/ignored-requisites.ts";
import { isKeyword } from "../support/structure/vocabulary.ts";

/** Salt goes through each use of these, as it does for the `_in` forms. */
const ACCUMULATING = new Set(["names", "use", "use_in"]);

export const repeatedArgument = stateRule(
  {
    id: "salt/repeated-argument",
    severity: "warning",
    summary: "A state has an argument twice, and the second silently replaces the first.",
    explanation: `
      Arguments are items of a list, so YAML allows two of one name, and Salt keeps only the last. A second
      \`require\` therefore drops every requisite of the first.

      It is quiet for \`names\`, \`use\` and the \`_in\` forms other than \`listen_in\`, which add up, for requisites under \`extend\`,
      and where both have the same value. The fix joins two requisite lists, so that the state waits for both.`,
    basis: "The random graphs that are compared with real Salt repeat requisites.",
    fixable: true,
    bad: {
      "web.sls": `
        nginx: pkg.installed
        /srv/www: file.directory
        web-service:
          service.running:
            - require:
              - pkg: nginx
            - require:
              - file: /srv/www`,
    },
    good: {
      "web.sls": `
        nginx: pkg.installed
        /srv/www: file.directory
        web-service:
          service.running:
            - require:
              - pkg: nginx
              - file: /srv/www`,
    },
  },
  function* (document, subject) {
    // A requisite in the place of a module is a fault of shape, and its entries are no arguments.
    for (const declaration of document.declarations.filter(({ module }) => !isKeyword(module)))
      yield* problemsOf(declaration, subject, () => true);
    for (const extension of document.extensions)
      yield* problemsOf(extension, subject, (name) => !REQUISITE_KINDS.has(name));
  },
);

function* problemsOf(
  { document, module, arguments: args }: Declaration,
  subject: Subject,
  replaces: (name: string) => boolean,
): Iterable<RenderedProblem> {
  const source = subject.workspace.file(document.path)?.text ?? "";
  const seen = new Map<string, Argument>();
  const told = new Set<string>();
  for (const argument of args) {
    const { name, key } = argument;
    const earlier = seen.get(name);
    seen.set(name, argument);
    if (
      !earlier ||
      earlier.item === argument.item ||
      isDeepStrictEqual(writtenData(earlier.value), writtenData(argument.value))
    )
      continue;
    // It has slipped out of a context, which `salt/invalid-value` tells.
    if (
      args.some(
        (other) => other.item === argument.item && other !== argument && /^(context|defaults)$/.test(other.name),
      )
    )
      continue;
    if (ACCUMULATING.has(name) || REVERSED_KINDS.has(name) || !replaces(name)) continue;
    const isList = REQUISITE_KINDS.has(name) || name === "listen_in";
    // Each list has a fix of its own.
    if (told.has(name) && !isList) continue;
    told.add(name);
    const plural = module === "pkg" ? "pkgs" : "names";
    const advice = name === "name" ? `Keep only one, or list them under "${plural}".` : "Keep only one.";
    yield {
      at: key,
      evidence: [key, earlier.key],
      message: `This "${name}" replaces the earlier one, which Salt ignores. ${isList ? "Join them in one list." : advice}`,
      related: [{ at: earlier.key, message: "This one is ignored." }],
      fix: isList
        ? (harmOfTakingEffect(name, earlier.value, document, subject) ?? joined(earlier, argument, source))
        : { reason: "Only you can say which of the two is meant." },
    };
  }
}

/** Moves the lines of the second list to the end of the first. */
function joined(first: Argument, second: Argument, source: string): Plan | undefined {
  const { document } = first.declaration;
  const { map, text } = document.rendering;
  const isBlockList = (argument: Argument): boolean =>
    standsAlone(argument) &&
    argument.value.kind === "list" &&
    !argument.value.flow &&
    argument.value.start > argument.key.end;
  const keyLine = { start: lineStartOf(document, second.key.start), end: lineEndOf(document, second.key) };
  const end = lineEndOf(document, second.value);
  if (!isBlockList(first) || !isBlockList(second) || !/^ *- +\S+: *$/.test(text.slice(keyLine.start, keyLine.end)))
    return undefined;
  if (sourceOf(document, { start: first.key.start, end }, source) === undefined) return undefined;
  const typed = (offset: number): Range | undefined => {
    const span = map.exact({ start: offset, end: offset });
    return span?.path === document.path ? span : undefined;
  };
  const [insertion, cut, moved, cutEnd] = [lineEndOf(document, first.value), keyLine.start - 1, keyLine.end, end].map(
    typed,
  );
  if (!insertion || !cut || !moved || !cutEnd) return undefined;
  const shift = columnOf(document, first.value.start) - columnOf(document, second.value.start);
  const lines = source
    .slice(moved.start, cutEnd.start)
    .replace(/\n( +)/g, (_, indent: string) => `\n${" ".repeat(Math.max(0, indent.length + shift))}`);
  const edit = (start: number, stop: number, replacement: string): Fix["edits"][number] => ({
    at: { path: document.path, start, end: stop },
    text: replacement,
  });
  return {
    title: `Keep the requisites of both "${second.name}" lists`,
    edits: [edit(insertion.start, cutEnd.start, lines + source.slice(insertion.start, cut.start))],
  };
}
