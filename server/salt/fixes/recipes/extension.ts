// Installs a Salt extension from an SLS file of its own, which each file that needs the extension includes.

import { type Edit, insertion } from "../../../base/text/span.ts";
import { basename, join } from "../../../base/workspace/paths.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Plan } from "../../../model/fix.ts";
import { textOf, type YamlEntry } from "../../../syntax/yaml/node.ts";
import type { Extension } from "../../catalog/removals.ts";
import { entriesOf, listItemsOf } from "../../compile/declarations.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { templateOf } from "../../render/render.ts";
import { documentsOf } from "../../tree/documents.ts";
import { findSls, rootsOfTree, type Tree } from "../../tree/layout.ts";

export function installExtension(
  workspace: Workspace,
  tree: Tree,
  extension: Extension,
  users: readonly SlsDocument[],
): Plan {
  const { name } = extension;
  const sls = name.replace("-", ".");
  if (findSls(workspace, tree, sls).length > 0)
    return { reason: `The tree already has an SLS "${sls}", and it doesn't install ${name}.` };
  const edits: Edit[] = [];
  for (const path of new Set(users.map((user) => user.path))) {
    const own = inclusionsOf(
      workspace,
      sls,
      path,
      users.filter((user) => user.path === path),
    );
    if (!own) return { reason: `Belay can't add to the "include" of ${basename(path)} in the way that it is written.` };
    edits.push(...own);
  }
  const path = join(rootsOfTree(tree)[0] ?? "", `${sls.replace(".", "/")}.sls`);
  return {
    title: `Install ${name} at the start of each run that needs it`,
    edits,
    creates: [{ path, text: stateOf(extension) }],
    intent: { changes: [] },
  };
}

/** Salt looks a state's function up only when its turn comes, so a reload before that is early enough. */
function stateOf({ name, version, fitsOld }: Extension): string {
  const state = `${name}:
  pip.installed:
    - name: ${name}>=${version}
    - reload_modules: True
    - order: first
`;
  if (fitsOld) return state;
  return `# It can't be installed for Salt 3006.\n{% if grains['saltversioninfo'][0] >= 3008 %}\n${state}{% endif %}\n`;
}

function includeOf({ data }: SlsDocument): YamlEntry | undefined {
  return entriesOf(data).find(({ key }) => textOf(key) === "include");
}

/** The edits after which each of these renderings of a file includes `sls`. */
function inclusionsOf(
  workspace: Workspace,
  sls: string,
  path: string,
  users: readonly SlsDocument[],
): Edit[] | undefined {
  const isWritten = /^include *:/m.test(workspace.file(path)?.text ?? "");
  if (!isWritten && ![...documentsOf(workspace, path), ...users].some(includeOf))
    return [newInclude(workspace, sls, path)];
  const edits = new Map<number, Edit>();
  for (const user of users) {
    const edit = newItem(workspace, sls, user);
    if (!edit) return undefined;
    edits.set(edit.at.start, edit);
  }
  return [...edits.values()];
}

/** Above the first state that no Jinja block holds, with its comment, or else at the end. */
function newInclude(workspace: Workspace, sls: string, path: string): Edit {
  const { text, body } = templateOf(workspace, path);
  const lines = `include:\n  - ${sls}\n`;
  for (const { kind, start, end } of body) {
    const state = kind === "text" ? /^(#(?!!|jinja2:).*\n)*[\w/"']/m.exec(text.slice(start, end)) : null;
    const offset = start + (state?.index ?? 0);
    if (state && (offset === 0 || text[offset - 1] === "\n")) return insertion(path, offset, `${lines}\n`);
  }
  return insertion(path, text.length, `${text.endsWith("\n") ? "" : "\n"}\n${lines}`);
}

/** Straight after the key, since the items may lie under conditions of their own. */
function newItem(workspace: Workspace, sls: string, user: SlsDocument): Edit | undefined {
  const entry = includeOf(user);
  const { text, map } = user.rendering;
  const key = entry && map.exact(entry.key);
  const file = workspace.file(user.path);
  if (!entry || key?.path !== user.path || !file) return undefined;
  const end = file.endOfLine(key.end);
  const rest = file.text.slice(key.end, end);
  const flow = /^: *\[(?= *[^\s\]])/.exec(rest);
  if (flow) return insertion(user.path, key.end + flow[0].length, `${sls}, `);
  const [first] = listItemsOf(entry.value);
  const indent = first && /^ *(?=-)/.exec(text.slice(text.lastIndexOf("\n", first.start) + 1, first.start))?.[0];
  return /^: *(#.*)?$/.test(rest) ? insertion(user.path, end, `\n${indent ?? "  "}- ${sls}`) : undefined;
}
