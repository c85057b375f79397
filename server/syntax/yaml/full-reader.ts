import { isAlias, isMap, isPair, isScalar, isSeq, type Node, parseDocument, type YAMLError } from "yaml";
import type { Range } from "../../base/text/span.ts";
import { strayNear } from "../../base/text/stray-characters.ts";
import type { Builder } from "./builder.ts";
import type { YamlDocument, YamlEntry, YamlError, YamlNode, YamlScalar } from "./node.ts";
import { scanQuoted } from "./quick-scalars.ts";

const STYLES: Readonly<Record<string, YamlScalar["style"]>> = {
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "block",
  BLOCK_FOLDED: "block",
};

/** What `yaml` objects to and PyYAML lets pass, or what the builder judges. */
const TOLERATED = /^(Comments must be separated|Unresolved tag|Unresolved alias|Block scalars with more-indented)/;

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/^Nested mappings are not allowed/, 'A second ": " follows a key here. Quote the value, or mend the indentation.'],
  [/^Implicit keys need to be on a single line/, "This line has no colon, or the next one is indented wrongly."],
  [/^A block sequence may not be used as an implicit map key/, "This item is not in line with the rest of its list."],
  [
    /^Sequence item without - indicator/,
    'This line stands among the items of a list. Indent it further, or start it with "- ".',
  ],
  [
    /^Unexpected block-seq-ind on same line/,
    'A list starts on the line of its key here. Put the "- " on the next line.',
  ],
  [/^All mapping items must start at the same column/, "This key is not in line with the other keys of its mapping."],
  [
    /^Unexpected scalar at node end/,
    "The value before this has ended already. Mend the indentation, or quote the whole.",
  ],
  [/^Plain value cannot start with .* (\S)$/, 'A value that starts with "$1" needs quotes.'],
  [/^Implicit map keys need to be followed/, 'This key has no ": " after it.'],
  [/^Source contains multiple documents/, 'A second "---" starts another document. Only one is read.'],
  [/^Invalid escape sequence (.*)/, '"$1" is no escape in double quotes. Use single quotes, or double the backslash.'],
];

/** Reads any text through the `yaml` library, which recovers from errors and says what they are. */
export function readWithRecovery(text: string, builder: Builder, wrapped: readonly Range[]): YamlDocument {
  const document = parseDocument(unwrap(text, wrapped), { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  /** The first fault that `yaml` lets pass. */
  let missed: YamlError | undefined;
  const entry = (pair: { key: unknown; value: unknown }, offset: number, depth: number): YamlEntry => {
    const key = convert(pair.key, offset, depth);
    // `yaml` takes the last colon of `a: []:` for a key with no name.
    if (key.start === key.end && /^[\]}]\s*:/.test(text.slice(key.start - 1, key.start + 2)))
      missed ??= { start: key.start, end: key.start + 1, message: "A colon follows a finished value here. Remove it." };
    else if (key.start === key.end && lacksKey(text, key.start))
      missed ??= { start: key.start, end: key.start + 1, message: "This colon has no key before it." };
    return { key, value: convert(pair.value, key.end, depth) };
  };
  const convert = (source: unknown, offset: number, depth: number): YamlNode => {
    builder.checkDepth(depth, offset);
    const [start = offset, through = offset] = (source as Node | null)?.range ?? [];
    const at = { start, end: start + text.slice(start, through).trimEnd().length };
    if (isAlias(source)) return builder.alias(source.source, at);
    const sizeBefore = builder.size;
    let node: YamlNode;
    if (isMap(source) || isPair(source)) {
      const entries = (isMap(source) ? source.items : [source]).map((pair) => entry(pair, start, depth + 1));
      const flow = !isMap(source) || source.flow === true;
      node = builder.map(start, flow ? at.end : endOf(entries.at(-1)?.value, at), entries, flow);
    } else if (isSeq(source)) {
      const items = source.items.map((item) => convert(item, start, depth + 1));
      node = builder.list(start, source.flow ? at.end : endOf(items.at(-1), at), items, source.flow === true);
    } else {
      const scalar = isScalar(source) ? source : undefined;
      node = builder.scalar(start, at.end, scalar?.source ?? "", STYLES[scalar?.type ?? ""] ?? "plain");
      // It takes the escaped quote that ends a file for a closing one.
      if (at.end === text.length && /["']/.test(text.charAt(start)) && !scanQuoted(text, start))
        missed ??= { start, end: start + 1, message: "This quote is never closed." };
    }
    const { tag, anchor } = (source ?? {}) as Partial<Node>;
    if (tag) node = builder.tagged(node, tag.replace("tag:yaml.org,2002:", "!!"), at);
    if (anchor) builder.anchor(anchor, node, sizeBefore, at);
    return node;
  };
  const root = document.contents ? convert(document.contents, 0, 0) : undefined;
  // Errors after the first are mostly its echoes, and so are repeated keys in a garbled tree.
  const [first] = document.errors.filter(({ message }) => !TOLERATED.test(message)).sort((a, b) => a.pos[0] - b.pos[0]);
  return {
    root,
    errors: first ? [strayNear(text, first.pos[0]) ?? describe(first, text)] : missed ? [missed] : builder.errors,
    shared: builder.shared,
  };
}

/** PyYAML takes an empty key only after a `?`, an anchor or a tag. */
function lacksKey(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - 1000), offset).replace(/(^|\s)#.*/g, "");
  return /^\s*:/.test(text.slice(offset, offset + 1000)) && !/(\?\s*|(^|\s)[&!]\S*[ \t]*)$/.test(before);
}

/** Puts wrapped values on one line, keeping every offset. */
function unwrap(text: string, wrapped: readonly Range[]): string {
  let result = "";
  for (const { start, end } of wrapped) {
    const from = Math.max(start, result.length);
    const value = text.slice(from, end);
    const bare = /["']/.test(text.charAt(start))
      ? value
      : value.replace(/(?<=\s)#[^\n"']*(?=\n)/g, (comment) => " ".repeat(comment.length));
    result += text.slice(result.length, from) + bare.replaceAll("\n", " ");
  }
  return result + text.slice(result.length);
}

/** A block collection ends with its last value, unless that is an alias of something earlier. */
function endOf(last: YamlNode | undefined, collection: Range): number {
  return last && last.start >= collection.start ? Math.min(last.end, collection.end) : collection.end;
}

function describe({ pos, message }: YAMLError, text: string): YamlError {
  const advice = ADVICE.find(([pattern]) => pattern.test(message));
  const sentence = advice
    ? (advice[0].exec(message)?.[0].replace(...advice) ?? message)
    : `${message.replace(/\.$/, "")}.`;
  const start = Math.max(0, Math.min(pos[0], text.trimEnd().length - 1));
  const lineEnd = text.indexOf("\n", start + 1);
  return { start, end: Math.min(Math.max(pos[1], start + 1), lineEnd < 0 ? text.length : lineEnd), message: sentence };
}
