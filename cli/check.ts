import { check as analyze } from "../server/analysis/analyzer.ts";
import { counted, printable } from "../server/base/text/words.ts";
import { Workspace } from "../server/base/workspace/workspace.ts";
import { settingsFor } from "../server/config/settings/settings.ts";
import { atLeast, type Severity } from "../server/model/finding.ts";
import type { Result } from "./formats/result.ts";
import { openSession, refuseBadSettings, shownPath, type TreeFlags } from "./shared/session.ts";
import { print } from "./shared/terminal.ts";

const FORMATS = {
  text: async () => (await import("./formats/text.ts")).formatText,
  json: async () => (await import("./formats/json.ts")).formatJson,
  sarif: async () => (await import("./formats/sarif.ts")).formatSarif,
  github: async () => (await import("./formats/github.ts")).formatGithub,
  gitlab: async () => (await import("./formats/gitlab.ts")).formatGitlab,
} satisfies Record<string, () => Promise<(result: Result) => string>>;

export interface CheckFlags extends TreeFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity;
  readonly baseline?: string;
  readonly writeBaseline?: string;
}

export async function check(names: readonly string[], flags: CheckFlags): Promise<number> {
  const { files, options, paths } = openSession(names, flags);
  const workspace = new Workspace(files, options);
  const report = analyze(workspace, paths);
  refuseBadSettings(workspace, report.findings);
  if (report.files.length === 0) {
    const places = printable(paths.map((path) => shownPath(path) || ".").join(", "));
    process.stderr.write(`No Salt, Puppet or Ansible file to check in ${places}\n`);
  }
  if (flags.writeBaseline !== undefined) {
    (await import("./baseline.ts")).writeBaseline(flags.writeBaseline, workspace, report.findings);
    process.stderr.write(`Wrote ${counted(report.findings.length, "finding")} to ${flags.writeBaseline}.\n`);
  }
  const baseline = flags.writeBaseline ?? flags.baseline;
  const findings =
    baseline === undefined
      ? report.findings
      : (await import("./baseline.ts")).beyondBaseline(baseline, workspace, report.findings);
  const format = await FORMATS[flags.format]();
  const baselined = report.findings.length - findings.length;
  const counts = { files: report.files.length, unchecked: report.unchecked.length, baselined };
  const version = report.files.map((path) => settingsFor(workspace, path).upgradeTo).find(Boolean);
  const upgrade = version === undefined ? undefined : { version, findings: report.findings };
  print(format({ workspace, findings, upgrade, ...counts }));
  return findings.some((finding) => atLeast(finding.severity, flags.failOn)) ? 1 : 0;
}
