import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Finding, Severity } from "../model/finding.ts";
import type { Reporter } from "./checker.ts";
import type { Session } from "./session.ts";

const SEVERITY: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** This file and its bundle both lie two folders below the package. */
const RULE_PAGES = new URL("../../docs/rules/", import.meta.url);

export function toDiagnostic(session: Session, finding: Finding): Diagnostic {
  return {
    range: session.range(finding.at),
    severity: SEVERITY[finding.severity],
    source: "Belay",
    code: finding.rule,
    codeDescription: { href: new URL(`${finding.rule}.md`, RULE_PAGES).href },
    message: finding.message,
    relatedInformation: finding.related.map(({ at, message }) => ({ location: session.location(at), message })),
  };
}

/** Pushes a file's diagnostics when they differ from what the editor holds. */
export class Publisher implements Reporter {
  private readonly published = new Map<string, { readonly uri: string; readonly json: string }>();

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {}

  async findings(path: string, findings: readonly Finding[]): Promise<void> {
    const uri = this.session.uriOf(path);
    const version = this.session.documents.get(path)?.version;
    const diagnostics = findings.map((finding) => toDiagnostic(this.session, finding));
    // With the version, so that every edit is answered.
    const json = JSON.stringify([version, diagnostics]);
    const before = this.published.get(path);
    const isOpen = version !== undefined;
    if (isOpen || diagnostics.length > 0) this.published.set(path, { uri, json });
    else this.published.delete(path);

    // Editors spell URIs in their own ways, so opening or closing a file can change its URI.
    if (before && before.uri !== uri) await this.connection.sendDiagnostics({ uri: before.uri, diagnostics: [] });
    const isNews = before?.uri === uri ? before.json !== json : isOpen || diagnostics.length > 0;
    if (isNews) await this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  failure(path: string, error: unknown): void {
    this.connection.console.error(`Belay failed on ${path}: ${error instanceof Error ? error.stack : error}`);
  }
}
