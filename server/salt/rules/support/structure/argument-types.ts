// Arguments that hold another kind of data than their function takes: text, a list or a mapping.

import { itemsOf, textOf, valueAt, type YamlNode } from "../../../../syntax/yaml/node.ts";
import type { Argument, Declaration } from "../../../compile/model.ts";
import type { RenderedProblem } from "./certain-problems.ts";

interface Mismatch {
  readonly funs: RegExp;
  readonly names: readonly string[];
  /** The part of a value that is of the wrong kind. */
  wrongIn(value: YamlNode): YamlNode | undefined;
  says(name: string): string;
  /** The state succeeds all the same. */
  readonly isSilent?: true;
}

/** Some functions read a text as YAML, so one that could be a list or a mapping passes. */
function word(value: YamlNode): YamlNode | undefined {
  const isWord = value.kind === "scalar" && Boolean(value.value) && /^\w(?!.*: )/s.test(value.text);
  return isWord ? value : undefined;
}

/** `[ -f /etc/motd ]`, with no quotes. */
function isShellTest(node: YamlNode): boolean {
  const [item, second] = node.kind === "list" && node.flow ? node.items : [];
  return second === undefined && /^-[a-zA-Z] \S/.test(textOf(item) ?? "");
}

const needsList = (funs: RegExp, ...names: string[]): Mismatch => ({
  funs,
  names,
  wrongIn: word,
  says: (name) => `"${name}" must hold a list, so this state fails. Put each item on a line that starts with "- ".`,
});

const MISMATCHES: readonly Mismatch[] = [
  needsList(/^pkg\.(installed|latest)$/, "pkgs"),
  needsList(/^cmd\.(run|script)$/, "env"),
  needsList(/^file\.directory$/, "recurse"),
  needsList(/^user\.present$/, "groups"),
  {
    funs: /^file\.managed$/,
    names: ["context", "defaults"],
    wrongIn: (value) => (value.kind === "list" ? value.items[0] : undefined),
    says: (name) => `"${name}" must hold a mapping, so this state fails. Take the dashes away from its keys.`,
  },
  {
    funs: /^file\.(append|prepend)$/,
    names: ["text"],
    wrongIn: (value) => (value.kind === "list" ? value.items.find(({ kind }) => kind === "map") : undefined),
    says: () =>
      "YAML reads this line as a mapping, so Salt writes Python's notation for one into the file. Put it in quotes.",
    isSilent: true,
  },
  {
    funs: /./,
    names: ["unless", "onlyif"],
    wrongIn: (value) =>
      itemsOf(value).find(
        (item) => item.kind === "map" && !valueAt(item, "fun") && /\s/.test(textOf(item.entries[0]?.key) ?? ""),
      ),
    says: (name) => `YAML reads this command as a mapping, so Salt passes over this "${name}". Put it in quotes.`,
    isSilent: true,
  },
  {
    funs: /./,
    names: ["unless", "onlyif"],
    wrongIn: (value) => [value, ...itemsOf(value)].find(isShellTest),
    says: () => "YAML reads these brackets as a list, so the shell never gets this test. Put it in quotes.",
    isSilent: true,
  },
  {
    funs: /^cmd\.(run|script)$/,
    names: ["env"],
    wrongIn: (value) =>
      value.kind === "list" ? value.items.find((item) => /^\w+=/.test(textOf(item) ?? "")) : undefined,
    says: () => 'Salt takes all of this for the name of a variable, so this state fails. Write "NAME: value".',
  },
];

const NAMES = new Set(MISMATCHES.flatMap(({ names }) => names));

export function wrongKindOfData({ module, fun, arguments: given }: Declaration): RenderedProblem | undefined {
  return given
    .filter(({ name }) => NAMES.has(name))
    .flatMap((argument) =>
      MISMATCHES.filter(({ funs, names }) => names.includes(argument.name) && funs.test(`${module}.${fun}`)).map(
        (mismatch) => problemOf(argument, mismatch),
      ),
    )
    .find(Boolean);
}

function problemOf({ name, value, declaration }: Argument, mismatch: Mismatch): RenderedProblem | undefined {
  const at = mismatch.wrongIn(value);
  const head = at && { start: at.start, end: at.start + 1 };
  // What Jinja prints may be of the right kind once it has its data.
  if (!head || !declaration.document.rendering.map.exact(at.kind === "scalar" ? at : head)) return undefined;
  return { at, evidence: [head], message: mismatch.says(name), severity: mismatch.isSilent && "warning" };
}
