import { forRecentTexts } from "../../../base/text/recent.ts";
import { textOf, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Argument, Declaration } from "../../compile/model.ts";
import { fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import type { Subject } from "../support/file-rule.ts";
import { mayGainArguments } from "../support/structure/additions.ts";
import { wrongKindOfData } from "../support/structure/argument-types.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { intended } from "../support/structure/typos.ts";
import { customFunctionsOf, functionsOf } from "../support/structure/vocabulary.ts";

type Check = (declaration: Declaration, subject: Subject) => RenderedProblem | undefined;

/** Each check, with the functions that it is for. */
const CHECKS: readonly (readonly [RegExp, Check])[] = [
  [/^file\.(managed|directory|absent|recurse|append|replace)$/, nameThatIsNoPath],
  [/^file\.managed$/, sourceWithContents],
  [/^file\.(managed|directory|recurse)$/, invalidMode],
  [/^file\.recurse$/, oneModeForAll],
  [/^file\.(managed|recurse)$/, strayContext],
  [/^file\.(managed|recurse)$/, unknownEngine],
  [/^cmd\.(run|wait|script)$/, relativeFolder],
  [/./, wrongKindOfData],
  [/^environ\.setenv$/, valueThatIsNoText],
];

const checksFor = forRecentTexts(100_000, (fun) => CHECKS.flatMap(([funs, check]) => (funs.test(fun) ? check : [])));

const ENGINES = ["jinja", "mako", "py", "wempy", "genshi", "cheetah"];

export const invalidValue = stateRule(
  {
    id: "salt/invalid-value",
    severity: "error",
    summary: "An argument has a value that its function refuses or misreads.",
    explanation: `
      The run starts, and the state then fails or does something else than it says. The rule reports:

      - a \`file\` state whose name is not an absolute path, most often because \`name\` was left out;
      - \`source\` together with \`contents\` or \`contents_pillar\`;
      - a mode that is not octal digits (\`0644\` is right in Salt, with or without quotes), and \`mode\` on \`file.recurse\`;
      - a key of \`context\` or \`defaults\` that is indented too little, and so becomes the state's own \`user\` or \`mode\`;
      - a \`template\` that names no engine, such as \`jinja2\`, which the fix respells;
      - a \`cwd\` that is not an absolute path;
      - one word where a list is needed, as for \`pkgs\` or \`groups\`, and a list where \`context\` needs a mapping;
      - a line of \`text\` or a command under \`unless\` that holds a colon and no quotes, and so is a mapping to YAML;
      - a test such as \`[ -f /etc/motd ]\` with no quotes, which is a list to YAML, and \`NAME=value\` as an item of \`env\`;
      - an unquoted \`yes\` or a number as the value of \`environ.setenv\`, which the fix puts in quotes.`,
    basis: "The tests run each kind of mistake on real Salt 3006 and 3008.",
    fixable: true,
    noFix: "Only you can say which value was meant.",
    bad: { "env.sls": "APP_QUIET:\n  environ.setenv:\n    - value: yes" },
    good: { "env.sls": "APP_QUIET:\n  environ.setenv:\n    - value: 'yes'" },
  },
  (document, subject) =>
    document.declarations.flatMap((declaration) => {
      const { module, fun } = declaration;
      const problems = checksFor(`${module}.${fun}`)
        .map((check) => check(declaration, subject))
        .filter((problem) => problem !== undefined);
      return problems.length > 0 && customFunctionsOf(subject, module) ? [] : problems;
    }),
);

function argumentOf({ arguments: given }: Declaration, ...names: string[]): Argument | undefined {
  return given.findLast(({ name, value }) => names.includes(name) && !isNull(value));
}

function isNull(node: YamlNode): boolean {
  return node.kind === "scalar" && node.value === null;
}

function nameThatIsNoPath(declaration: Declaration, subject: Subject): RenderedProblem | undefined {
  const { document, idEntry, moduleEntry, arguments: given } = declaration;
  const own = given.findLast(({ name }) => name === "name");
  const at = own?.value ?? idEntry.key;
  const name = textOf(at) ?? "";
  if (!/^\w[^:\\]*$/.test(name) || (moduleEntry && moduleEntry.value.kind !== "list")) return undefined;
  // What Jinja prints may be a path once it has its data, and a misspelt `name` has a finding of its own.
  const head = { start: at.start, end: Math.min(at.end, at.start + 3) };
  if (!document.rendering.map.exact(head) || given.some((each) => intended(each.name, ["name"]))) return undefined;
  // Where the name's first tag printed nothing, the typed text is only its end.
  if (document.rendering.map.guessedValues.some(({ end }) => end === at.start)) return undefined;
  if (mayGainArguments(declaration, subject)) return undefined;
  const advice = own ? 'Begin it with "/".' : 'Give the path as "name".';
  return { at, evidence: [head], message: `"${name}" is not an absolute path, so this state fails. ${advice}` };
}

function sourceWithContents(declaration: Declaration): RenderedProblem | undefined {
  const source = argumentOf(declaration, "source");
  const contents = argumentOf(declaration, "contents", "contents_pillar", "contents_grains");
  if (!source || !contents || !textOf(source.value)) return undefined;
  return {
    at: contents.key,
    evidence: [source.key, source.value, contents.key, contents.value],
    message: `"${contents.name}" can't go with "source", so this state fails. Keep one of them.`,
  };
}

function invalidMode(declaration: Declaration): RenderedProblem | undefined {
  const isInvalid = ({ name, value }: Argument): boolean =>
    /^(dir_|file_)?mode$/.test(name) &&
    declaration.document.rendering.map.exact(value) !== undefined &&
    !/^(["']?[0-7]+["']?|keep|none|false|)$/i.test(textOf(value) ?? "");
  const mode = declaration.arguments.find(isInvalid);
  return (
    mode && {
      at: mode.value,
      message: `"${textOf(mode.value)}" is not a mode, so this state fails. Write octal digits, such as 0644.`,
    }
  );
}

function oneModeForAll({ arguments: given }: Declaration): RenderedProblem | undefined {
  const mode = given.find(({ name }) => name === "mode");
  const message = '"file.recurse" refuses "mode", so this state fails. Give "file_mode" and "dir_mode".';
  return mode && { at: mode.key, message };
}

/** A key that the function doesn't take reaches the template all the same, so only its own arguments do harm. */
function strayContext({ module, fun, arguments: given }: Declaration): RenderedProblem | undefined {
  const empty = given.find(({ name, value }) => (name === "context" || name === "defaults") && isNull(value));
  const own = functionsOf(module, "3008")?.get(fun)?.parameters ?? [];
  const isRepeated = ({ name, item, value }: Argument): boolean =>
    given.some((other) => other.name === name && other.item !== item && textOf(other.value) === textOf(value));
  const stray = given.find(
    (each) =>
      each.item === empty?.item &&
      each.key.start > empty.key.start &&
      own.some(({ name }) => name === each.name) &&
      !isRepeated(each),
  );
  if (!empty || !stray) return undefined;
  return {
    at: stray.key,
    severity: "warning",
    message: `"${stray.name}" stands beside "${empty.name}" and not in it, so Salt takes it for the file's own "${stray.name}". Indent it by two more spaces.`,
  };
}

/** An argument's value, if it is a scalar that was typed as it stands. */
function typedValueOf(declaration: Declaration, name: string): { at: YamlNode; text: string } | undefined {
  const at = argumentOf(declaration, name)?.value;
  const isTyped = at?.kind === "scalar" && at.value !== false && declaration.document.rendering.map.exact(at);
  return isTyped ? { at, text: at.text } : undefined;
}

function unknownEngine(declaration: Declaration): RenderedProblem | undefined {
  const { at, text = "" } = typedValueOf(declaration, "template") ?? {};
  if (!at || text === "" || ENGINES.includes(text) || !argumentOf(declaration, "source", "contents")) return undefined;
  const { document } = declaration;
  const meant = /^(jinja2?|j2)$/i.test(text) ? "jinja" : intended(text, ENGINES);
  return {
    at,
    message: `Salt has no template engine "${text}", so this state fails. Write "${meant ?? "jinja"}".`,
    fix:
      meant === undefined ? undefined : fixOf(document, `Render it with ${meant}`, respell(document, at, text, meant)),
  };
}

function relativeFolder(declaration: Declaration): RenderedProblem | undefined {
  const { at, text = "" } = typedValueOf(declaration, "cwd") ?? {};
  if (!at || !/^[\w.][^:\\]*$/.test(text)) return undefined;
  return { at, message: `"${text}" is not an absolute path, so this command fails. Begin it with "/".` };
}

function valueThatIsNoText(declaration: Declaration): RenderedProblem | undefined {
  const value = argumentOf(declaration, "value")?.value;
  if (value?.kind !== "scalar" || typeof value.value === "string" || value.value === false) return undefined;
  const { document } = declaration;
  return {
    at: value,
    message: `YAML reads ${value.text} as ${value.value === true ? "true" : "a number"}, and "environ.setenv" takes only text, so this state fails. Put it in quotes.`,
    fix: fixOf(document, "Set it as text", respell(document, value, value.text, `'${value.text}'`)),
  };
}
