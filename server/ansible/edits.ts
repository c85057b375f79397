import type { SourceFile } from "../text/source-file.ts";
import type { Edit, Range } from "../text/span.ts";
import { textOf, type YamlEntry, type YamlMap, type YamlNode } from "../yaml/node.ts";
import type { Step } from "./run/step.ts";
import { entryAt } from "./run/task.ts";

/** Edits to a task or a play that keep its layout and comments. */
export class MapEditor {
  private constructor(
    private readonly file: SourceFile,
    private readonly node: YamlMap,
  ) {}

  /** `undefined` for a mapping in braces, or one that takes keys from an anchor. */
  static of(file: SourceFile | undefined, node: YamlNode | undefined): MapEditor | undefined {
    if (!file || node?.kind !== "map" || node.flow || node.entries.length === 0) return undefined;
    const isOwn = ({ key, value }: YamlEntry): boolean => key.start >= node.start && value.start >= key.start;
    return node.entries.every(isOwn) ? new MapEditor(file, node) : undefined;
  }

  static ofTask({ task, context }: Step): MapEditor | undefined {
    return MapEditor.of(context.workspace.file(task.path), task.node);
  }

  /** The spaces before each of its keys. */
  private get indent(): string {
    return " ".repeat(this.file.position(this.node.entries[0]?.key.start ?? 0).character);
  }

  text({ start, end }: Range): string {
    return this.file.text.slice(start, end);
  }

  /** Adds lines after an entry, or else after the last. */
  add(lines: readonly string[], after = this.node.entries.at(-1)): Edit {
    const end = this.endOf(after);
    return this.edit(end, end, lines.map((line) => `\n${this.indent}${line}`).join(""));
  }

  /** Replaces an entry's value, or adds the entry. */
  set(key: string, value: string): Edit {
    const entry = entryAt(this.node, key);
    return entry ? this.replace(entry, [`${key}: ${value}`]) : this.add([`${key}: ${value}`]);
  }

  replace(entry: YamlEntry, lines: readonly string[]): Edit {
    return this.edit(entry.key.start, this.lastOf(entry), lines.join(`\n${this.indent}`));
  }

  /** A comment after it stays. */
  remove(entry: YamlEntry): Edit {
    const [first, second] = this.node.entries;
    if (entry === first) return this.edit(entry.key.start, second?.key.start ?? this.lastOf(entry), "");
    const comment = this.text({ start: this.lastOf(entry), end: this.endOf(entry) }).trim();
    return this.edit(
      this.file.startOfLine(entry.key.start) - 1,
      this.endOf(entry),
      comment && `\n${this.indent}${comment}`,
    );
  }

  /** The lines of an entry, as they would be written in a task beside this one. */
  copy(key: string): string[] {
    const entry = entryAt(this.node, key);
    const text = entry ? this.text({ start: entry.key.start, end: this.lastOf(entry) }) : "";
    return text ? text.split("\n").map((line, index) => (index > 0 ? line.slice(this.indent.length) : line)) : [];
  }

  /** Adds a task after this one, with `keywords` for this one first. `undefined` if its dash is on another line. */
  addTask(lines: readonly string[], keywords: readonly string[] = []): Edit | undefined {
    const start = this.node.entries[0]?.key.start ?? 0;
    const dash = this.text({ start: this.file.startOfLine(start), end: start });
    if (!/^ *- +$/.test(dash)) return undefined;
    const own = this.add(keywords);
    return { at: own.at, text: `${own.text}\n\n${dash}${lines.join(`\n${this.indent}`)}` };
  }

  /** The end of an entry's last character. A block scalar's range takes in the line breaks after it. */
  private lastOf(entry: YamlEntry | undefined): number {
    const value = entry?.value;
    if (value?.kind === "map" && !value.flow) return this.lastOf(value.entries.at(-1));
    const end = Math.max(value?.end ?? 0, (entry?.key.end ?? 0) + 1);
    return this.file.text.slice(0, end).trimEnd().length;
  }

  private endOf(entry: YamlEntry | undefined): number {
    return this.file.endOfLine(this.lastOf(entry));
  }

  private edit(start: number, end: number, text: string): Edit {
    return { at: { path: this.file.path, start, end }, text };
  }
}

/** A built-in module's name, spelt in full where the task beside it is. */
export function moduleName(beside: Step, module: string, collection = "ansible.builtin"): string {
  return textOf(beside.task.entry.key)?.includes(".") ? `${collection}.${module}` : module;
}

/** Adds a wait for the host after a task, on the same condition. A new handler would never be notified. */
export function addWait(step: Step, wait: readonly string[], keywords: readonly string[] = []): Edit | undefined {
  const editor = step.context.isHandler ? undefined : MapEditor.ofTask(step);
  const lines = ["name: Wait for the host to come back", ...wait];
  return editor?.addTask([...lines, ...(step.loops ? [] : editor.copy("when")), ...editor.copy("tags")], keywords);
}

export function waitForConnection(beside: Step, delay: number): string[] {
  return [`${moduleName(beside, "wait_for_connection")}:`, `  delay: ${delay}`];
}

/** Under `delegate_to`, a bare `ansible_host` would be the delegate's. */
export const OWN_ADDRESS = '"{{ hostvars[inventory_hostname].ansible_host | default(inventory_hostname) }}"';

/** Replaces an argument that is written as a plain number. */
export function replaceNumber({ task, context }: Step, key: string, text: string): Edit | undefined {
  const { path, args, entry } = task;
  const written = args[key];
  if (typeof written !== "string") {
    const isOwn = written && entry.value.start <= written.start && written.end <= entry.value.end;
    if (!isOwn || written.kind !== "scalar" || !/^\d+$/.test(String(written.value))) return undefined;
    return { at: { path, start: written.start, end: written.end }, text };
  }
  const line = context.workspace.file(path)?.text.slice(entry.value.start, entry.value.end) ?? "";
  const number = new RegExp(`(?<=\\b${key}=)\\d+\\b`).exec(line);
  const start = entry.value.start + (number?.index ?? 0);
  return number ? { at: { path, start, end: start + number[0].length }, text } : undefined;
}

/** Adds arguments to a task's module, in the form that it already uses. */
export function addArguments(step: Step, args: Readonly<Record<string, string>>): Edit | undefined {
  const { value } = step.task.entry;
  const file = step.context.workspace.file(step.task.path);
  const pairs = Object.entries(args);
  const lines = pairs.map(([key, text]) => `${key}: ${text}`);
  if (
    value.kind === "map" &&
    value.flow &&
    file?.text[value.start] === "{" &&
    value.start > step.task.entry.key.start
  ) {
    const end = value.entries.at(-1)?.value.end ?? value.start + 1;
    const text = (value.entries.length > 0 ? ["", ...lines] : lines).join(", ");
    return { at: { path: step.task.path, start: end, end }, text };
  }
  if (value.kind !== "scalar") return MapEditor.of(file, value)?.add(lines);
  if (value.value === null)
    return MapEditor.ofTask(step)?.add(
      lines.map((line) => `  ${line}`),
      step.task.entry,
    );
  if (value.style !== "plain") return undefined;
  const text = pairs.map(([key, each]) => ` ${key}=${each}`).join("");
  return { at: { path: step.task.path, start: value.end, end: value.end }, text };
}
