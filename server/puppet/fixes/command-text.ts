import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, insertion } from "../../base/text/span.ts";
import { type Command, readScript } from "../../syntax/commands/read.ts";
import type { Resource } from "../evaluate/catalog.ts";
import type { Expression, Node } from "../syntax/ast.ts";
import { addAttributes, type NewAttribute, replacement } from "./edits.ts";

/** Text for a place in a command line. */
export interface Addition {
  readonly offset: number;
  readonly text: string;
}

/**
 * Where to put `text` beside a word of `command` so that it gets the words `wanted`. Quotes and wrappers make that
 * hard to work out, so each place where the word is written is tried, and the line is read again.
 */
export function placeBeside(
  line: string,
  command: Command,
  { word, side, text }: { word: string; side: "before" | "after"; text: string },
  wanted: readonly string[],
): Addition | undefined {
  const count = (script: string): number =>
    readScript(script, { dialect: command.dialect }).commands.filter(({ words }) => words.join() === wanted.join())
      .length;
  const before = count(line);
  // The range of a command that is piped to `at` or a shell is that of the reader.
  const { end } = command.range;
  const start = command.wrappers.length > 0 ? line.lastIndexOf("\n", command.range.start) + 1 : command.range.start;
  for (let at = line.indexOf(word, start); word && at >= 0 && at < end; at = line.indexOf(word, at + 1)) {
    const offset = side === "before" ? at : at + word.length;
    if (count(line.slice(0, offset) + text + line.slice(offset)) > before) return { offset, text };
  }
  return undefined;
}

/**
 * Makes additions to an exec's command within the exec itself, since a variable may serve others too.
 * A command that is the title gets an attribute instead, so that references to the exec still hold.
 */
export function editExec(
  file: SourceFile,
  resource: Resource,
  additions: readonly Addition[],
  attributes: readonly NewAttribute[] = [],
): Edit[] | undefined {
  const { body } = resource;
  const isTitle = !resource.settings.has("command");
  const written = isTitle ? body?.title : resource.ownAttribute("command")?.value;
  const edits = written && editValue(file, written, resource.subject, additions);
  // Puppet refuses an attribute that a splat sets too.
  const isInHash = ([name]: NewAttribute): boolean =>
    resource.settings.has("*") || (resource.settings.has(name) && !resource.settings.get(name)?.written);
  if (!edits || !body || attributes.some(isInHash) || (isTitle && resource.settings.has("*"))) return undefined;
  if (!isTitle) return [...edits, ...addAttributes(file, body, attributes)];
  let command = file.text.slice(written.start, written.end);
  for (const { at, text } of edits.toReversed()) {
    command = command.slice(0, at.start - written.start) + text + command.slice(at.end - written.start);
  }
  return addAttributes(file, body, [["command", command], ...attributes]);
}

function editValue(
  file: SourceFile,
  node: Expression,
  value: string,
  additions: readonly Addition[],
): Edit[] | undefined {
  if (node.kind === "variable") {
    const [addition, ...more] = additions;
    if (addition?.offset !== value.length || more.length > 0) return undefined;
    return [replacement(file, node, `"\${${node.name}}${addition.text}"`)];
  }
  if (node.kind !== "string" || node.quoting === "bare") return undefined;
  const edits = additions.flatMap(({ offset, text }) => {
    const at = writtenOffset(node, value, offset);
    return at === undefined
      ? []
      : insertion(file.path, at, node.quoting === "double" ? text.replaceAll("$", "\\$") : text);
  });
  return edits.length === additions.length ? edits : undefined;
}

/** Where an offset of a string's value is written, unless it lies inside an interpolation. */
function writtenOffset(
  { parts, quoting, start, end }: Node<"string">,
  value: string,
  offset: number,
): number | undefined {
  const isQuoted = quoting === "single" || quoting === "double";
  if (isQuoted && (offset === 0 || offset === value.length)) return offset === 0 ? start + 1 : end - 1;
  let from = 0;
  for (const [index, part] of parts.entries()) {
    if (part.kind !== "chunk") continue;
    const isLast = index === parts.length - 1;
    const at = isLast ? value.length - part.text.length : value.indexOf(part.text, from);
    if (at < 0) return undefined;
    from = at + part.text.length;
    if (offset === from) return part.end;
    if (at <= offset && offset < from) return part.start + offset - at;
  }
  return undefined;
}
