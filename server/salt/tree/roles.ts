import { textOf, valueAt, type YamlEntry, type YamlNode } from "../../syntax/yaml/node.ts";
import { stateCatalog } from "../catalog/states.ts";
import { entriesOf, idEntriesOf, listItemsOf } from "../compile/declarations.ts";
import type { Role } from "../compile/model.ts";

const REACTION = /^(local|runner|wheel|caller)\.|^cmd\.\w+\.\w/;
const STEP = /^salt\.(state|function|runner|wheel|wait_for_event|parallel_runners)$/;
const NAMES_PILLAR = /(^|[/_.-])(srv|salt)?pillars?(data)?[/_.-]/i;

/**
 * The roles that show in a file's content: how each looks in the template, and in one id's data.
 * A pattern that starts with a word, and then looks behind it, is found many times faster.
 */
const SIGNS: readonly { role: Role; inText: RegExp; inData: (body: YamlNode) => boolean }[] = [
  {
    role: "winrepo",
    inText: /\binstaller["']?:/,
    inData: (body) => entriesOf(body).some(({ value }) => valueAt(value, "installer") !== undefined),
  },
  {
    role: "reactor",
    inText: /((?:local|runner|wheel|caller)[.:]|cmd\.\w+\.\w)(?<=(?:^ |^[^\s:]+:|\{) *["']?\1)/m,
    inData: (body) => functionsIn(body).some((name) => REACTION.test(name)),
  },
  {
    role: "orchestration",
    inText: /salt(\.(state|function|runner|wheel|wait_for_event|parallel_runners)["']? *:|: *$(?<=^ +salt: *))/m,
    inData: (body) => functionsIn(body).some((name) => STEP.test(name)),
  },
];

/** Each `module.function` under an id, however it is written. */
function functionsIn(body: YamlNode): string[] {
  if (body.kind === "scalar") return [body.text];
  const functions: string[] = [];
  for (const { key, value } of entriesOf(body)) {
    const name = textOf(key) ?? "";
    if (name.includes(".")) functions.push(name);
    else for (const item of listItemsOf(value)) if (item.kind === "scalar") functions.push(`${name}.${item.text}`);
  }
  return functions;
}

/** A top file under another name, such as `pillar_top.sls`, for `state.top`, to be copied into place or to be included. */
export function isSpareTop(path: string, text: string): boolean {
  const isNamedSo = /[/_.-]top([_.-][^/]*)?\.sls$/.test(path);
  return (
    (isNamedSo || /^base: *\n +\S.*: *\n +- match: /m.test(text)) && /^base: *\n(?! +[a-z_]+\.[a-z_]+:?$)/m.test(text)
  );
}

/** The role to render a file in, before its data is known. */
export function roleOfText(text: string): Role {
  return SIGNS.find(({ inText }) => inText.test(text))?.role ?? "state";
}

/** The role that a file's renderings bear out. Where they are empty, the look of the template stands. */
export function roleOfData(renderings: readonly (YamlNode | undefined)[], expected: Role): Role {
  if (renderings.every((data) => data === undefined)) return expected;
  const bodies = renderings.flatMap(idEntriesOf).map(({ value }) => value);
  return SIGNS.find(({ inData }) => bodies.some(inData))?.role ?? "state";
}

/** Pillar for a test or an example, which lies among states. Its path says so, and it calls no state. */
export function isStrayPillar(path: string, renderings: readonly (YamlNode | undefined)[]): boolean {
  if (!NAMES_PILLAR.test(path)) return false;
  const bodies = renderings.flatMap(idEntriesOf).map(({ value }) => value);
  return bodies.length > 0 && !bodies.some(callsState);
}

/** A function of Salt's own in any spelling, or a custom one with its arguments. */
function callsState(body: YamlNode): boolean {
  const isBuiltIn = (name: string): boolean =>
    Object.values(stateCatalog).some((catalog) => catalog.has(/^(\w+)\./.exec(name)?.[1] ?? ""));
  const hasArguments = ({ key, value }: YamlEntry): boolean =>
    /^\w+\.\w+$/.test(textOf(key) ?? "") && listItemsOf(value).some(({ kind }) => kind === "map");
  return functionsIn(body).some(isBuiltIn) || entriesOf(body).some(hasArguments);
}
