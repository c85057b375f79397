// YAML as PyYAML reads it, with the place of every node. The quick reader takes the common forms; the full reader
// takes the rest, and recovers from errors.

import { Builder, LimitPassed } from "./builder.ts";
import { readWithRecovery } from "./full-reader.ts";
import type { YamlDocument } from "./node.ts";
import { GAVE_UP, QuickReader } from "./quick-reader.ts";
import type { Dialect } from "./scalars.ts";

/** The same as `parseYaml` for a text that the quick reader takes. It spends no time on finding fault with any other. */
export function parseWellFormed(text: string, dialect: Dialect): YamlDocument | undefined {
  const builder = new Builder(dialect);
  try {
    return { root: new QuickReader(text, builder).document(), errors: builder.errors, shared: builder.shared };
  } catch (error) {
    if (error === GAVE_UP || error instanceof LimitPassed || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Reads one YAML document as PyYAML does for Salt or Ansible. It never throws. With `exhaustive`, the result is the full reader's. */
export function parseYaml(text: string, dialect: Dialect, exhaustive = false): YamlDocument {
  const builder = new Builder(dialect);
  const reader = new QuickReader(text, builder);
  try {
    try {
      const root = reader.document();
      if (!exhaustive) return { root, errors: builder.errors, shared: builder.shared };
    } catch (error) {
      if (error !== GAVE_UP) throw error;
    }
    return readWithRecovery(text, new Builder(dialect), reader.wrapped);
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof RangeError)) throw error;
    const { offset, message } = error instanceof LimitPassed ? error : { offset: 0, message: "Nesting is too deep." };
    return {
      root: undefined,
      errors: [
        {
          start: offset,
          end: Math.min(offset + 1, text.length),
          message: `${message} The file was not checked.`,
          isLimit: true,
        },
      ],
      shared: [],
    };
  }
}
