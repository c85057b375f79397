import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { fix as applyFixes } from "../server/analysis/fixer.ts";
import { counted, printable } from "../server/base/text/words.ts";
import { realPathOf } from "../server/base/workspace/links.ts";
import { Workspace } from "../server/base/workspace/workspace.ts";
import { atLeast, type Severity } from "../server/model/finding.ts";
import { formatText } from "./formats/text.ts";
import { saveAll } from "./save.ts";
import { openSession, refuseBadSettings, shownPath, type TreeFlags } from "./session.ts";
import { colors } from "./terminal.ts";

export interface FixFlags extends TreeFlags {
  readonly diff?: boolean;
  readonly failOn: Severity;
}

export async function fix(names: readonly string[], flags: FixFlags): Promise<number> {
  const { files, options, paths, piped } = openSession(names, flags);
  const original = new Workspace(files, options);
  const { texts, applied, remaining, workspace, checked } = applyFixes(original, paths, piped);
  refuseBadSettings(workspace, remaining);
  if (flags.diff) {
    for (const [path, text] of texts)
      process.stdout.write(patch(pathToPatch(original, path), original.file(path)?.saved ?? "", text));
    process.stderr.write(`Would apply ${counted(applied.length, "fix", "fixes")} to ${counted(texts.size, "file")}.\n`);
  } else if (piped) {
    process.stdout.write(texts.get(piped) ?? (files.read(piped) as Uint8Array));
  } else {
    await saveAll(texts);
    for (const { at, rule, fixes } of applied) {
      const title = printable(fixes[0]?.title ?? "");
      process.stdout.write(`${colors.green("fixed")} ${printable(shownPath(at.path))} ${colors.dim(rule)}: ${title}\n`);
    }
    if (applied.length > 0) process.stdout.write("\n");
    process.stdout.write(formatText({ workspace, files: checked, findings: remaining, baselined: 0 }));
  }
  if ((flags.diff || piped) && remaining.length > 0)
    process.stderr.write(`${counted(remaining.length, "finding")} would be left. "belay check" shows what.\n`);
  // With --diff nothing was written, so what it would fix is still there.
  const standing = flags.diff ? [...applied, ...remaining] : remaining;
  return standing.some((finding) => atLeast(finding.severity, flags.failOn)) ? 1 : 0;
}

/** Neither `git apply` nor `patch` goes through a link. */
function pathToPatch(workspace: Workspace, path: string): string {
  const real = shownPath(realPathOf(workspace, path));
  return real.startsWith("../") ? shownPath(path) : real;
}

/** Exact when piped, so that `git apply` takes it; coloured and escaped on a terminal. */
function patch(path: string, before: string, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const text = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, options);
  if (!process.stdout.isTTY) return text;
  const tints: Readonly<Record<string, (line: string) => string>> = {
    "+": colors.green,
    "-": colors.red,
    "@": colors.cyan,
  };
  const lines = text.split(/\r?\n/).map((line) => (tints[line.charAt(0)] ?? String)(printable(line)));
  return lines.join("\n");
}
