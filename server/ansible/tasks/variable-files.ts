import { hasUnknown } from "../../base/text/unknown.ts";
import { join } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { fromPlain } from "../../syntax/jinja/values/convert.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { itemsOf, textOf, valueAt, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { yamlOf } from "../project/documents.ts";
import { filesNamed, findFile, folderOf, projectOf, yamlFilesIn } from "../project/layout.ts";
import type { PlayTask } from "./play-task.ts";
import { fieldsOf } from "./task.ts";
import { textFrom } from "./templating.ts";
import { type Definition, type Level, Variables } from "./variables.ts";

const variablesIn = query((workspace, path) => new Map(Object.entries(fieldsOf(yamlOf(workspace, path)))));

/** Every word that could be a key, found without parsing. */
const namesIn = query((workspace, path) => new Set(workspace.file(path)?.text.match(/\w+(?=["']? *:)/g)));

/** A file is parsed only once a name that it holds is asked for. Later files win. */
function withFiles(workspace: Workspace, variables: Variables, level: Level, paths: readonly string[]): Variables {
  const files = paths.map((path) => ({ path, names: namesIn(workspace, path) })).reverse();
  if (files.length === 0) return variables;
  return variables.with(level, (name) => {
    for (const { path, names } of files) {
      const written =
        workspace.options.exhaustive || names.has(name) ? variablesIn(workspace, path).get(name) : undefined;
      if (written) return { written };
    }
    return undefined;
  });
}

export function withRole(workspace: Workspace, variables: Variables, role: string): Variables {
  const defaults = withFiles(workspace, variables, "defaults", filesNamed(workspace, join(role, "defaults"), "main"));
  const own = withFiles(workspace, defaults, "role", filesNamed(workspace, join(role, "vars"), "main"));
  return own.with("role", (name) => (name === "role_path" ? { value: role } : undefined));
}

/** The `group_vars` beside a playbook or at the top of its project. */
export function withGroups(
  workspace: Workspace,
  variables: Variables,
  folder: string,
  groups: readonly string[],
): Variables {
  const folders = [...new Set([projectOf(workspace, folder), folder])].map((each) => join(each, "group_vars"));
  const paths = groups.flatMap((group) => folders.flatMap((each) => filesNamed(workspace, each, group)));
  return withFiles(workspace, variables, "inventory", paths);
}

/** The `vars` of the `import_playbook` entries that lead to a play, as plain data. */
export type Imported = Readonly<Record<string, unknown>>;

/** One that holds a template is unknown. */
function definitionIn(imported: Imported, name: string): Definition | undefined {
  if (!Object.hasOwn(imported, name)) return undefined;
  return { value: /\{[{%]/.test(JSON.stringify(imported[name])) ? new Unknown(name) : fromPlain(imported[name]) };
}

export function variablesOfPlay(workspace: Workspace, path: string, play: YamlMap, imported: Imported): Variables {
  const folder = folderOf(path);
  const prompted = itemsOf(valueAt(play, "vars_prompt")).map((prompt) => textOf(valueAt(prompt, "name")));
  let variables = new Variables()
    .with("play", (name) => (name === "playbook_dir" ? { value: folder } : undefined))
    .written("play", Object.assign({}, ...itemsOf(valueAt(play, "vars")).map(fieldsOf)))
    .with("play", (name) => definitionIn(imported, name))
    .with("play", (name) => (prompted.includes(name) ? { value: new Unknown(name) } : undefined));
  for (const file of itemsOf(valueAt(play, "vars_files")).flatMap((item): readonly YamlNode[] => itemsOf(item))) {
    const found = findFile(workspace, textFrom(file, variables) ?? "", [folder, join(folder, "vars")]);
    if (found) variables = withFiles(workspace, variables, "play", [found]);
  }
  return variables;
}

/** The variables after a step that sets some. What is set on a condition, or by a host, is unknown. */
export function withFactsSetBy(step: PlayTask): Variables {
  const { task, context } = step;
  const { variables } = context;
  const unknown = (names: readonly string[]): Variables =>
    variables.with("facts", (name) => (names.includes(name) ? { value: new Unknown(name) } : undefined));
  if (task.module === "include_vars") return withIncluded(step);
  if (task.module === "set_fact") {
    const isSure = step.conditions.length === 0 && !step.loops;
    return isSure ? variables.written("facts", task.args, variables) : unknown(Object.keys(task.args));
  }
  const registered = textOf(valueAt(task.node, "register"));
  return registered ? unknown([registered]) : variables;
}

/** A file that is picked by a fact, as in `{{ ansible_os_family }}.yml`, is each of the role's files for some host. */
function withIncluded({ task, context: { workspace, variables, role, playbookFolder } }: PlayTask): Variables {
  const name = textFrom(task.args.file ?? task.args.cmd, variables) ?? "";
  const folders = [join(role ?? playbookFolder, "vars"), folderOf(task.path), playbookFolder];
  const found = findFile(workspace, name, folders);
  const holder = textFrom(task.args.name, variables);
  const root = holder && found && yamlOf(workspace, found);
  if (holder) return root ? variables.written("facts", { [holder]: root }) : variables;
  const choices = role && hasUnknown(name) ? yamlFilesIn(workspace, join(role, "vars")).reverse() : [];
  return withFiles(workspace, variables, "facts", found ? [found] : choices);
}
