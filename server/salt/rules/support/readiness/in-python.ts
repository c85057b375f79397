// What Python code imports and calls: a custom module, or an SLS file for the `py` renderer.

import type { Range } from "../../../../base/text/span.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { ModuleKind } from "../../../catalog/removals.ts";
import { isCustomModule } from "../../../tree/companions.ts";
import { capturesOf } from "../../../tree/references.ts";
import type { Concerns, Use } from "./use.ts";

const STRING_OR_COMMENT = /#.*|("""|''')(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\[\s\S]|[^\\\n])*?\2/g;
const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*|(?:\\\n|[^\n;])*)/dgm;
const IMPORTED = /([\w.]+)(?:\s+as\s+\w+)?/g;
const LOOKUP = /__(salt|states|runners?)__\[\s*(["'])(\w+\.\w+)\2/dg;
const ASKS_FOR_FUNCTION = /["'](\w+)\.\w+["']\s+(?:not\s+)?in\s+__/g;
const VIRTUAL_FUNCTION = /^def __virtual__\(.*\n(?:[ \t#].*\n|\n)*/m;
const CATCHES_IMPORT = /^except(\s*:|\b.*\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b)/;

/** A dotted name that is imported whatever the version of Salt or Python. */
export interface Import extends Range {
  readonly name: string;
  /** It runs when the file is loaded, and not only when a function is called. */
  readonly isAtLoad: boolean;
}

/** The text with blanks for its strings and comments, or nothing if the file isn't Python. */
const codeOf = query((workspace, path): string => {
  const text = workspace.file(path)?.text ?? "";
  if (!isCustomModule(path) && !/^#!\s*py(objects)?\s*$/m.test(text.slice(0, text.indexOf("\n")))) return "";
  return text.replace(STRING_OR_COMMENT, (each) => each.replace(/[^\n]/g, " "));
});

export function importsIn(workspace: Workspace, path: string): Import[] {
  const code = codeOf(workspace, path);
  return [...code.matchAll(IMPORT)].flatMap((match) => {
    const [whole, from, list = ""] = match;
    const blocks = blocksAround(code, match.index);
    if (from?.startsWith(".") || blocks.some((block) => isOptional(code, block))) return [];
    const start = match.index + whole.search(/\S/);
    const isAtLoad = !blocks.some(({ header }) => /^(async )?def /.test(header));
    return [...list.matchAll(IMPORTED)].map(({ 0: word, 1: name = "", index }) => {
      const offset = (match.indices?.[2]?.[0] ?? 0) + index;
      // All that one `from` takes out of a missing module are one finding.
      return from
        ? { name: `${from}.${name}`, start, end: offset + word.length, isAtLoad }
        : { name, start: offset, end: offset + name.length, isAtLoad };
    });
  });
}

interface Block {
  readonly header: string;
  readonly indent: string;
  readonly end: number;
}

/** The headers of the blocks that hold a line, from the inside out. */
function blocksAround(code: string, lineStart: number): Block[] {
  const blocks: Block[] = [];
  let depth = code.slice(lineStart).search(/\S/);
  for (let end = lineStart - 1; end > 0 && depth > 0; ) {
    const start = code.lastIndexOf("\n", end - 1) + 1;
    const line = code.slice(start, end);
    const indent = line.search(/[^\s)\]]|[)\]]$/);
    if (indent >= 0 && indent < depth && /[a-z]/.test(line[indent] ?? "")) {
      blocks.push({ header: line.trim(), indent: line.slice(0, indent), end });
      depth = indent;
    }
    end = start - 1;
  }
  return blocks;
}

/** Code that tries an import, falls back on it, or makes it under a condition has thought of its absence. */
function isOptional(code: string, { header, indent, end }: Block): boolean {
  if (/^(if|elif|else|except)\b|suppress\(/.test(header)) return true;
  if (!/^try\b/.test(header)) return false;
  for (const [, clause = ""] of code.slice(end).matchAll(new RegExp(`^${indent}(\\S.*)`, "gm"))) {
    if (CATCHES_IMPORT.test(clause)) return true;
    if (!clause.startsWith("except")) break;
  }
  return false;
}

/** The functions that it takes from `__salt__` and its kin, but for those of a module that it can do without. */
export function usesInPython(workspace: Workspace, path: string, concerns: Concerns): Use[] {
  const code = codeOf(workspace, path);
  const text = code && (workspace.file(path)?.text ?? "");
  const optional = capturesOf(ASKS_FOR_FUNCTION, text.replace(VIRTUAL_FUNCTION, ""));
  return [...text.matchAll(LOOKUP)].flatMap((match): Use | [] => {
    const [, table, , name = ""] = match;
    const isRunner = table === "salt" ? path.includes("/_runners/") : table !== "states";
    const kind: ModuleKind = isRunner ? "runners" : table === "salt" ? "modules" : "states";
    if (code[match.index] !== "_" || !concerns(kind, name) || optional.includes(name.split(".")[0] ?? "")) return [];
    const [start = 0, end = 0] = match.indices?.[3] ?? [];
    return { kind, name, by: "python", at: { path, start, end } };
  });
}
