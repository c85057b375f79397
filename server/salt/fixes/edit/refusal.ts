/** Thrown where a fix can't be written safely. `attempt` catches it, and the finding then has no such fix. */
export const NO_FIX = Symbol("no fix");

export function refuseUnless(condition: boolean): void {
  if (!condition) throw NO_FIX;
}

/** The value, if there is one. */
export function orRefuse<T>(value: T): NonNullable<Exclude<T, false>> {
  if (value === undefined || value === null || value === false) throw NO_FIX;
  return value as NonNullable<Exclude<T, false>>;
}
