// The edits that fixes make to tasks and plays. This file changes one YAML mapping in the style that it is written in.

import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, overlaps, type Range } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Refusal } from "../../model/fix.ts";
import type { YamlEntry, YamlMap, YamlNode } from "../../syntax/yaml/node.ts";
import { documentOf } from "../project/documents.ts";
import type { Step } from "../run/step.ts";
import { entryAt } from "../tasks/task.ts";

function shares(workspace: Workspace, path: string, part: Range): boolean {
  return documentOf(workspace, path)?.shared.some((range) => overlaps(range, part)) ?? false;
}

/** A task's file, unless the task has an anchor or an alias, so that an edit could change another task too. */
export function fileToEdit({ task: { path, node }, context: { workspace } }: Step): SourceFile | undefined {
  return shares(workspace, path, node) ? undefined : workspace.file(path);
}

/** Why one of these tasks or plays can't be edited, or else `otherwise`. */
export function refusalFor(
  workspace: Workspace,
  parts: readonly { path: string; node: YamlMap }[],
  otherwise: string,
): Refusal {
  if (parts.some(({ path, node }) => shares(workspace, path, node)))
    return { reason: "The text has an anchor or an alias, so an edit could change another task or play too." };
  return {
    reason: parts.some(({ node }) => node.flow)
      ? "Belay doesn't edit a task or a play that is written in braces."
      : otherwise,
  };
}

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

  static ofTask(step: Step): MapEditor | undefined {
    return MapEditor.of(fileToEdit(step), step.task.node);
  }

  /** Anchors among a play's tasks are no hindrance, since only its keywords are edited. */
  static ofPlay(workspace: Workspace, path: string, node: YamlMap): MapEditor | undefined {
    const keywords = { start: node.start, end: node.start + 1 };
    const isShared = [keywords, entryAt(node, "serial")?.value].some((part) => part && shares(workspace, path, part));
    return isShared ? undefined : MapEditor.of(workspace.file(path), node);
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
