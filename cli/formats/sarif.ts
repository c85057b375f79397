import manifest from "../../package.json" with { type: "json" };
import { allRules } from "../../server/analysis/rules/index.ts";
import { rulePage } from "../../server/analysis/rules/page.ts";
import { offersFor } from "../../server/analysis/verify.ts";
import { insertion, type Span } from "../../server/base/text/span.ts";
import type { Workspace } from "../../server/base/workspace/workspace.ts";
import type { Fix } from "../../server/model/fix.ts";
import { withNamedDocs } from "../shared/doc-links.ts";
import { uniqueFingerprints } from "../shared/fingerprint.ts";
import { shownPath } from "../shared/session.ts";
import { jsonText } from "../shared/terminal.ts";
import { placeOf, type Result } from "./result.ts";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

/** SARIF 2.1.0, with each rule's page as its help. */
export function formatSarif({ workspace, findings }: Result): string {
  const fingerprints = uniqueFingerprints(workspace, findings);
  const location = (span: Span): object => ({
    physicalLocation: { artifactLocation: artifact(span.path), region: region(workspace, span) },
  });
  const rules = allRules.map((rule) => {
    const page = withNamedDocs(rulePage(rule), rule.id);
    return {
      id: rule.id,
      shortDescription: { text: rule.summary },
      help: { text: page, markdown: page },
      defaultConfiguration: { level: LEVELS[rule.severity] },
    };
  });
  const results = [...offersFor(workspace, findings, "preferred")].map(([finding, { fixes, reason }], index) => ({
    ruleId: finding.rule,
    ruleIndex: allRules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: plainMessage(finding.message),
    locations: [location(finding.at)],
    relatedLocations: finding.related.map(({ at, message }, id) => ({
      id,
      ...location(at),
      message: plainMessage(message),
    })),
    partialFingerprints: { "belay/v1": fingerprints[index] },
    fixes: fixes.flatMap((fix) => sarifFix(workspace, fix)),
    ...(reason ? { properties: { noFix: reason } } : {}),
  }));
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      { tool: { driver: { name: "Belay", version: manifest.version, rules } }, columnKind: "utf16CodeUnits", results },
    ],
  };
  return jsonText(log);
}

/** In a message, SARIF reads `[a](1)` as a link and `{0}` as a placeholder (sections 3.11.5 and 3.11.6). */
function plainMessage(text: string): object {
  return { text: text.replace(/[[\]]|\\(?=\\*[[\]])/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

/** SARIF has no way to create a file, so a new one is an insertion at the start of a file that isn't there yet. */
function sarifFix(workspace: Workspace, { title, edits: own, creates = [] }: Fix): object {
  const edits = [...own, ...creates.map(({ path, text }) => insertion(path, 0, text))];
  const artifactChanges = [...new Set(edits.map(({ at }) => at.path))].map((path) => ({
    artifactLocation: artifact(path),
    replacements: edits
      .filter(({ at }) => at.path === path)
      .map(({ at, text }) => ({
        deletedRegion: region(workspace, at),
        insertedContent: { text: text.replaceAll("\n", workspace.file(path)?.lineEnd ?? "\n") },
      })),
  }));
  return { description: plainMessage(title), artifactChanges };
}

function artifact(path: string): object {
  return { uri: shownPath(path).split("/").map(encodeURIComponent).join("/") };
}

function region(workspace: Workspace, span: Span): object {
  const { line, column, endLine, endColumn } = placeOf(workspace, span);
  return { startLine: line, startColumn: column, endLine, endColumn };
}
