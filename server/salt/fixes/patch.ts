import type { Fix } from "../../model/finding.ts";
import type { Edit, Range } from "../../text/span.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { textOf, type YamlList, type YamlNode } from "../../yaml/node.ts";
import { getOrAdd } from "../compile/collections.ts";
import type { Argument, Declaration, SlsDocument } from "../compile/model.ts";
import { NO_FIX, need, Source } from "./source.ts";

/** A state to add. `arguments` are lines that start at column 0, and are indented as the file's own are. */
export interface NewState {
  readonly id: string;
  readonly fun: string;
  readonly comment?: string;
  readonly arguments: readonly string[];
}

/** A fix made of the edits that `write` records, or `undefined` if one of them has no safe place in the source. */
export function attempt(workspace: Workspace, title: string, write: (patch: Patch) => void): Fix | undefined {
  const patch = new Patch(workspace);
  try {
    write(patch);
    return { title, edits: patch.finish() };
  } catch (error) {
    if (error !== NO_FIX) throw error;
    return undefined;
  }
}

/** Edits states as YAML, in the text that the user typed: comments, Jinja and layout stay as they are. */
export class Patch {
  private readonly edits = new Map<string, Edit>();
  private readonly sources = new Map<SlsDocument, Source>();
  private readonly added = new Map<Declaration, string[]>();
  private readonly removed = new Map<YamlList, { declaration: Declaration; items: Set<YamlNode> }>();
  private readonly states: Edit[] = [];

  constructor(readonly workspace: Workspace) {}

  source(document: SlsDocument): Source {
    return getOrAdd(this.sources, document, () => new Source(this.workspace, document));
  }

  replace(document: SlsDocument, range: Range, text: string): void {
    this.edit(document.path, this.source(document).rangeOf(range), text);
  }

  /** Records an edit of the source itself. The same one from another rendering counts once. */
  edit(path: string, { start, end }: Range, text: string): void {
    this.edits.set([path, start, end, text].join("\0"), { at: { path, start, end }, text });
  }

  /** `value` is one line of YAML. */
  setArgument(declaration: Declaration, name: string, value: string): void {
    const present = declaration.arguments.findLast((argument) => argument.name === name);
    if (!present) this.addArguments(declaration, [`- ${name}: ${value}`]);
    else if (textOf(present.value)?.toLowerCase() !== value.toLowerCase()) {
      need(present.value.start > present.key.end && present.value.end > present.value.start);
      this.replace(declaration.document, present.value, value);
    }
  }

  addArguments(declaration: Declaration, lines: readonly string[]): void {
    getOrAdd(this.added, declaration, () => []).push(...lines);
  }

  removeArgument({ declaration, item }: Argument): void {
    need(item.kind === "map" && item.entries.length === 1);
    this.removeItem(declaration, need(declaration.moduleEntry).value, item);
  }

  /** Puts other arguments in the place of one. */
  replaceArgument(argument: Argument, lines: readonly string[]): void {
    const { declaration, item } = argument;
    const list = need(declaration.moduleEntry).value;
    if (list.kind === "list" && list.flow) {
      this.removeArgument(argument);
      this.addArguments(declaration, lines);
      return;
    }
    need(item.kind === "map" && item.entries.length === 1);
    const block = this.source(declaration.document).block(item, item);
    this.edit(declaration.document.path, block, indented(lines, block.indent).join("\n"));
  }

  removeItem(declaration: Declaration, list: YamlNode, item: YamlNode): void {
    if (list.kind !== "list") throw NO_FIX;
    getOrAdd(this.removed, list, () => ({ declaration, items: new Set() })).items.add(item);
  }

