// A fix that can't be written safely is refused. The reason is one whole sentence, which the user sees beside the finding.

/** For text that an edit can't be carried back to. */
const UNEDITABLE = "Belay can't edit the state safely in the way that it is written.";

export const IS_JSON = "The file is JSON, and the fix writes YAML.";

/** `attempt` catches it. It is no `Error`, since many are thrown and none needs a stack. */
export class Refused {
  constructor(readonly reason: string) {}
}

export function refuse(reason = UNEDITABLE): never {
  throw new Refused(reason);
}

export function refuseUnless(condition: boolean, reason?: string): asserts condition {
  if (!condition) refuse(reason);
}

/** The value, if there is one. */
export function orRefuse<T>(value: T, reason?: string): NonNullable<Exclude<T, false>> {
  if (value === undefined || value === null || value === false) refuse(reason);
  return value as NonNullable<Exclude<T, false>>;
}
