import { parentOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { itemsOf, textOf, valueAt, type YamlDocument, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { parseYaml } from "../../syntax/yaml/parse.ts";

const PLAY_KEY = /(^[- ] +|^ +- +|[{,]\s*)["']?(hosts|(ansible\.builtin\.)?import_playbook)["']? *:/m;
const PLAY_SECTIONS = ["tasks", "roles", "pre_tasks", "post_tasks", "handlers", "gather_facts", "become"];
const TASK_FOLDER = /\/(tasks|handlers)\//;
const ONLY_ANSIBLE =
  /^[- ] +(ansible\.\w+\.\w+|become|register|notify|delegate_to|with_items|changed_when|ignore_errors|ignore_unreachable|local_action|set_fact|include_tasks|lineinfile|wait_for_connection|poll) *:/m;
const ROLE_TASKS = /\/roles\/[^/]+\/(tasks|handlers)\//;
const PLAYBOOK_PATH = /\/(site|playbooks\/[^/]+|[^/]*playbook[^/]*)\.ya?ml$/;
const PAYLOAD = /\/(templates|files)\/[^/]+$|\/roles\/[^/]+\/(templates|files)\//;
/** A Helm chart's, a cookiecutter's or a role's template, however deep, becomes YAML only once it is rendered. */
const TEMPLATE_FOLDER = /\/templates\/|\{\{/;
const TAG_LINE = /^[ \t]*\{[{%]/m;
const PLAY_SECTION = new RegExp(`^[^\\S\\n]+(${PLAY_SECTIONS.join("|")}):`, "m");

export const documentOf = query((workspace, path): YamlDocument | undefined => {
  const file = workspace.file(path);
  return file && parseYaml(file.text, "ansible", workspace.options.exhaustive);
});

export function yamlOf(workspace: Workspace, path: string): YamlNode | undefined {
  return documentOf(workspace, path)?.root;
}

function startsAsList(text: string): boolean {
  const first = /^[ \t]*(?!#|---|%)(\S.?)/m.exec(text)?.[1];
  return first?.trimEnd() === "-" || first?.startsWith("[") === true;
}

/** Whether a file is meant to hold plays or tasks, whether or not it parses. */
export function isPlainlyAnsible(path: string, text: string): boolean {
  if (PAYLOAD.test(path) || (TEMPLATE_FOLDER.test(path) && TAG_LINE.test(text))) return false;
  if (ROLE_TASKS.test(path)) return true;
  return startsAsList(text) && (ONLY_ANSIBLE.test(text) || (PLAY_KEY.test(text) && PLAY_SECTION.test(text)));
}

/** The same, for a file whose text can't be read. */
export function liesAmongPlays(workspace: Workspace, path: string): boolean {
  const beside = workspace.list(parentOf(path) ?? path);
  const isPlaced =
    ROLE_TASKS.test(path) || PLAYBOOK_PATH.test(path) || beside.has("ansible.cfg") || beside.has("roles");
  return isPlaced && !PAYLOAD.test(path);
}

/**
 * Most YAML is told from Ansible's by its first line of content, since plays and tasks come as a list.
 * Any other `list` holds tasks only if something includes it.
 */
export const kindOf = query((workspace, path): "playbook" | "tasks" | "list" | undefined => {
  const text = workspace.file(path)?.text ?? "";
  if (!startsAsList(text)) return undefined;
  if ((workspace.options.exhaustive || PLAY_KEY.test(text)) && mapsIn(yamlOf(workspace, path)).some(isPlay))
    return "playbook";
  return TASK_FOLDER.test(path) || ONLY_ANSIBLE.test(text) ? "tasks" : "list";
});

function isPlay(node: YamlMap): boolean {
  const keys = keysOf(node);
  if (keys.some((key) => key.endsWith("import_playbook"))) return true;
  return valueAt(node, "hosts") !== undefined && keys.some((key) => PLAY_SECTIONS.includes(key));
}

export function mapsIn(list: YamlNode | undefined): YamlMap[] {
  return list?.kind === "list" ? itemsOf(list).filter((item) => item.kind === "map") : [];
}

export function keysOf(node: YamlMap): string[] {
  return node.entries.map(({ key }) => textOf(key) ?? "");
}