  /** Adds to the list that an argument holds. */
  addItems({ declaration, item, value }: Argument, texts: readonly string[]): void {
    if (value.kind !== "list") throw NO_FIX;
    // Another key of the same item would come between the list and its new end.
    need(item.kind === "map" && item.entries.at(-1)?.value === value);
    const source = this.source(declaration.document);
    const last = need(value.items.at(-1));
    const indent = value.flow ? "" : " ".repeat(source.block(last, last).indent);
    const end = value.flow ? source.offsetOf(last.end, "end") : source.block(item, item).end;
    this.edit(
      source.path,
      { start: end, end },
      texts.map((text) => (value.flow ? `, ${text}` : `\n${indent}- ${text}`)).join(""),
    );
  }

  /** `fun` is dotted. */
  setFunction({ document, moduleEntry, funNode }: Declaration, fun: string): void {
    const named = need(funNode);
    const [module = "", bare = ""] = fun.split(".");
    const isDotted = textOf(named)?.includes(".");
    need(!this.source(document).written(named).includes("{{"));
    this.replace(document, named, isDotted ? fun : bare);
    if (!isDotted) this.replace(document, need(moduleEntry).key, module);
  }

  /** An argument's lines as `NewState` takes them, under the conditions that it has within its state. */
  copyOf({ declaration, item }: Argument): string[] {
    const source = this.source(declaration.document);
    need(item.kind === "map" && item.entries.length === 1);
    const list = declaration.moduleEntry?.value;
    if (list?.kind === "list" && list.flow) return [`- ${source.written(item)}`];
    const anchor = source.offsetOf(declaration.idEntry.key.start, "start");
    const { open, close } = source.conditions(source.offsetOf(item.start, "start"), anchor);
    return [...open, ...source.lines(source.block(item, item), 0), ...close];
  }

