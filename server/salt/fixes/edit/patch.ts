// How the text of states changes. An edit is planned on the rendered YAML, and carried back to the template that the user
// typed. Where that can't be done safely, the fix is refused. What to write is the business of ../recipes.

import { getOrAdd } from "../../../base/collections.ts";
import { type Edit, overlaps, type Range } from "../../../base/text/span.ts";
import { basename } from "../../../base/workspace/paths.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Change, Fix, NewFile, Plan } from "../../../model/fix.ts";
import { textOf, type YamlList, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Argument, Declaration, SlsDocument } from "../../compile/model.ts";
import { placeOfDeclaration } from "../../effects/step.ts";
import { writeArguments, writeRemovals } from "./argument-lists.ts";
import { changeOfArguments, changesByEdit, namesIn } from "./intent.ts";
import { indented, layoutOf } from "./layout.ts";
import { orRefuse, Refused, refuse, refuseUnless } from "./refusal.ts";
import { type Conditions, EditableSource } from "./source.ts";
import { keepingLinesApart } from "./whitespace.ts";

export interface NewFunction {
  readonly fun: string;
  readonly arguments: readonly string[];
}

/** A state to add. `arguments` are lines that start at column 0, and are indented as the file's own are. */
export interface NewState extends NewFunction {
  readonly id: string;
  readonly comment?: string;
  /** A function of another module, under the same id. */
  readonly also?: NewFunction;
  /** Jinja tags to put around it. */
  readonly conditions?: Conditions;
}

/** A fix made of what `write` records, or the reason for which it refused. */
export function attempt(workspace: Workspace, title: string, write: (patch: Patch) => void): Plan {
  const patch = new Patch(workspace);
  try {
    write(patch);
    return { title, ...patch.finish() };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { reason: error.reason };
  }
}

/**
 * Edits states as YAML, in the text that the user typed: comments, Jinja and layout stay as they are. Each operation also
 * declares what it is meant to change, and ../verify refuses a fix that changes anything else.
 */
export class Patch {
  private readonly edits = new Map<string, Edit>();
  private readonly sources = new Map<SlsDocument, EditableSource>();
  private readonly added = new Map<Declaration, string[]>();
  private readonly removed = new Map<YamlList, { declaration: Declaration; items: Set<YamlNode> }>();
  private readonly states: Edit[] = [];
  private readonly creates: NewFile[] = [];
  private readonly changes: Change[] = [];
  private isGuess = false;

  constructor(readonly workspace: Workspace) {}

  source(document: SlsDocument): EditableSource {
    return getOrAdd(this.sources, document, () => new EditableSource(this.workspace, document));
  }

  replace(document: SlsDocument, range: Range, text: string): void {
    this.edit(document.path, this.source(document).rangeOf(range), text);
  }

  /** Records an edit of the source itself, which may change the arguments that it touches or writes. */
  edit(path: string, range: Range, text: string): void {
    for (const document of this.sources.keys())
      if (document.path === path) this.changes.push(...changesByEdit(document, range, text));
    this.write(path, range, text);
  }

  /** Records an edit, and declares nothing. The same one from another rendering counts once. */
  write(path: string, { start, end }: Range, text: string): void {
    this.edits.set([path, start, end, text].join("\0"), { at: { path, start, end }, text });
  }

  /** Creates a file with its folders, or replaces all of its text. One that has this text already is left alone. */
  writeFile(path: string, text: string): void {
    const present =
      this.workspace.content(path) && orRefuse(this.workspace.file(path), `Belay can't read ${basename(path)}.`);
    if (!present) this.creates.push({ path, text });
    else if (present.text !== text) this.write(path, { start: 0, end: present.text.length }, text);
  }

  /** Declares a change that no operation implies. */
  allow(declaration: Declaration, may: Exclude<Change["may"], "change argument">): void {
    this.changes.push({ at: placeOfDeclaration(declaration), may });
  }

  /** Says that the fix guesses at what the author meant. */
  markAsGuess(): void {
    this.isGuess = true;
  }

  /** `value` is one line of YAML. */
  setArgument(declaration: Declaration, name: string, value: string): void {
    const present = declaration.arguments.findLast((argument) => argument.name === name);
    if (!present) this.addArguments(declaration, [`- ${name}: ${value}`]);
    else if (textOf(present.value)?.toLowerCase() !== value.toLowerCase()) {
      refuseUnless(present.value.start > present.key.end && present.value.end > present.value.start);
      this.changes.push(...changeOfArguments(declaration, [name]));
      this.replace(declaration.document, present.value, value);
    }
  }

  addArguments(declaration: Declaration, lines: readonly string[]): void {
    this.changes.push(...changeOfArguments(declaration, namesIn(lines)));
    getOrAdd(this.added, declaration, () => []).push(...lines);
  }

  removeArgument({ declaration, item }: Argument): void {
    refuseUnless(item.kind === "map" && item.entries.length === 1);
    this.removeItem(declaration, orRefuse(declaration.moduleEntry).value, item);
  }

  /** Puts other arguments in the place of one. */
  replaceArgument(argument: Argument, lines: readonly string[]): void {
    const { declaration, item } = argument;
    const list = orRefuse(declaration.moduleEntry).value;
    if (list.kind === "list" && list.flow) {
      this.removeArgument(argument);
      this.addArguments(declaration, lines);
      return;
    }
    refuseUnless(item.kind === "map" && item.entries.length === 1);
    const block = this.source(declaration.document).block(item, item);
    this.changes.push(...changeOfArguments(declaration, [argument.name, ...namesIn(lines)]));
    this.write(declaration.document.path, block, indented(lines, block.indent).join("\n"));
  }

