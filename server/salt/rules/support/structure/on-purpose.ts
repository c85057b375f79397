// An old way to keep a file from running on hosts that it was not written for is an `else` that holds no YAML.

import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { SlsDocument } from "../../../compile/model.ts";

/** One line that is no item, key or comment of YAML, and that says so. */
const PROTEST =
  /^\s*(?![\s#-])(?![\w.]+:\s).*\b(un-?supported|not +(\w+ +)?(supported|implemented)|error|abort)\b.*\s*$/i;

/** Whether a rendering takes an `else` that only protests. What is wrong with it then is no mistake. */
export function isBrokenOnPurpose(workspace: Workspace, { rendering }: SlsDocument): boolean {
  return rendering.map.segments.some(({ source: { path, start, end }, verbatim }) => {
    const text = verbatim ? (workspace.file(path)?.text ?? "") : "";
    const body = text.slice(start, end);
    if (!PROTEST.test(body)) return false;
    return /\belse\s*[-+]?%\}\s*$/.test(text.slice(0, start)) && /^\s*\{%[-+]?\s*endif\b/.test(text.slice(end));
  });
}
