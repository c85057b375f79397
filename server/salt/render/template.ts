import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { Template } from "../../syntax/jinja/syntax/ast.ts";
import type { LexerOptions } from "../../syntax/jinja/syntax/lexer.ts";
import { type CustomTag, parseTemplate } from "../../syntax/jinja/syntax/parse.ts";

const customTags = new Map<string, CustomTag>([
  ["profile", { form: "section", end: "endprofile" }],
  ...["yaml", "json", "text"].flatMap((format): [string, CustomTag][] => [
    [`import_${format}`, { form: "import", filter: `load_${format}` }],
    [`load_${format}`, { form: "capture", filter: `load_${format}`, end: "endload" }],
  ]),
]);

const SHEBANG = /^#!(?!\/)(.*)\n?/;
const OPTIONS_LINE = /^(?:#!(?!\/).*\n)?#jinja2:(.*)\n?/;
/** The renderers that leave a YAML text meaning what it says. */
const DATA_RENDERERS = new Set(["yaml", "yamlex", "json", "gpg", "nacl"]);

/** What a file's first line says about how it is rendered: as data, as Jinja that writes data, or in another way. */
export function rendererOf(text: string): "data" | "jinja" | "foreign" {
  // Other delimiters make it another language.
  if (/_string|_prefix/i.test(OPTIONS_LINE.exec(text)?.[1] ?? "")) return "foreign";
  const line = SHEBANG.exec(text)?.[1];
  if (line === undefined) return "jinja";
  const pipe = line.trim().replace(/^(yaml|json)_jinja$/, "jinja|$1");
  const names = pipe.split("|").map((stage) => stage.trim().split(" ")[0] ?? "");
  const usesJinja = names[0] === "jinja";
  const rest = usesJinja ? names.slice(1) : names;
  if (rest.length === 0 || !rest.every((name) => DATA_RENDERERS.has(name))) return "foreign";
  // Its own tags merge keys that plain YAML would call repeated.
  if (rest.includes("yamlex") && /!(aggregate|reset)\b/.test(text)) return "foreign";
  return usesJinja ? "jinja" : "data";
}

/** Whether Salt reads what a file renders to as JSON, which takes far less than YAML does. */
export function isJson(text: string): boolean {
  return /(^|\|)\s*json(_jinja)?\b/.test(SHEBANG.exec(text)?.[1] ?? "");
}

/** The whitespace settings of a `#jinja2:` line, which Salt reads from 3008 on, and then drops. */
const optionsOf = query((workspace, path): LexerOptions | undefined => {
  const line = OPTIONS_LINE.exec(workspace.file(path)?.text ?? "");
  if (!line || isBefore3008(saltVersionOf(workspace, path))) return undefined;
  const isOn = (name: string): boolean => new RegExp(`"${name}"\\s*:\\s*true`, "i").test(line[1] ?? "");
  return { trimBlocks: isOn("trim_blocks"), lstripBlocks: isOn("lstrip_blocks"), start: line[0].length };
});

/** A file's Jinja, with Salt's tags. A file that can't be read is empty. */
export const templateOf = query((workspace, path): Template => parseFile(workspace, path, optionsOf(workspace, path)));

const templateUnder = query(
  (workspace, path, trimBlocks: boolean, lstripBlocks: boolean): Template =>
    parseFile(workspace, path, { trimBlocks, lstripBlocks }),
);

/** The template at `path` as `importer` sees it: the importer's `#jinja2:` line counts, and its own does not. */
export function importedBy(workspace: Workspace, importer: string, path: string): Template {
  const options = optionsOf(workspace, importer);
  if (!options && !optionsOf(workspace, path)) return templateOf(workspace, path);
  return templateUnder(workspace, path, options?.trimBlocks ?? false, options?.lstripBlocks ?? false);
}

function parseFile(workspace: Workspace, path: string, options: LexerOptions | undefined): Template {
  return parseTemplate(path, workspace.file(path)?.text ?? "", { ...options, customTags });
}

export function saltVersionOf(workspace: Workspace, path: string): string | undefined {
  const grain = workspace.options.grains?.saltversion;
  return settingsFor(workspace, path).saltVersion ?? (typeof grain === "string" ? grain : undefined);
}

export function isBefore3008(version: string | undefined): boolean {
  return version !== undefined && Number.parseInt(version, 10) < 3008;
}
