import { sameItems } from "../../base/collections.ts";
import { query } from "../../base/workspace/workspace.ts";

const TEMPLATE = /\{%[-+]?\s*(?:from|import|include|import_yaml|import_json|import_text)\s+["']([\w][^"'\n]*)["']/g;
const URL = /salt:\/\/([\w][\w./-]*)(?=["'\s]|$)/g;
const INCLUDE_LIST = /^include:.*\n(?:(?:[ \t#-]|\{[%#]).*\n?|\n)*/gm;
const LISTED_NAME = /(?:^[ \t]*- +|[[,] *)["']?(\w[\w./-]*)["']?(?=[ \t]*(?:$|[#,\]]))/gm;
const LISTED_GLOB = /(?:^[ \t]*- +|[[,] *)["']?(\w[\w.-]*)\.\*/gm;

/** The files that an SLS name can mean, below a root. */
export function filesOfSls(sls: string): [string, string] {
  const stem = sls.replaceAll(".", "/");
  return [`${stem}.sls`, `${stem}/init.sls`];
}

/** The first group of each match. */
export function capturesOf(pattern: RegExp, text = ""): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? "");
}

/** The root-relative paths that a file's text names plainly, folders with a last `/`. Where they exist tells where the root is. */
export const referencesOf = query((workspace, path): readonly string[] => {
  const text = workspace.file(path)?.text ?? "";
  const lists = path.endsWith("/top.sls") ? text : (text.match(INCLUDE_LIST) ?? []).join("\n");
  return [
    ...new Set([
      ...capturesOf(TEMPLATE, text),
      ...capturesOf(URL, text),
      ...capturesOf(LISTED_NAME, lists).flatMap(filesOfSls),
      ...capturesOf(LISTED_GLOB, lists).map((folder) => `${folder.replaceAll(".", "/")}/`),
    ]),
  ];
}, sameItems);