  removeItem(declaration: Declaration, list: YamlNode, item: YamlNode): void {
    if (list.kind !== "list") refuse();
    const holders = declaration.arguments.filter((each) => each.item === item || each.value === list);
    this.changes.push(
      ...changeOfArguments(
        declaration,
        holders.map(({ name }) => name),
      ),
    );
    getOrAdd(this.removed, list, () => ({ declaration, items: new Set() })).items.add(item);
  }

  /** Adds to the list that an argument holds. */
  addItems({ declaration, name, item, value }: Argument, texts: readonly string[]): void {
    if (value.kind !== "list") refuse();
    // Another key of the same item would come between the list and its new end.
    refuseUnless(item.kind === "map" && item.entries.at(-1)?.value === value);
    const source = this.source(declaration.document);
    const last = orRefuse(value.items.at(-1));
    const indent = value.flow ? "" : " ".repeat(source.block(last, last).indent);
    const end = value.flow ? source.offsetOf(last.end, "end") : source.block(item, item).end;
    this.changes.push(...changeOfArguments(declaration, [name]));
    this.write(
      source.path,
      { start: end, end },
      texts.map((text) => (value.flow ? `, ${text}` : `\n${indent}- ${text}`)).join(""),
    );
  }

  /** `fun` is dotted. */
  setFunction({ document, moduleEntry, funNode }: Declaration, fun: string): void {
    const named = orRefuse(funNode);
    const [module = "", bare = ""] = fun.split(".");
    const isDotted = textOf(named)?.includes(".");
    refuseUnless(!this.source(document).written(named).includes("{{"));
    this.replace(document, named, isDotted ? fun : bare);
    if (!isDotted) this.replace(document, orRefuse(moduleEntry).key, module);
  }

  /** An argument's lines as `NewState` takes them, under the conditions that it has within its state. */
  copyOf({ declaration, item }: Argument): string[] {
    const source = this.source(declaration.document);
    refuseUnless(item.kind === "map" && item.entries.length === 1);
    const list = declaration.moduleEntry?.value;
    const isFlow = list?.kind === "list" && list.flow;
    const { open, close } = this.conditionsOf(declaration, item);
    return [...open, ...(isFlow ? [`- ${source.written(item)}`] : source.lines(source.block(item, item), 0)), ...close];
  }

  /** The Jinja branches that a part of a state lies in, and the state as a whole does not. */
  conditionsOf({ document, idEntry }: Declaration, node: YamlNode): Conditions {
    const source = this.source(document);
    return source.conditions(source.offsetOf(node.start, "start"), source.offsetOf(idEntry.key.start, "start"));
  }

  addState(beside: Declaration, state: NewState, side: "before" | "after" = "after"): void {
    const { document, idEntry } = beside;
    const source = this.source(document);
    const block = source.block(idEntry.key, idEntry.value);
    const { step, dash } = layoutOf(beside);
    const lines = [
      ...(state.conditions?.open ?? []),
      ...indented([...(state.comment ? [`# ${state.comment}`] : []), `${state.id}:`], block.indent),
      ...[state, ...(state.also ? [state.also] : [])].flatMap(({ fun, arguments: given }) => [
        ...indented([given.length > 0 ? `${fun}:` : `${fun}: []`], block.indent + step),
        ...indented(given, dash),
      ]),
      ...(state.conditions?.close ?? []),
    ];
    // Comments directly above a state belong to it.
    const above = /(^|\n)((?: *#(?!!|jinja2:).*\n)*)$/.exec(source.text.slice(0, block.start))?.[2]?.length ?? 0;
    const at = side === "after" ? block.end : block.start - above;
    refuseUnless(!source.text.slice(0, at).trimEnd().endsWith("-%}") || block.indent === 0);
    const text = side === "after" ? `\n\n${lines.join("\n")}` : `${lines.join("\n")}\n\n`;
    this.allow(beside, "gain neighbour");
    this.states.push({ at: { path: source.path, start: at, end: at }, text });
  }

  removeState(declaration: Declaration): void {
    const { document, idEntry } = declaration;
    this.allow(declaration, "change wholly");
    this.allow(declaration, "drop requisites");
    refuseUnless(idEntry.value.kind !== "map" || idEntry.value.entries.length === 1);
    const source = this.source(document);
    const { start, end } = source.block(idEntry.key, idEntry.value);
    const gap = /\n*$/.exec(source.text.slice(0, start))?.[0].length ?? 0;
    this.write(source.path, { start: start - gap, end }, "");
  }

  /** The edits, in an order in which those at one place make sense: items, then arguments, then states. */
  finish(): Omit<Fix, "title"> {
    for (const [list, { declaration, items }] of this.removed)
      writeRemovals(this, declaration, list, items, this.added.get(declaration) ?? []);
    for (const [declaration, lines] of this.added) if (lines.length > 0) writeArguments(this, declaration, lines);
    const states = new Map(this.states.map((edit) => [JSON.stringify(edit), edit]));
    const edits = [...this.edits.values(), ...states.values()].map((edit) =>
      keepingLinesApart(this.workspace.file(edit.at.path)?.text ?? "", edit),
    );
    const clash = (a: Edit, b: Edit): boolean => a !== b && a.at.path === b.at.path && overlaps(a.at, b.at);
    refuseUnless(edits.length + this.creates.length > 0 && !edits.some((a) => edits.some((b) => clash(a, b))));
    return { edits, creates: this.creates, isGuess: this.isGuess, intent: { changes: this.changes } };
  }
}
