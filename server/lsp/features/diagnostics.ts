import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { pageOf } from "../../analysis/rule-pages.ts";
import type { Finding, Severity } from "../../model/finding.ts";
import type { Checked } from "../checker/messages.ts";
import { isCurrent } from "../session/checks.ts";
import type { Feature } from "../session/feature.ts";
import type { Session } from "../session/session.ts";

const SEVERITY: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function toDiagnostic(session: Session, finding: Finding): Diagnostic {
  return {
    range: session.range(finding.at),
    severity: SEVERITY[finding.severity],
    source: "Belay",
    code: finding.rule,
    codeDescription: { href: pageOf(finding.rule) },
    message: finding.message,
    relatedInformation: finding.related.map(({ at, message }) => ({ location: session.location(at), message })),
  };
}

export const diagnostics: Feature = {
  capabilities: {},

  register(connection, session) {
    const publisher = new Publisher(connection, session);
    session.checks.onResult((result) => {
      if (result.type === "checked") publisher.publish(result);
      if (result.type === "failed") connection.console.error(`Belay failed on ${result.path}: ${result.stack}`);
    });
  },
};

/** Pushes a file's diagnostics when they differ from what the editor holds. */
class Publisher {
  private readonly published = new Map<string, { readonly uri: string; readonly json: string }>();

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {}

  publish({ path, findings, texts }: Checked): void {
    // What an edit has overtaken would mark the wrong text, and the check of that edit is on its way.
    if (this.session.documents.get(path) && !isCurrent(this.session.workspace, new Map([[path, texts.get(path)]])))
      return;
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
    if (before && before.uri !== uri) void this.connection.sendDiagnostics({ uri: before.uri, diagnostics: [] });
    const isNews = before?.uri === uri ? before.json !== json : isOpen || diagnostics.length > 0;
    if (isNews) void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
