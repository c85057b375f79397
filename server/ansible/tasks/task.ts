import { itemsOf, textOf, valueAt, type YamlEntry, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { keyValueArguments } from "./arguments.ts";

const KEYWORDS =
  /^(name|any_errors_fatal|args|async|become\w*|changed_when|check_mode|collections|connection|debugger|delay|delegate_\w+|diff|environment|failed_when|ignore_\w+|listen|loop|loop_control|module_defaults|no_log|notify|poll|port|register|remote_user|retries|run_once|static|sudo\w*|always_run|tags|throttle|timeout|until|vars|when|with_\w+)$/;

const COMMAND_MODULES = ["shell", "command", "raw", "script", "win_shell", "win_command"];

/** An argument as written: a node, or the text after `key=`. */
export type Written = YamlNode | string;

/** A task as it is written, whichever of Ansible's spellings it uses. */
export interface Task {
  readonly path: string;
  readonly node: YamlMap;
  /** Without its collection. */
  readonly module: string;
  /** The entry that names the module. */
  readonly entry: YamlEntry;
  /** A free-form argument is under `cmd`. */
  readonly args: Readonly<Record<string, Written>>;
}

export function entryAt(node: YamlNode | undefined, key: string): YamlEntry | undefined {
  return node?.kind === "map" ? node.entries.findLast((entry) => textOf(entry.key) === key) : undefined;
}

export function fieldsOf(node: YamlNode | undefined): Record<string, YamlNode> {
  return node?.kind === "map" ? Object.fromEntries(node.entries.map(({ key, value }) => [textOf(key), value])) : {};
}

export function isKeyword(key: string): boolean {
  return KEYWORDS.test(key);
}

export function readTask(path: string, node: YamlMap): Task | undefined {
  const entry = node.entries.find(({ key }) => !isKeyword(textOf(key) ?? "name"));
  if (!entry) return undefined;
  let name = textOf(entry.key) ?? "";
  let line = textOf(entry.value) ?? "";
  if (name === "action" || name === "local_action") {
    const nested = ["module", "args"].flatMap((key) => textOf(valueAt(entry.value, key)) ?? []);
    const words = [line, ...nested]
      .join(" ")
      .trim()
      .replace(/^module=/, "");
    [, name = "", line = ""] = /^(\{\{.*?\}\}|\S*)\s*(.*)$/s.exec(words) ?? [];
  }
  // Older playbooks pick the package module by a fact.
  const module = name.includes("pkg_mgr") ? "package" : shortName(name);
  const inline = keyValueArguments(line, COMMAND_MODULES.includes(module));
  return {
    path,
    node,
    module,
    entry,
    args: { ...fieldsOf(valueAt(node, "args")), ...inline, ...fieldsOf(entry.value) },
  };
}

/** Adds the arguments that `module_defaults` gives its module. `levels` are the play, blocks and task, outermost first. */
export function withDefaults(task: Task, levels: readonly YamlMap[]): Task {
  const tables = levels.flatMap((level) => itemsOf(valueAt(level, "module_defaults")));
  const entries = tables.flatMap((table) => Object.entries(fieldsOf(table)));
  const [, nearest] = entries.findLast(([name]) => shortName(name) === task.module) ?? [];
  return nearest ? { ...task, args: { ...fieldsOf(nearest), ...task.args } } : task;
}

function shortName(module: string): string {
  return module.slice(module.lastIndexOf(".") + 1);
}
