// Parses Puppet's language into the tree of ast.ts. Broken text still gives a tree, beside its faults.

import type { Block, SyntaxFault } from "./ast.ts";
import { Cursor } from "./cursor.ts";
import { tokenize } from "./lexer.ts";
import { statements } from "./statements.ts";
import { validate } from "./validate.ts";

export interface Manifest {
  /** All that could be read. */
  readonly body: Block;
  /** The first is where Puppet stops; later ones may only follow from it. */
  readonly faults: readonly SyntaxFault[];
}

export function parseManifest(text: string): Manifest {
  const cursor = new Cursor(text, tokenize(text), []);
  const body = statements(cursor);
  while (!cursor.at("EOF")) {
    cursor.note(cursor.take(), 'This "}" closes nothing.');
    for (const statement of statements(cursor)) body.push(statement);
  }
  return { body, faults: cursor.faults.length > 0 ? cursor.faults : validate(body) };
}
