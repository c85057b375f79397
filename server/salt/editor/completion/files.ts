import { join, parentOf } from "../../../base/workspace/paths.ts";
import { placeOf, rootsOf, slsNamesIn } from "../../tree/layout.ts";
import { onAnyHost, readProbe } from "../jinja/values.ts";
import type { Request } from "./members.ts";
import { type Completion, named, type Suggestion, wordAround } from "./suggestion.ts";

/** With the slash that ends it, since a folder is suggested with its own. */
const REST_OF_STEP = /[^\s"',\]{}/?]*\/?/;

/** The tree's SLS names; after a leading dot or an expression, those below it. `typed` ends at the cursor. */
export function slsNames(request: Request, typed: string): Completion {
  const { workspace, source, offset } = request;
  const { tree, sls } = placeOf(workspace, source.path);
  const names = slsNamesIn(workspace, tree).filter((name) => name !== sls && name !== "top");
  const folder = source.path.endsWith("/init.sls") ? sls : sls.replace(/\.?[^.]*$/, "");
  const head = /^.*\}\}(?=\.)/.exec(typed)?.[0] ?? "";
  const rest = typed.slice(head.length);
  const bases = head ? evaluated(request, head) : [folder];
  const below = bases.flatMap((base) =>
    names.flatMap((name) => (!base ? `.${name}` : name.startsWith(`${base}.`) ? name.slice(base.length) : [])),
  );
  return {
    replaces: wordAround(source.template.text, offset, rest, /[\w.-]*/),
    suggestions: named("file", new Set(rest.startsWith(".") ? below : names)),
  };
}

/** The next step of a path below the roots. `typed` ends at the cursor. */
export function pathStep(request: Request, typed: string): Completion {
  const { workspace, source, offset } = request;
  const cut = typed.lastIndexOf("/") + 1;
  const bases = /^\.\.?\//.test(typed) ? [parentOf(source.path) ?? source.path] : rootsOf(workspace, source.path);
  const folders = evaluated(request, typed.slice(0, cut)).flatMap((folder) =>
    bases.map((base) => join(base, folder.replace(/\/$/, ""))),
  );
  const suggestions = new Map<string, Suggestion>();
  for (const { name, isFolder } of folders.flatMap((folder) => [...workspace.list(folder).values()])) {
    const label = isFolder ? `${name}/` : name;
    if (!name.startsWith(".")) suggestions.set(label, { label, kind: isFolder ? "folder" : "file", leadsOn: isFolder });
  }
  const replaces = wordAround(source.template.text, offset, typed.slice(cut), REST_OF_STEP);
  return { replaces, suggestions: [...suggestions.values()] };
}

/** What a text with `{{ … }}` in it comes out as, where the cursor is. */
function evaluated({ workspace, source, offset }: Request, text: string): string[] {
  const pieces = text.split(/\{\{-?(.*?)-?\}\}/);
  if (pieces.length === 1) return [text];
  const expression = pieces.map((piece, index) => (index % 2 ? `(${piece})` : JSON.stringify(piece))).join(" ~ ");
  const probe = { offset, expression: `[${expression}][0]` };
  return onAnyHost(readProbe(workspace, source.path, probe, (value) => (typeof value === "string" ? [value] : [])));
}
