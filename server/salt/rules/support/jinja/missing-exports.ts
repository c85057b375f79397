// What a name was meant to be that a file asks of an imported template, which has no such name.

import { overlaps, type Range } from "../../../../base/text/span.ts";
import { listed } from "../../../../base/text/words.ts";
import { basename, pathBelow } from "../../../../base/workspace/paths.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { Expression, Node, Template } from "../../../../syntax/jinja/syntax/ast.ts";
import { bindingsIn } from "../../../../syntax/jinja/syntax/bindings.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/template.ts";
import { fileNamedBy } from "../../../tree/templates.ts";
import type { Subject } from "../file-rule.ts";
import { intended, plainlyIntended } from "../structure/typos.ts";
import type { Remedy } from "./remedy.ts";

/** A message lists no more of a template's names than this. */
const MOST_LISTED = 5;

/** A name that is asked of an imported template. */
interface Asked {
  readonly name: string;
  readonly from: Expression;
  /** Each place that spells it. */
  readonly spellings: readonly Range[];
}

export function remedyForExport(subject: Subject, template: Template, { at, message }: Problem): Remedy | undefined {
  const { workspace, place } = subject;
  const { path } = template;
  for (const { name, from, spellings } of askedAt(template, at)) {
    const file = fileNamedBy(workspace, path, place.tree, from);
    const exported = file === undefined ? [] : exportsOf(templateOf(workspace, file));
    if (!file || !message.includes(`'${name}'`) || exported.includes(name)) continue;
    const cause = {
      at,
      message: `${pathBelow(place.root, file) ?? basename(file)} sets no "${name}", so Salt refuses the run.`,
    };
    const meant = intended(name, exported);
    if (!meant) {
      const names = exported.length > MOST_LISTED ? "" : listed(exported.map((each) => `"${each}"`));
      return { cause, advice: names ? `It sets ${names}.` : "Set it there, or correct the name." };
    }
    const edits = spellings.map((spelling) => ({ at: { path, ...spelling }, text: meant }));
    const isGuess = plainlyIntended(name, exported) !== meant;
    return { cause, advice: `Did you mean "${meant}"?`, fix: { title: `Use "${meant}"`, edits, mends: true, isGuess } };
  }
  return undefined;
}

/** Jinja passes on neither what a template imports itself, nor a name that begins with an underscore. */
function exportsOf(template: Template): string[] {
  const isImport = (by: Node): boolean => by.kind === "from" || (by.kind === "import" && !by.filter);
  const own = bindingsIn(template).filter(({ name, scope, by }) => !scope && !isImport(by) && !name.startsWith("_"));
  return [...new Set(own.map(({ name }) => name))];
}

/** The imported names that are read in a range: `name` after `from … import name`, and `map.name` after `import … as map`. */
function* askedAt(template: Template, at: Range): Iterable<Asked> {
  const nodes: Node[] = [];
  walk(template.body, (node) => void nodes.push(node));
  const bindings = bindingsIn(template);
  for (const { name: variable, by } of bindings) {
    // A variable that is set again may mean something else where it is read.
    if (bindings.some((other) => other.name === variable && other.by !== by)) continue;
    const isRead = (node: Node): boolean => node.kind === "name" && node.name === variable;
    if (by.kind === "from") {
      const imported = by.names.find(({ alias }) => alias.name === variable);
      const reads = nodes.filter((node) => isRead(node) && node.start >= by.end);
      if (!imported || !reads.some((read) => overlaps(read, at))) continue;
      const { name, start } = imported;
      const others = name === variable ? reads.map(({ start, end }) => ({ start, end })) : [];
      yield { name, from: by.template, spellings: [{ start, end: start + name.length }, ...others] };
    } else if (by.kind === "import" && !by.filter) {
      const members = nodes.flatMap((node) =>
        node.kind === "attribute" && isRead(node.object)
          ? { name: node.name, start: node.end - node.name.length, end: node.end }
          : [],
      );
      for (const { name } of members.filter((member) => overlaps(member, at))) {
        const spellings = members.filter((member) => member.name === name).map(({ start, end }) => ({ start, end }));
        yield { name, from: by.template, spellings };
      }
    }
  }
}
