import { UNKNOWN } from "../../../base/text/unknown.ts";

/** Separates the items of an array, or of `"$@"`, inside one value. A noncharacter, like `UNKNOWN`. */
export const FIELD = "\uFDD1";

/**
 * Things of which the meaning is known but the text is not:
 * - `pid`: of the `job`, of a `shell`, or of every process with some name. `daemon`: from that service's pid file.
 * - `download`: the content of a URL.
 * - `in`: the time of day that many seconds from now.
 * - `action`, `trigger`: parts of a Windows task.
 */
type Tag = "pid" | "daemon" | "download" | "in" | "action" | "trigger";

/** A value that travels through variables, pipes and files as text, and is unknown to all who don't ask for its tag. */
export function tagged(tag: Tag, detail: string): string {
  return `${UNKNOWN}${tag}:${detail}`;
}

export function detailOf(tag: Tag, value: string | undefined): string | undefined {
  const prefix = tagged(tag, "");
  return value?.startsWith(prefix) ? value.slice(prefix.length).trimEnd() : undefined;
}

export const JOB_PID = tagged("pid", "job");
export const SHELL_PID = tagged("pid", "shell");
