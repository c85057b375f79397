import type { Span } from "../../../../base/text/span.ts";

interface Kind {
  says(name: string): string;
  /** It is a mistake in the way of writing, so the advice tells and doesn't ask. */
  readonly isCertain?: true;
  /** Mending it changes which data is used, so the fix is a guess. */
  readonly changesData?: true;
  /** The folders in which a tree can add such names. */
  readonly homes?: readonly string[];
}

const ALL_KINDS = {
  filter: { says: (name) => `Salt has no filter "${name}", so the file fails`, homes: ["_modules", "_utils"] },
  test: { says: (name) => `Jinja has no test "${name}", so the file fails`, homes: ["_modules", "_utils"] },
  function: { says: (name) => `Salt has no function "${name}", so the file fails`, homes: ["_modules"] },
  method: { says: (name) => `Python's strings, lists and dicts have no method "${name}", so the file fails` },
  "old method": { says: (name) => `"${name}" went with Python 2, so the file fails`, isCertain: true },
  "joined number": {
    says: (name) => `The grain "${name}" is a number, which "+" can't join to a text, so the file fails`,
    isCertain: true,
  },
  "nested tag": {
    says: (name) => `Jinja prints nothing inside a text, so this looks for the very key "${name}"`,
    isCertain: true,
    changesData: true,
  },
  grain: { says: (name) => `Salt sets no grain "${name}"`, changesData: true, homes: ["_grains"] },
  "grain value": {
    says: (name) => `This grain is never "${name}", so the comparison comes out the same on every host`,
    changesData: true,
  },
  "quoted number": {
    says: (name) => `This grain is never the text "${name}", so the comparison comes out the same on every host`,
    isCertain: true,
    changesData: true,
  },
  path: {
    says: (name) => `Only Salt's functions read "${name}" as a path, so this finds no value`,
    isCertain: true,
    changesData: true,
  },
  "dotted path": { says: (name) => `Salt takes "${name}" for one key, so this finds no value`, changesData: true },
  key: {
    says: (name) => `Nothing in the tree sets the key "${name}", so this finds no value unless other pillar adds one`,
    changesData: true,
  },
  "pillar key": { says: (name) => `The tree's pillar has no key "${name}" here`, changesData: true },
  variable: { says: (name) => `Nothing gives this template "${name}", so the state that delivers it fails` },
} satisfies Record<string, Kind>;

export const KINDS: Readonly<Record<Slip["kind"], Kind>> = ALL_KINDS;

/** A wrong name in a template, and the text to put in its place. */
export interface Slip {
  readonly kind: keyof typeof ALL_KINDS;
  readonly at: Span;
  readonly name: string;
  readonly meant: string;
}
