import { releaseOf } from "../../../server/base/versions/version.ts";
import { Facts } from "../../host/protocol.ts";
import { shellWord } from "../../host/quote.ts";
import { lastLine } from "../../local/process.ts";
import type { Reply } from "../../model/fleet.ts";
import type { AnsibleFleet } from "../fleet.ts";
import { shellScript } from "../linux.ts";

const COMMAND_SECONDS = 180;

/** How one of the user's commands went on a host. */
export interface Answer {
  readonly isReached: boolean;
  readonly output: string;
  /** Unless it succeeded. */
  readonly fault?: string;
}

export interface Reading extends Answer {
  readonly version?: string;
}

/** Runs a command of the user's. Its lines are marked, to tell them from what a login prints. */
export async function runCommand(
  fleet: AnsibleFleet,
  ids: readonly string[],
  command: string,
  signal?: AbortSignal,
): Promise<Map<string, Answer>> {
  const text = `said=$(/bin/sh -c ${shellWord(command)} </dev/null 2>&1)
    printf '\\nstatus=%s\\n' $?
    printf '%s\\n' "$said" | tail -n 50 | sed 's/^/said=/'`;
  const replies = await fleet.run(ids, shellScript(text), COMMAND_SECONDS, signal);
  return new Map(ids.map((id) => [id, answerOf(replies.get(id))]));
}

function answerOf(reply: Reply = { output: "", error: "" }): Answer {
  const facts = new Facts(reply);
  const status = facts.first("status");
  const output = facts.all("said").join("\n");
  if (status === undefined) return { isReached: false, output, fault: reply.error || "It did not answer." };
  const fault = status === "0" ? undefined : `ended with status ${status}. ${lastLine(output)}`.trim();
  return { isReached: true, output, fault };
}

export async function readVersions(
  fleet: AnsibleFleet,
  ids: readonly string[],
  command: string,
  signal?: AbortSignal,
): Promise<Map<string, Reading>> {
  const answers = await runCommand(fleet, ids, command, signal);
  return new Map([...answers].map(([id, answer]) => [id, readingOf(answer)]));
}

function readingOf(answer: Answer): Reading {
  if (!answer.isReached) return answer;
  if (answer.fault) return { ...answer, fault: `The version command ${answer.fault}` };
  const version = versionIn(answer.output);
  return version
    ? { ...answer, version }
    : { ...answer, fault: `The version command printed no version: "${lastLine(answer.output)}".` };
}

/** The whole output, or its first word that is a version with a dot: `3.2.1.29` in `openshift v3.2.1.29-1-gabc`. */
export function versionIn(output: string): string | undefined {
  const words = output.split(/[\s"',;()=/]+/).filter((word) => word.includes("."));
  return [output.trim(), ...words].map((word) => releaseOf(word)).find(Boolean);
}
