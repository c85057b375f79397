import { getOrAdd } from "../server/base/collections.ts";
import { SourceFile } from "../server/base/text/source-file.ts";
import { join, parentOf, relativePath } from "../server/base/workspace/paths.ts";
import type { Workspace } from "../server/base/workspace/workspace.ts";
import { realPathOf } from "../server/base/workspace/workspace.ts";
import { toPath } from "../server/disk/files.ts";
import { atLeast, type Finding, SEVERITIES, type Severity } from "../server/model/finding.ts";
import { save } from "./save.ts";
import { Failure } from "./shared/failure.ts";
import { fingerprintOf } from "./shared/fingerprint.ts";
import { readText } from "./shared/input.ts";

const FORMAT_VERSION = 1;

/** `path` counts from the baseline's own folder, so that it works from any working directory. */
interface Entry {
  readonly rule: string;
  readonly path: string;
  readonly fingerprint: string;
  readonly severity: Severity;
}

export function writeBaseline(name: string, workspace: Workspace, findings: readonly Finding[]): void {
  // `--write-baseline *.sls` takes the first state file for its value.
  const present = name.endsWith(".json") ? undefined : workspace.content(toPath(name));
  if (present && !(present instanceof SourceFile && /^\s*$|"findings":/.test(present.text)))
    throw new Failure(`${name} is not a Belay baseline, so --write-baseline leaves it alone. Name a new file.`);
  const entries = findings.map(
    (finding): Entry => ({
      rule: finding.rule,
      path: shortestWay(workspace, folderOf(name), finding.at.path),
      fingerprint: fingerprintOf(workspace, finding),
      severity: finding.severity,
    }),
  );
  save([[name, `${JSON.stringify({ version: FORMAT_VERSION, findings: entries }, null, 2)}\n`]]);
}

/** The findings that a baseline doesn't hold. Each of its entries stands for one finding, unless that has grown worse. */
export function beyondBaseline(name: string, workspace: Workspace, findings: readonly Finding[]): Finding[] {
  const keyOf = (rule: string, path: string, fingerprint: string): string =>
    `${rule}\n${realPathOf(workspace, path)}\n${fingerprint}`;
  const folder = folderOf(name);
  const left = new Map<string, Severity[]>();
  for (const { rule, path, fingerprint, severity } of readEntries(name)) {
    const found = workspace.isFile(join(folder, path)) ? join(folder, path) : join(realPathOf(workspace, folder), path);
    getOrAdd(left, keyOf(rule, found, fingerprint), () => []).push(severity);
  }
  return findings.filter((finding) => {
    const held = left.get(keyOf(finding.rule, finding.at.path, fingerprintOf(workspace, finding))) ?? [];
    const mildest = SEVERITIES.find((severity) => atLeast(severity, finding.severity) && held.includes(severity));
    if (mildest) held.splice(held.indexOf(mildest), 1);
    return !mildest;
  });
}

function folderOf(name: string): string {
  return parentOf(toPath(name)) ?? "/";
}

/** Where a link leads to the checkout, the way as typed leaves it and comes back in, and fits no other machine. */
function shortestWay(workspace: Workspace, folder: string, path: string): string {
  const typed = relativePath(folder, path);
  const real = relativePath(realPathOf(workspace, folder), realPathOf(workspace, path));
  const climbs = (way: string): number => way.split("/").filter((part) => part === "..").length;
  return climbs(real) < climbs(typed) ? real : typed;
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
  if (!baseline.findings.every(isEntry)) throw notOurs;
  return baseline.findings;
}

function isEntry(entry: Entry | null): boolean {
  return (
    typeof entry?.fingerprint === "string" && typeof entry.path === "string" && SEVERITIES.includes(entry.severity)
  );
}
