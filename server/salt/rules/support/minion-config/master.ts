import escapeRegExp from "escape-string-regexp";
import { UNKNOWN } from "../../../../base/text/unknown.ts";
import { valueAt, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { typedTextOf } from "../../../effects/contents.ts";
import type { Step } from "../../../effects/step.ts";
import { pillarMentions } from "../../../tree/pillar.ts";
import type { WrittenConfig } from "./written.ts";

/** A `master` with no value: as it is typed, or on a minion whose pillar lacks a key. */
export interface EmptyMaster {
  readonly pillarKey?: string;
}

/** What gives `master` its value: a printed expression, or the list of a loop. Otherwise there must be no tag. */
const TYPED = /(?:^|[\s'"{])master['"]?:\s*(?:['"]?\{\{-?(.+?)-?\}\}|\{%-?\s*for \w+ in (.+?)-?%\}|(\{[{%]))?/m;
const KEY = String.raw`['"]([\w:.-]+)['"]`;
const NOTHING = String.raw`(?:''|""|\[\]|\{\}|[Nn]one)`;
const GET = String.raw`\( *${KEY} *(?:, *(?:default=)?${NOTHING} *)?\)`;
/** A look-up that doesn't fail where the key is missing, and has no default but an empty one. */
const LENIENT = new RegExp(String.raw`^(?:salt\[['"]pillar\.get['"]\]|(?:salt\.)?pillar\.get)${GET}(?:\.get${GET})*$`);

export function emptyMasterIn(step: Step, { data, typed }: WrittenConfig): EmptyMaster | undefined {
  const master = valueAt(data, "master");
  if (!master || !(isEmpty(master) || mayBeEmpty(master)) || needsNoMaster(data)) return undefined;
  const lines = typed.replace(/^[ \t]*#.*/gm, "");
  const [, printed, listed, otherTag] = TYPED.exec(lines) ?? ["", undefined, undefined, "no such line"];
  if (otherTag || lines.match(/\bmaster['"]?:/g)?.length !== 1) return undefined;
  const expression = printed ?? listed;
  if (expression === undefined) return isEmpty(master) ? {} : undefined;
  const { workspace, document } = step;
  const texts = [lines, workspace.file(document.path)?.text ?? ""];
  const { key, names } = follow(expression, step, texts);
  if (key === undefined || pillarMentions(workspace, document.path, key.split(":").at(-1) ?? key)) return undefined;
  return texts.some((text) => asksAbout(text, [...names, key.split(":")[0] ?? key])) ? undefined : { pillarKey: key };
}

function isEmpty(node: YamlNode): boolean {
  if (node.kind === "list") return node.items.every(isEmpty);
  return node.kind === "scalar" && (node.value === null || node.text === "" || node.text === "None");
}

function mayBeEmpty(node: YamlNode): boolean {
  return node.kind === "list" ? node.items.every(mayBeEmpty) : node.kind === "scalar" && node.text === UNKNOWN;
}

function needsNoMaster(data: YamlNode | undefined): boolean {
  return ["file_client", "master_type", "discovery"].some((key) => {
    const value = valueAt(data, key);
    return value && !(value.kind === "scalar" && /^(remote|str|failover)$/.test(value.text));
  });
}

/** The pillar key behind an expression, through the variables that are set once or that the state's `context` gives. */
function follow(expression: string, step: Step, texts: readonly string[]): { key?: string; names: string[] } {
  const names: string[] = [];
  let current = expression;
  for (;;) {
    current = current.replace(/\|\s*(yaml\w*|json|tojson)\s*$/, "").trim();
    if (!/^\w+$/.test(current) || names.includes(current)) return { key: keyOf(current), names };
    const set = new RegExp(`\\bset ${current} *=(.+?)-?%\\}`, "g");
    const given = new RegExp(`\\s${current}: *['"]?\\{\\{-?(?! *${current} *\\}\\})(.+?)-?\\}\\}['"]?$`, "gm");
    const values = [...texts.flatMap((text) => [...text.matchAll(set)]), ...typedTextOf(step).matchAll(given)];
    if (new Set(values.map(([, value]) => value)).size !== 1) return { names };
    names.push(current);
    current = values[0]?.[1] ?? "";
  }
}

function keyOf(expression: string): string | undefined {
  if (!LENIENT.test(expression)) return undefined;
  return [...expression.matchAll(new RegExp(GET, "g"))].map(([, key]) => key).join(":");
}

/** Whether a text may keep the state from minions that lack the key: by a test, a target or a look-up that fails. */
export function asksAbout(text: string, words: readonly string[]): boolean {
  const word = `\\b(${words.map(escapeRegExp).join("|")})\\b`;
  const test = `\\{%[-+]?\\s*(el)?if\\b[^%]*${word}|(I@|\\bpillar(\\[['"]|\\.(?!get)))${word}`;
  return new RegExp(`${test}|check_pillar|match: *pillar`).test(text);
}
