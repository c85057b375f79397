import { printable } from "../../server/base/text/words.ts";
import { placeOf, type Result } from "./result.ts";

const COMMANDS = { error: "error", warning: "warning", info: "notice" } as const;

/** Workflow commands, which GitHub Actions shows as annotations. */
export function formatGithub({ workspace, findings }: Result): string {
  const escaped = (text: string, special: RegExp): string => printable(text.replace(special, encodeURIComponent));
  const lines = findings.map(({ rule, severity, message, at }) => {
    const { path, line, column, endLine, endColumn } = placeOf(workspace, at);
    // GitHub takes columns only within one line.
    const columns = line === endLine ? { col: column, endColumn } : {};
    const properties = Object.entries({ file: path, line, endLine, ...columns, title: rule });
    const list = properties.map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`).join(",");
    return `::${COMMANDS[severity]} ${list}::${escaped(message, /[%\r\n]/g)}\n`;
  });
  return lines.join("");
}
