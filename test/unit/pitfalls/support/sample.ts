import { dedent } from "../../../../server/base/text/dedent.ts";

/** One text, which is `init.sls`, or several by path. */
type Tree = string | Record<string, string>;

/**
 * Trees by title, with [a mark](../../../support/marks.ts) for all that Belay must find in them. A mark that names no
 * rule is for the rule that its file is named after. "(no fix)" in a title says that `belay fix` must leave it alone.
 */
export type Samples = Record<string, Tree>;

/** One sample for each way to write the same thing. */
export const forEachSpelling = (spellings: string[], treeWith: (spelling: string) => Tree): Samples =>
  Object.fromEntries(spellings.map((title) => [title, treeWith(title.replace(/ \(no fix\)$/, ""))]));

export const sls = (...parts: string[]) => parts.map(dedent).join("\n");

/** Further lines of an argument are indented from its dash. */
export function state(id: string, fun: string, ...args: string[]) {
  const lines = args.map((argument) => `    - ${argument.replaceAll("\n", "\n    ")}\n`);
  return `${id}:\n  ${fun}:${args.length > 0 ? "\n" : " []\n"}${lines.join("")}`;
}

export const named = (text: string) => `name: |-\n    ${text.replaceAll("\n", "\n    ")}`;

export const CONF = state("conf", "file.managed", "name: {{ pillar['conf'] }}", "contents: 'log_level: info'");
export const ON_CONF = "onchanges:\n  - file: conf";
export const WATCH = "watch:\n  - file: conf";
export const LATER = state("later", "test.nop");
export const LAST = "order: last";

/** A state that a change of config sets off. */
export const triggered = (fun: string, ...args: string[]) => sls(CONF, state("act", fun, ...args, ON_CONF));

export const command = (text: string, ...args: string[]) => triggered("cmd.run", named(text), ...args);

export const onlyOn = (family: string, text: string) =>
  `{% if grains['os_family'] == '${family}' %}\n${dedent(text)}{% endif %}\n`;
