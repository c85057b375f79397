import type { Range } from "../../../base/text/span.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Node, Template } from "../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import type { YamlNode } from "../../../syntax/yaml/node.ts";
import { parseYaml } from "../../../syntax/yaml/parse.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { isJson, rendererOf, templateOf } from "../../render/template.ts";
import { IS_JSON, orRefuse, refuse, refuseUnless } from "./refusal.ts";

/** The Jinja tags before and after some lines, a line each. */
export interface Conditions {
  readonly open: readonly string[];
  readonly close: readonly string[];
}

const CONTAINERS = new Set([
  "if",
  "branch",
  "for",
  "macro",
  "call-block",
  "block",
  "set-block",
  "filter-block",
  "with",
]);
const PRINTED_TEXT = "Jinja prints the text that would have to change.";
const CUT_BY_TAG = "A Jinja tag cuts through the text that would have to change.";
/** Stand for a tag while the YAML around it is read. */
const SILENT = "\uFDD1";
const PRINTED = "\uFDD2";

/** The text that the user typed for one rendering: the way back from YAML nodes to it. */
export class EditableSource {
  readonly path: string;
  readonly text: string;
  readonly hasJinja: boolean;
  private readonly template: Template;
  /** The text with each tag blotted out, line breaks inside it too. */
  private readonly masked: string;

  constructor(
    workspace: Workspace,
    readonly document: SlsDocument,
  ) {
    this.path = document.path;
    this.template = templateOf(workspace, this.path);
    this.text = this.template.text;
    refuseUnless(!isJson(this.text), IS_JSON);
    refuseUnless(!this.template.hasLineTags, "The file has line statements, and Belay writes only tags with braces.");
    this.hasJinja = rendererOf(this.text) === "jinja";
    let masked = "";
    for (const { kind, start, end } of this.hasJinja ? this.template.tags : []) {
      masked += this.text.slice(masked.length, start) + (kind === "output" ? PRINTED : SILENT).repeat(end - start);
    }
    this.masked = masked + this.text.slice(masked.length);
  }

  /** Where a rendered range was typed. Each end must lie in plain text, or at the edge of a `{{ … }}`. */
  rangeOf(range: Range): Range {
    const start = this.offsetOf(range.start, "start");
    const end = range.end === range.start ? start : this.offsetOf(range.end, "end");
    refuseUnless(start <= end);
    return { start, end };
  }

  offsetOf(offset: number, side: "start" | "end"): number {
    const character = side === "start" ? offset : offset - 1;
    const segment = orRefuse(this.document.rendering.map.segmentAt(character));
    refuseUnless(segment.source.path === this.path, "A macro or a template in another file writes the state.");
    if (segment.verbatim) return segment.source.start + offset - segment.start;
    refuseUnless(offset === segment[side], PRINTED_TEXT);
    return segment.source[side];
  }

  /** A node as it was typed, if no `{% … %}` cuts through it. */
  written(node: Range): string {
    const { start, end } = this.rangeOf(node);
    refuseUnless(!this.masked.slice(start, end).includes(SILENT), CUT_BY_TAG);
    return this.text.slice(start, end);
  }

