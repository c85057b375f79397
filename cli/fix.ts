import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { fix as applyFixes, inBulk, within } from "../server/analysis/fixer.ts";
import type { Trial } from "../server/analysis/trials.ts";
import { reachable } from "../server/base/collections.ts";
import { counted, printable } from "../server/base/text/words.ts";
import { realPathOf, Workspace } from "../server/base/workspace/workspace.ts";
import { diskFiles } from "../server/disk/files.ts";
import { atLeast, type Severity } from "../server/model/finding.ts";
import { filesOf } from "../server/model/fix.ts";
import { formatText, otherFilesOf } from "./formats/text.ts";
import { save } from "./save.ts";
import { Failure } from "./shared/failure.ts";
import { openSession, refuseBadSettings, shownPath, type TreeFlags } from "./shared/session.ts";
import { colors, print } from "./shared/terminal.ts";

export interface FixFlags extends TreeFlags {
  readonly diff?: boolean;
  readonly failOn: Severity;
}

export function fix(names: readonly string[], flags: FixFlags): number {
  const { files, options, paths, piped } = openSession(names, flags);
  const original = new Workspace(files, options);
  const policy = inBulk(flags.failOn);
  const { texts, applied, remaining, workspace, report } = applyFixes(
    original,
    paths,
    piped ? within(piped, policy) : policy,
  );
  refuseBadSettings(workspace, remaining);
  if (flags.diff) {
    for (const [path, text] of texts) print(patch(pathToPatch(original, path), original.file(path)?.saved, text));
    process.stderr.write(`Would apply ${counted(applied.length, "fix", "fixes")} to ${counted(texts.size, "file")}.\n`);
  } else if (piped) {
    print(texts.get(piped) ?? (files.read(piped) as Uint8Array));
  } else {
    write(original, texts, applied);
    if (applied.length > 0) print("\n");
    print(
      formatText({
        workspace,
        files: report.files.length,
        unchecked: report.unchecked.length,
        findings: remaining,
        baselined: 0,
      }),
    );
  }
  if ((flags.diff || piped) && remaining.length > 0)
    process.stderr.write(`${counted(remaining.length, "finding")} would be left. "belay check" shows what.\n`);
  // With --diff nothing was written, so what it would fix is still there.
  const standing = flags.diff ? [...applied.map(({ finding }) => finding), ...remaining] : remaining;
  return standing.some((finding) => atLeast(finding.severity, flags.failOn)) ? 1 : 0;
}

/** Leaves alone each file that was changed or removed since it was read, and the files that share a fix with it. */
function write(original: Workspace, texts: ReadonlyMap<string, string>, applied: readonly Trial[]): void {
  const now = new Workspace(diskFiles, original.options);
  const real = (path: string): string => realPathOf(original, path);
  const touchedBy = (trial: Trial): string[] => filesOf(trial.fix).map(real);
  const changed = [...texts.keys()].filter((path) => now.file(path)?.saved !== original.file(path)?.saved);
  const spared = reachable(changed.map(real), (path) =>
    applied
      .map(touchedBy)
      .filter((paths) => paths.includes(path))
      .flat(),
  );
  save([...texts].filter(([path]) => !spared.has(real(path))));
  for (const { finding, fix } of applied.filter((trial) => !touchedBy(trial).some((path) => spared.has(path)))) {
    const what = printable(fix.title + otherFilesOf({ finding, fix }));
    print(`${colors.green("fixed")} ${printable(shownPath(finding.at.path))} ${colors.dim(finding.rule)}: ${what}\n`);
  }
  if (changed.length === 0) return;
  const names = [...texts.keys()].filter((path) => spared.has(real(path))).map(shownPath);
  throw new Failure(
    `${changed.map(shownPath).join(", ")} changed on disk while Belay worked, so it left ${names.join(", ")} alone. Run "belay fix" again.`,
  );
}

/** Neither `git apply` nor `patch` goes through a link. */
function pathToPatch(workspace: Workspace, path: string): string {
  const real = shownPath(realPathOf(workspace, path));
  return real.startsWith("../") ? shownPath(path) : real;
}

/** Exact when piped, so that `git apply` takes it; coloured and escaped on a terminal. */
function patch(path: string, before: string | undefined, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const oldName = before === undefined ? "/dev/null" : `a/${path}`;
  const text = createTwoFilesPatch(oldName, `b/${path}`, before ?? "", after, undefined, undefined, options);
  if (!process.stdout.isTTY) return text;
  const tints: Readonly<Record<string, (line: string) => string>> = {
    "+": colors.green,
    "-": colors.red,
    "@": colors.cyan,
  };
  const lines = text.split(/\r?\n/).map((line) => (tints[line.charAt(0)] ?? String)(printable(line)));
  return lines.join("\n");
}
