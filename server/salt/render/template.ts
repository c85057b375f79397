import { isDeepStrictEqual } from "node:util";
import { parentOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { type Master, masterFor } from "../../config/settings/master.ts";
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

/** The words that a statement can begin with, Salt's own among them. */
export const TAGS =
  `if elif else endif for endfor set endset macro endmacro call endcall filter endfilter with endwith block
  endblock raw endraw do print break continue extends import from include import_yaml import_json import_text load_yaml
  load_json load_text endload profile endprofile autoescape endautoescape`.split(/\s+/);

const SHEBANG = /^#!(?!\/)(.*)\n?/;
const OPTIONS_LINE = /^(?:#!(?!\/).*\n)?#jinja2:(.*)\n?/;
/** The renderers that leave a YAML text meaning what it says. */
const DATA_RENDERERS = new Set(["yaml", "yamlex", "json", "gpg", "nacl"]);

/** What a file's first line says about how it is rendered: as data, as Jinja that writes data, or in another way. */
export function rendererOf(text: string): "data" | "jinja" | "foreign" {
  // Other delimiters make it another language.
  if (/_string/i.test(OPTIONS_LINE.exec(text)?.[1] ?? "")) return "foreign";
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

function mastersOptionsFor(workspace: Workspace, path: string): Master["jinja"] {
  const master = masterFor(workspace, parentOf(path) ?? path);
  return path.endsWith(".sls") && !path.endsWith("/top.sls") ? master.jinjaForSls : master.jinja;
}

/** Whether the master gives Jinja other delimiters. */
export function hasOtherSyntax(workspace: Workspace, path: string): boolean {
  return Object.entries(mastersOptionsFor(workspace, path)).some(
    ([name, value]) => name.endsWith("_string") && typeof value === "string" && !/^(\{[{%#]|[}%#]\}|)$/.test(value),
  );
}

/** Salt passes over a `#jinja2:` line that holds no JSON object. */
function optionsIn(json: string): Master["jinja"] | undefined {
  try {
    const data: unknown = JSON.parse(json);
    if (typeof data !== "object" || data === null || Array.isArray(data)) return undefined;
    return Object.fromEntries(Object.entries(data).map(([name, value]) => [name.toLowerCase(), value]));
  } catch {
    return undefined;
  }
}

/** The master's settings, under those of a `#jinja2:` line, which Salt reads from 3008 on and then drops. */
const optionsOf = query((workspace, path): LexerOptions | undefined => {
  const text = workspace.file(path)?.text ?? "";
  const line = isBefore3008(saltVersionOf(workspace, path)) ? null : OPTIONS_LINE.exec(text);
  const own = line ? optionsIn(line[1] ?? "") : undefined;
  const all = { ...mastersOptionsFor(workspace, path), ...own };
  const prefix = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;
  const options = {
    trimBlocks: all.trim_blocks === true,
    lstripBlocks: all.lstrip_blocks === true,
    statementPrefix: prefix(all.line_statement_prefix),
    commentPrefix: prefix(all.line_comment_prefix),
    start: own && line?.[0].length,
  };
  return Object.values(options).some(Boolean) ? options : undefined;
}, isDeepStrictEqual);

/** A file's Jinja, with Salt's tags. A file that can't be read is empty. */
export const templateOf = query((workspace, path): Template => parseFile(workspace, path, optionsOf(workspace, path)));

const templateUnder = query(
  (
    workspace,
    path,
    trimBlocks?: boolean,
    lstripBlocks?: boolean,
    statementPrefix?: string,
    commentPrefix?: string,
  ): Template => parseFile(workspace, path, { trimBlocks, lstripBlocks, statementPrefix, commentPrefix }),
);

/** The template at `path` as `importer` sees it: the importer's options count, and its own do not. */
export function importedBy(workspace: Workspace, importer: string, path: string): Template {
  const options = optionsOf(workspace, importer);
  if (!options && !optionsOf(workspace, path)) return templateOf(workspace, path);
  const { trimBlocks, lstripBlocks, statementPrefix, commentPrefix } = options ?? {};
  return templateUnder(workspace, path, trimBlocks, lstripBlocks, statementPrefix, commentPrefix);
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
