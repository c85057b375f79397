import { uniqueFingerprints } from "../shared/fingerprint.ts";
import { jsonText } from "../shared/terminal.ts";
import { placeOf, type Result } from "./result.ts";

const SEVERITIES = { error: "critical", warning: "major", info: "info" } as const;

/** GitLab's code quality report. */
export function formatGitlab({ workspace, findings }: Result): string {
  const fingerprints = uniqueFingerprints(workspace, findings);
  const issues = findings.map(({ rule, severity, message, at }, index) => {
    const { path, line, endLine } = placeOf(workspace, at);
    return {
      description: message,
      check_name: rule,
      fingerprint: fingerprints[index],
      severity: SEVERITIES[severity],
      location: { path, lines: { begin: line, end: endLine } },
    };
  });
  return jsonText(issues);
}
