import type { PlayTask } from "./play-task.ts";

/** Whether one step's `when` is the plain opposite of another's, so that no host runs both. */
export function excludeEachOther(first: PlayTask, second: PlayTask): boolean {
  const claims = first.conditions.flatMap(claimOf);
  return second.conditions
    .flatMap(claimOf)
    .some((other) => claims.some(({ subject, holds }) => subject === other.subject && holds !== other.holds));
}

function claimOf(condition: string): { subject: string; holds: boolean }[] {
  if (condition === "" || /\b(and|or|if)\b/.test(condition)) return [];
  const negations = condition.match(/\bnot\b|!=/g)?.length ?? 0;
  const subject = condition.replace("!=", "==").replace(/\bnot\b|[\s()'"]/g, "");
  return [{ subject, holds: negations % 2 === 0 }];
}
