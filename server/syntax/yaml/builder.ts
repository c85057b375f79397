import type { Range } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { YamlEntry, YamlError, YamlList, YamlMap, YamlNode, YamlScalar } from "./node.ts";
import { type Dialect, typePlain } from "./scalars.ts";

export const MAX_DEPTH = 200;
const MAX_ALIASED_NODES = 1_000_000;

/** Thrown when a document passes a limit; `parseYaml` turns it into an error. */
export class LimitPassed extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

const STANDARD_TAG = /^!(!(str|int|float|bool|null|binary|timestamp|map|omap|pairs|seq|set|python\/unicode))?$/;

/** Makes nodes for both readers, so that types, merges, aliases and repeated keys are judged in one place. */
export class Builder {
  readonly errors: YamlError[] = [];
  readonly shared: Range[] = [];
  private readonly anchors = new Map<string, { node: YamlNode; size: number }>();
  private built = 0;
  private aliased = 0;

  constructor(private readonly dialect: Dialect) {}

  /** How many nodes there are so far, counting each alias as all that it stands for. */
  get size(): number {
    return this.built + this.aliased;
  }

  scalar(start: number, end: number, text: string, style: YamlScalar["style"]): YamlScalar {
    this.built++;
    if (style !== "plain") return { kind: "scalar", start, end, value: text, text, style, isFloat: false };
    const { value, isFloat } = typePlain(text, this.dialect);
    return { kind: "scalar", start, end, value, text, style, isFloat };
  }

  list(start: number, end: number, items: readonly YamlNode[], flow: boolean): YamlList {
    this.built++;
    return { kind: "list", start, end, items, flow };
  }

  map(start: number, end: number, written: readonly YamlEntry[], flow: boolean): YamlMap {
    this.built++;
    const entries = written.some(isMerge) ? this.merged(written) : written;
    if (this.dialect === "salt") this.checkKeys(entries);
    return { kind: "map", start, end, entries, flow };
  }

  tagged(node: YamlNode, tag: string, at: Range): YamlNode {
    if (this.dialect === "salt" && !STANDARD_TAG.test(tag) && !hasUnknown(tag)) {
      this.fail(at, `Salt knows no tag "${tag}". Quote a value that starts with "!".`);
    }
    if (node.kind !== "scalar") return node;
    const typed = /^!!(int|float|bool|null)$/.test(tag) ? typePlain(node.text, this.dialect) : undefined;
    return { ...node, ...(typed ?? { value: node.text, isFloat: false }) };
  }

  anchor(name: string, node: YamlNode, sizeBefore: number, at: Range): void {
    if (this.anchors.has(name) && !hasUnknown(name) && this.dialect === "salt") {
      this.fail(at, `The anchor "&${name}" is set twice. Give one of them another name.`);
    }
    this.shared.push({ start: at.start, end: Math.max(at.end, node.end) });
    this.anchors.set(name, { node, size: this.size - sizeBefore });
  }

  alias(name: string, at: Range): YamlNode {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      if (!hasUnknown(name))
        this.fail(at, `No anchor "&${name}" comes before this. Quote a value that starts with "*".`);
      return this.scalar(at.start, at.end, `*${name}`, "plain");
    }
    this.shared.push(at);
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_NODES) {
      throw new LimitPassed(at.start, `Aliases expand to over ${MAX_ALIASED_NODES} values, which is Belay's limit.`);
    }
    return anchor.node;
  }

  checkDepth(depth: number, offset: number): void {
    if (depth > MAX_DEPTH) throw new LimitPassed(offset, `Nesting is over ${MAX_DEPTH} deep, which is Belay's limit.`);
  }

  private merged(written: readonly YamlEntry[]): YamlEntry[] {
    const own = written.filter((entry) => !isMerge(entry));
    const ownKeys = new Set(own.map(({ key }) => (key.kind === "scalar" ? key.text : key)));
    const inherited = written.filter(isMerge).flatMap(({ key, value }) =>
      (value.kind === "list" ? value.items.toReversed() : [value]).flatMap((source) => {
        if (source.kind === "map") return source.entries;
        if (source.kind === "list" || !hasUnknown(source.text))
          this.fail(key, '"<<" takes a mapping, or a list of them.');
        return [];
      }),
    );
    return [...inherited.filter(({ key }) => !ownKeys.has(key.kind === "scalar" ? key.text : key)), ...own];
  }

  private checkKeys(entries: readonly YamlEntry[]): void {
    const seen = entries.length > 1 ? new Map<unknown, YamlNode>() : undefined;
    for (const { key, value } of entries) {
      if (value.kind === "scalar" && value.style === "plain" && value.text === "=") {
        this.fail(value, 'A bare "=" is no value in YAML. Quote it.');
      }
      if (key.kind !== "scalar")
        this.fail(key, 'A key can\'t be a mapping or a list. Quote a value that starts with "{".');
      else if (seen && !hasUnknown(key.text)) {
        const firstKey = seen.get(key.value);
        if (!firstKey) seen.set(key.value, key);
        else
          this.errors.push({ start: key.start, end: key.end, message: `The key "${key.text}" is repeated.`, firstKey });
      }
    }
  }

  private fail({ start, end }: Range, message: string): void {
    this.errors.push({ start, end, message });
  }
}

function isMerge({ key }: YamlEntry): boolean {
  return key.kind === "scalar" && key.text === "<<" && key.style === "plain";
}
