import { offersFor } from "../../server/analysis/verify.ts";
import { jsonText } from "../shared/terminal.ts";
import { placeOf, type Result } from "./result.ts";

export function formatJson({ workspace, files, unchecked, findings, baselined }: Result): string {
  const report = {
    files,
    findings: [...offersFor(workspace, findings, "preferred")].map(
      ([{ rule, severity, message, at, related }, { fixes, reason }]) => ({
        rule,
        severity,
        message,
        ...placeOf(workspace, at),
        related: related.map((place) => ({ ...placeOf(workspace, place.at), message: place.message })),
        fixes: fixes.map(({ title }) => ({ title })),
        ...(reason ? { noFix: reason } : {}),
      }),
    ),
    ...(unchecked > 0 ? { unchecked } : {}),
    ...(baselined > 0 ? { baselined } : {}),
  };
  return jsonText(report);
}
