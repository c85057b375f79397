/** What Jinja would raise. These three are not `Error`s, because they are common and need no stack trace. */
export class Raised {
  constructor(readonly message: string) {}
}

/** A budget ran out, which ends the rendering. */
export class OverBudget {
  constructor(readonly message: string) {}
}

/** Thrown by whatever needs more of a value than is known. The evaluator makes the result unknown. */
export const NOT_KNOWN = Symbol("not known");

export function raise(message: string): never {
  throw new Raised(message);
}

export function notKnown(): never {
  throw NOT_KNOWN;
}