  /** A scalar's value with YAML's quoting taken off, and its `{{ … }}` kept. */
  valueOf(node: YamlNode): string {
    if (node.kind !== "scalar") refuse();
    const { start, end } = this.rangeOf(node);
    const masked = this.masked.slice(start, end);
    refuseUnless(!masked.includes(SILENT), CUT_BY_TAG);
    if (!masked.includes(PRINTED)) return orRefuse(!/\{[{%#]/.test(node.text) && node.text);
    const runs = [...masked.matchAll(/\uFDD2+/g)].map(({ 0: run, index }) =>
      this.text.slice(start + index, start + index + run.length),
    );
    const { root } = parseYaml(`- ${masked}\n`, "salt");
    const [scalar] = root?.kind === "list" ? root.items : [];
    // Another style means that a tag wrote the quotes.
    if (scalar?.kind !== "scalar" || scalar.style !== node.style) refuse(PRINTED_TEXT);
    return scalar.text.replace(/\uFDD2+/g, () => runs.shift() ?? "");
  }

  /** The Jinja blocks and branches around an offset, outermost first. */
  enclosing(offset: number): Node[] {
    const isAround = ({ kind, start, end }: Node): boolean => CONTAINERS.has(kind) && start < offset && offset < end;
    return this.hasJinja ? nodesAt(this.template.body, offset).filter(isAround) : [];
  }

  /** The text there may be rendered more than once, with other values. */
  isRepeated(offset: number): boolean {
    return this.enclosing(offset).some(({ kind }) => kind === "for" || kind === "macro");
  }

  /**
   * The whole lines of a key or list item with all that is indented under it, in every branch, through the tags that
   * close inside it. It ends before the last line break.
   */
  block(head: YamlNode, last: YamlNode): Range & { readonly indent: number } {
    const at = this.offsetOf(head.start, "start");
    const start = this.text.lastIndexOf("\n", at - 1) + 1;
    const lead = orRefuse(
      /^( *)(- +)?(\{ *)?$/.exec(this.text.slice(start, at)),
      "The part to be changed doesn't start a line of its own.",
    );
    const indent = lead[1]?.length ?? 0;
    // A key's list may stand at the key's own column.
    const belongs = (line: string): boolean =>
      line.search(/[^ ]/) > indent || (!lead[2] && /^-( |$)/.test(line.slice(indent)));
    const outer = this.enclosing(at);
    let end = this.endOfLine(Math.max(at, this.document.rendering.map.locate(last).end - 1));
    let scanned = end;
    while (scanned < this.text.length) {
      const lineEnd = this.endOfLine(scanned + 1);
      const line = this.masked.slice(scanned + 1, lineEnd).replaceAll(SILENT, "");
      if (line.trim() && belongs(line)) end = lineEnd;
      else if (line.trim() && !line.trimStart().startsWith("#")) break;
      scanned = lineEnd;
    }
    const inner = this.enclosing(end);
    refuseUnless(
      outer.every((node, index) => node === inner[index]),
      CUT_BY_TAG,
    );
    const unclosed = inner[outer.length];
    if (unclosed) end = this.endOfLine(unclosed.end - 1);
    refuseUnless(end <= scanned && this.enclosing(end).length === outer.length, CUT_BY_TAG);
    return { start, end, indent };
  }

  /** The comments that follow a node's scalars on their lines, as they were typed. */
  commentsIn(node: YamlNode): string[] {
    if (node.kind === "list") return node.flow ? [] : node.items.flatMap((item) => this.commentsIn(item));
    if (node.kind === "map" && !node.flow)
      return node.entries.flatMap(({ key, value }) => [...this.commentsAfter(key.end), ...this.commentsIn(value)]);
    return node.kind === "scalar" && node.style !== "block" && node.text !== "" ? this.commentsAfter(node.end) : [];
  }

  /** Whether a `{% … %}` lies within a list item, in this rendering's branch or another. */
  hasTagsIn(item: YamlNode): boolean {
    const isFlow = !/^ *- +(\{ *)?$/.test(this.lineBefore(this.offsetOf(item.start, "start")));
    const { start, end } = isFlow ? this.rangeOf(item) : this.block(item, item);
    return this.text.slice(start, end).includes("{%");
  }

  /** A block's lines, moved to another indentation. Lines that hold only tags stay as they are. */
  lines({ start, end, indent }: Range & { readonly indent: number }, to: number): string[] {
    return this.text
      .slice(start, end)
      .split("\n")
      .map((line) => {
        const own = line.search(/[^ ]/);
        return own < indent ? line : " ".repeat(to) + line.slice(indent);
      });
  }

  /** The tags to put around a copy of what lies at `offset`, so that it keeps the conditions that `anchor` lacks. */
  conditions(offset: number, anchor: number): Conditions {
    const own = this.enclosing(offset).slice(this.enclosing(anchor).length);
    refuseUnless(
      own.every(({ kind }) => kind === "if" || kind === "branch"),
      "A loop or a macro inside the state writes a part that the fix would copy.",
    );
    const ifs = own.flatMap((node) => (node.kind === "if" ? [node] : []));
    const tags = ifs.flatMap(({ branches }) => branches.filter(({ start }) => start < offset).map(({ open }) => open));
    const plain = (tag: Range): string =>
      this.text.slice(tag.start, tag.end).replace(/^\{%-|-%\}$/g, (end) => end.replace("-", ""));
    return { open: tags.map(plain), close: ifs.map(() => "{% endif %}") };
  }

  private commentsAfter(offset: number): string[] {
    const { text, map } = this.document.rendering;
    const lead = /:? +#/y;
    lead.lastIndex = offset;
    const hash = lead.test(text) ? map.exact({ start: lead.lastIndex - 1, end: lead.lastIndex }) : undefined;
    return hash?.path === this.path ? [this.text.slice(hash.start, this.endOfLine(hash.start))] : [];
  }

  private lineBefore(offset: number): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1, offset);
  }

  private endOfLine(offset: number): number {
    const end = this.masked.indexOf("\n", offset);
    return end < 0 ? this.text.length : end;
  }
}

/** Whatever lies under `inner` lies under `outer` too. */
export function liesWithin(inner: Conditions, outer: Conditions): boolean {
  return outer.open.every((tag, index) => tag === inner.open[index]);
}

/** At most one of these holds in any rendering, since they are branches of one `if`. */
export function areExclusive(all: readonly Conditions[]): boolean {
  return all.length === 1 || all.every(({ open, close }) => close.length === 1 && open[0] === all[0]?.open[0]);
}

/** Writes exclusive branches, each with its lines, between one `if` and its `endif`. */
export function underOneIf(branches: readonly (Conditions & { readonly lines: readonly string[] })[]): string[] {
  const sorted = branches.toSorted((a, b) => a.open.length - b.open.length);
  return [
    ...sorted.flatMap(({ open, lines }, index) => [...open.slice(sorted[index - 1]?.open.length), ...lines]),
    ...(sorted[0]?.close ?? []),
  ];
}
