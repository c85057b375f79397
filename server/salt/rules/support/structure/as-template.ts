import escapeRegExp from "escape-string-regexp";
import { basename } from "../../../../base/workspace/paths.ts";
import { globMatcher } from "../../../render/glob.ts";
import { includersOf } from "../../../tree/include-graph.ts";
import { slsFilesIn } from "../../../tree/layout.ts";
import { capturesOf } from "../../../tree/references.ts";
import type { Subject } from "../file-rule.ts";

const BUILT_NAME = /\{%[-+]?\s*include\s+([^%\n]*[~+][^%\n]*)/g;
const NAME_FROM_DATA = /\{%[-+]?\s*include\s+[\w.]+(\[[^\]]*\])*\s*(ignore|with|-?%\})/;

/** A file that another one includes through Jinja, or delivers, gets its variables from there. */
export function isUsedAsTemplate({ workspace, place }: Subject): boolean {
  if (/(^|\.)(files|templates?)\./.test(place.sls)) return true;
  const name = basename(place.path) === "init.sls" ? place.path.split("/").slice(-2).join("/") : basename(place.path);
  const use = new RegExp(`^[^#\\n]*(\\{%|salt://)[^\\n]*["'/]${escapeRegExp(name)}`, "m");
  const isStray = (): boolean => includersOf(workspace, place.path).length === 0;
  return slsFilesIn(workspace, place.tree).some((path) => {
    const text = path === place.path ? "" : (workspace.file(path)?.text ?? "");
    return (
      (text.includes(name) && use.test(text)) ||
      capturesOf(BUILT_NAME, text).some((it) => mayName(it, place.path)) ||
      (NAME_FROM_DATA.test(text) && isStray())
    );
  });
}

/** Whether a path holds the texts of an expression such as `"web/" ~ version ~ "/init.sls"`, in their order. */
function mayName(expression: string, path: string): boolean {
  const texts = capturesOf(/["']([\w./-]+)["']/g, expression.replace(/(?<=[\w\]])\([^)]*\)|\[[^\]]*\]/g, ""));
  const namesFolder = texts.some((text) => /\w\//.test(text));
  return namesFolder && globMatcher(`*${texts.join("*")}*`)(path);
}
