import { createHash } from "node:crypto";
import type { Value } from "./value.ts";

/** Something that may or may not hold of an unknown value. */
export type Claim = { readonly subject: Unknown; readonly harmless?: boolean } & (
  | { readonly kind: "true" | "present" }
  | { readonly kind: "among"; readonly values: readonly Value[] }
);

export interface UnknownTraits {
  /** Set where it may be missing altogether: what the expression gives then. */
  readonly whenAbsent?: Value;
  /** The collection that it is looked up in. */
  readonly parent?: Unknown;
  /** All that it can be, where that is known. */
  readonly range?: readonly Value[];
  /** Set for a boolean that says whether a claim holds, or with `negated` that it doesn't. */
  readonly claim?: Claim;
  readonly negated?: boolean;
  /** Set where it is sure to be a mapping. */
  readonly isMapping?: boolean;
  /** Set for the length of another unknown. */
  readonly lengthOf?: Unknown;
}

const MAX_ID_LENGTH = 400;

/** A text of bounded length that stands for this one alone. */
export function shortened(text: string): string {
  if (text.length <= MAX_ID_LENGTH) return text;
  return `${text.slice(0, MAX_ID_LENGTH / 4)}…${createHash("sha1").update(text).digest("base64")}`;
}

/** A value that can't be known before the run. Two with the same `id` are the same value. */
export class Unknown {
  readonly id: string;

  constructor(
    id: string,
    readonly traits: UnknownTraits = {},
  ) {
    this.id = shortened(id);
  }

  /** What it holds under a key, if anything. */
  child(key: string, whenAbsent: Value | undefined): Unknown {
    return new Unknown(`${this.id}:${key}`, { parent: this, whenAbsent });
  }
}

/** Stands in a list for any number of items: those of an unknown collection. */
export class More extends Unknown {
  /** With `optional` there are none unless the collection turns out to hold something. */
  constructor(
    readonly collection: Unknown,
    readonly optional = false,
  ) {
    super(`${collection.id}[]`);
  }
}

export function whether(claim: Claim, negated = false): Unknown {
  return new Unknown(`${negated ? "not " : ""}${claim.kind}(${claim.subject.id})`, { claim, negated });
}

export function negation(unknown: Unknown): Unknown {
  const { claim, negated } = unknown.traits;
  return whether(claim ?? { kind: "true", subject: unknown }, !negated);
}
