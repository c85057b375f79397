import { toPath } from "../server/disk/files.ts";
import type { Finding } from "../server/model/finding.ts";
import { parentOf, relativePath } from "../server/workspace/paths.ts";
import type { Workspace } from "../server/workspace/workspace.ts";
import { Failure } from "./failure.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { save } from "./save.ts";
import { readText } from "./session.ts";

const FORMAT_VERSION = 1;

/** `path` counts from the baseline's own folder, so that it works from any working directory. */
interface Entry {
  readonly rule: string;
  readonly path: string;
  readonly fingerprint: string;
}

export async function writeBaseline(name: string, workspace: Workspace, findings: readonly Finding[]): Promise<void> {
  const entries = findings.map((finding) => entryOf(name, workspace, finding));
  await save(name, `${JSON.stringify({ version: FORMAT_VERSION, findings: entries }, null, 2)}\n`);
}

/** The findings that a baseline doesn't hold. Each of its entries stands for one finding. */
export function beyondBaseline(name: string, workspace: Workspace, findings: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, path, fingerprint }: Entry): string => `${rule}\n${path}\n${fingerprint}`;
  const left = new Map<string, number>();
  for (const key of readEntries(name).map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const key = keyOf(entryOf(name, workspace, finding));
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

function entryOf(name: string, workspace: Workspace, finding: Finding): Entry {
  const path = relativePath(parentOf(toPath(name)) ?? "/", finding.at.path);
  return { rule: finding.rule, path, fingerprint: fingerprintOf(workspace, finding) };
}

function readEntries(name: string): readonly Entry[] {
  const { text } = readText(name);
  const notOurs = new Failure(`${name} is not a Belay baseline; write one with --write-baseline.`);
  let baseline: { version?: unknown; findings?: unknown } | null;
  try {
    baseline = JSON.parse(text);
  } catch {
    throw notOurs;
  }
  if (typeof baseline?.version === "number" && baseline.version > FORMAT_VERSION) {
    throw new Failure(`${name} has format version ${baseline.version}, which needs a newer Belay.`);
  }
  if (baseline?.version !== FORMAT_VERSION || !Array.isArray(baseline.findings)) throw notOurs;
  if (!baseline.findings.every((entry) => typeof entry?.fingerprint === "string")) throw notOurs;
  return baseline.findings;
}