  addState(beside: Declaration, state: NewState, side: "before" | "after" = "after"): void {
    const { document, idEntry } = beside;
    const source = this.source(document);
    const block = source.block(idEntry.key, idEntry.value);
    const { step, dash } = this.layoutOf(beside);
    const lines = [
      ...indented([...(state.comment ? [`# ${state.comment}`] : []), `${state.id}:`], block.indent),
      ...indented([state.arguments.length > 0 ? `${state.fun}:` : `${state.fun}: []`], block.indent + step),
      ...indented(state.arguments, dash),
    ];
    // Comments directly above a state belong to it.
    const above = /(^|\n)((?: *#(?!!|jinja2:).*\n)*)$/.exec(source.text.slice(0, block.start))?.[2]?.length ?? 0;
    const at = side === "after" ? block.end : block.start - above;
    need(!source.text.slice(0, at).trimEnd().endsWith("-%}") || block.indent === 0);
    const text = side === "after" ? `\n\n${lines.join("\n")}` : `${lines.join("\n")}\n\n`;
    this.states.push({ at: { path: source.path, start: at, end: at }, text });
  }

  removeState({ document, idEntry }: Declaration): void {
    need(idEntry.value.kind !== "map" || idEntry.value.entries.length === 1);
    const source = this.source(document);
    const { start, end } = source.block(idEntry.key, idEntry.value);
    const gap = /\n*$/.exec(source.text.slice(0, start))?.[0].length ?? 0;
    this.edit(source.path, { start: start - gap, end }, "");
  }

  /** The edits, in an order in which those at one place make sense: items, then arguments, then states. */
  finish(): Edit[] {
    for (const [list, { declaration, items }] of this.removed) this.writeRemovals(declaration, list, items);
    for (const [declaration, lines] of this.added) this.writeArguments(declaration, lines);
    const states = new Map(this.states.map((edit) => [JSON.stringify(edit), edit]));
    const edits = [...this.edits.values(), ...states.values()];
    const clash = (a: Edit, b: Edit): boolean =>
      a !== b && a.at.path === b.at.path && a.at.start < b.at.end && b.at.start < a.at.end;
    need(edits.length > 0 && !edits.some((a) => edits.some((b) => clash(a, b))));
    return edits;
  }

  private writeRemovals(declaration: Declaration, list: YamlList, items: ReadonlySet<YamlNode>): void {
    const { document, moduleEntry } = declaration;
    const source = this.source(document);
    const kept = list.items.filter((item) => !items.has(item));
    if (list.flow) {
      const isArguments = list === moduleEntry?.value;
      const more = isArguments ? flowItems(this.added.get(declaration) ?? []) : [];
      if (isArguments) this.added.delete(declaration);
      this.replace(document, list, `[${[...kept.map((item) => source.written(item)), ...more].join(", ")}]`);
      return;
    }
    const blocks = [...items].map((item) => source.block(item, item));
    for (const { start, end } of blocks) this.edit(source.path, { start: start - 1, end }, "");
    if (kept.length > 0 || (list === moduleEntry?.value && this.added.has(declaration))) return;
    // Only a function's own list may end up empty, and then only if no other branch fills it.
    const key = need(list === moduleEntry?.value && moduleEntry.key);
    const whole = source.block(key, list);
    const left =
      whole.end -
      source.text.indexOf("\n", whole.start) -
      blocks.reduce((sum, { start, end }) => sum + end - start + 1, 0);
    need(left === 0);
    const colon = source.text.indexOf(":", source.offsetOf(key.end, "end")) + 1;
    this.edit(source.path, { start: colon, end: colon }, " []");
  }

  private writeArguments(declaration: Declaration, lines: readonly string[]): void {
    const { document, idEntry, moduleEntry } = declaration;
    const source = this.source(document);
    const list = moduleEntry?.value;
    if (list?.kind === "list" && list.flow && list.items.length > 0) {
      const end = source.offsetOf(need(list.items.at(-1)).end, "end");
      this.edit(source.path, { start: end, end }, `, ${flowItems(lines).join(", ")}`);
      return;
    }
    const { step, dash } = this.layoutOf(declaration);
    const block = moduleEntry
      ? source.block(moduleEntry.key, moduleEntry.value)
      : source.block(idEntry.key, idEntry.value);
    const text = source.text.slice(block.start, block.end);
    // A branch that this rendering left out may have the argument already.
    const names = lines.flatMap((line) => /^- (\w+):/.exec(line)?.[1] ?? []);
    const isOwn = (name: string): boolean => declaration.arguments.some((argument) => argument.name === name);
    need(
      !text.endsWith("-%}") &&
        names.every((name) => isOwn(name) || !new RegExp(`^ {${dash}}- +${name}:`, "m").test(text)),
    );
    if (!moduleEntry) {
      const { start, end } = source.rangeOf(idEntry.value);
      const colon = source.text.lastIndexOf(":", start) + 1;
      const isOnOwnLine = source.text.slice(colon, start).includes("\n");
      if (!isOnOwnLine) this.edit(source.path, { start: colon, end: start }, `\n${" ".repeat(block.indent + step)}`);
      this.edit(source.path, { start: end, end }, ":");
    } else if (list?.kind === "list" && list.flow) {
      const { start, end } = source.rangeOf(list);
      this.edit(source.path, { start: source.text.lastIndexOf(":", start) + 1, end }, "");
    }
    this.edit(source.path, { start: block.end, end: block.end }, `\n${indented(lines, dash).join("\n")}`);
  }

  /** How far a function is indented under its id, and the column of its arguments' dashes. */
  private layoutOf({ document, idEntry, moduleEntry }: Declaration): { step: number; dash: number } {
    const { text } = document.rendering;
    const columnOf = ({ start }: Range): number => start - text.lastIndexOf("\n", start - 1) - 1;
    const id = columnOf(idEntry.key);
    const step = idEntry.value.kind === "map" && !idEntry.value.flow ? columnOf(idEntry.value) - id : 2;
    const list = moduleEntry?.value;
    return { step, dash: list?.kind === "list" && !list.flow ? columnOf(list) : id + 2 * step };
  }
}

function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => (line === "" || line.startsWith("{%") ? line : " ".repeat(width) + line));
}

function flowItems(lines: readonly string[]): string[] {
  return lines.map((line) => need(/^- (\w+: (?:[^,[\]{}|>][^,[\]{}]*|["'].*))$/.exec(line)?.[1]));
}
