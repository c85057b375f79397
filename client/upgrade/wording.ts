// The upgrader and its host scripts name an option by its flag, and journals keep their sentences as they are.
// Here they are put into the editor's words.
import { UpgradeError } from "../../upgrade/model/error.ts";
import { flagOf, type TargetType } from "../../upgrade/model/request.ts";
import { OPTIONS, type Option } from "./option-table.ts";

/** The flags of what the editor asks for in questions of its own. */
const ANSWERS: Readonly<Record<string, string>> = {
  "--to": "version",
  "--target-type": "the target's type",
  "--connection": "a connection",
  "--orchestration": "an orchestration",
  "--playbook": "a playbook",
  "--pillar": "pillar",
  "--agent": "the agent",
  "--resume": "Resume",
  "--retry": "Retry",
  "--force": "Run anyway",
};

const TYPES: Readonly<Record<string, TargetType>> = { L: "list", G: "grain", C: "compound", E: "pcre", N: "nodegroup" };

/** What stands before one of Belay's flags. In a quoted command, such as `rpm --verify`, a program does. */
const LEAD = "pass|use|add|set|give|raise|shorten|with|without|the|and|or|nor|neither|no|as|if|unless|but|so|by|needs";
const FLAG = new RegExp(`(^|[.:;,] |\\(|\\b(?:${LEAD}) )(--[a-z]+(?:-[a-z]+)*)(?![\\w=-])`, "gi");

const BY_FLAG = new Map(OPTIONS.map((each) => [flagOf(each.isOnByDefault ? `no-${each.key}` : each.key), each]));

export function inEditorWords(sentences: string): string {
  return sentences
    .replace(/ To go on: belay \w+ --(resume|retry) [\w-]+/g, "")
    .replace(/"belay \w+ --resume[^"]*"/g, "Resume")
    .replace(
      /\bwrite -([LGCEN]) (?:'(?:[^']|'\\'')*'(?!\\)|\S+)(?=\.(?: |$))/g,
      (_, letter: string) => `pick the target type "${TYPES[letter]}"`,
    )
    .replace(
      /\bpass --pip ([\w.-]*\w)/g,
      (_, name: string) => `add ${name} to ${nameOf(BY_FLAG.get("--pip") as Option)} under Options`,
    )
    .replace(FLAG, (whole, lead: string, flag: string) => {
      const option = BY_FLAG.get(flag);
      const name = option ? nameOf(option) : ANSWERS[flag];
      if (name === undefined) return whole;
      if (!/^(pass|use|add) $/i.test(lead)) return lead + name;
      const advice = option ? adviceOn(option) : `choose ${name}`;
      return /^[A-Z]/.test(lead) ? advice.replace(/^./, (first) => first.toUpperCase()) : advice;
    });
}

/** Does some work whose failure the user will read. */
export async function withWordedErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw error instanceof UpgradeError ? new Error(inEditorWords(error.message)) : error;
  }
}

/** The first option that these sentences name. */
export function optionNamedIn(sentences: string): Option | undefined {
  return [...sentences.matchAll(FLAG)].flatMap(([, , flag = ""]) => BY_FLAG.get(flag) ?? [])[0];
}

function nameOf({ label, isOnByDefault }: Option): string {
  return isOnByDefault ? `"${label}: off"` : `"${label}"`;
}

function adviceOn({ label, format, isOnByDefault }: Option): string {
  return `${format ? "set" : isOnByDefault ? "turn off" : "turn on"} "${label}" under Options`;
}
