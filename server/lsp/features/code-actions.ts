import { diffLines } from "diff";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageserver";
import { triedFixes } from "../../analysis/fix-trial.ts";
import { ignoreHere } from "../../analysis/suppressions.ts";
import { SourceFile } from "../../base/text/source-file.ts";
import type { Edit } from "../../base/text/span.ts";
import type { Finding, Fix } from "../../model/finding.ts";
import { isCurrent } from "../session/checks.ts";
import type { Feature } from "../session/feature.ts";
import { APPLY_FIXES } from "../session/protocol.ts";
import type { Session } from "../session/session.ts";
import { toDiagnostic } from "./diagnostics.ts";

/** Not under `source.fixAll`, which editors run on save: a fix changes when a restart happens. */
const FIX_ALL_KIND = "source.belay.fixAll";

const STILL_CHECKING: CodeAction = {
  title: "Belay's fixes",
  kind: CodeActionKind.QuickFix,
  disabled: { reason: "Belay is still checking the latest edit. Ask again in a moment." },
};

export const codeActions: Feature = {
  capabilities: {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND] },
    executeCommandProvider: { commands: [APPLY_FIXES] },
  },

  register(connection, session) {
    connection.onCodeAction(async (params) => {
      const { only } = params.context;
      const isWanted = ({ kind }: CodeAction): boolean =>
        only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? true;
      return (await actionsFor(session, params)).filter(isWanted);
    });

    connection.onExecuteCommand(async ({ arguments: uris = [] }, token) => {
      const { workspace, documents } = session;
      const untitled = documents.paths.filter((path) => documents.get(path)?.uri.startsWith("untitled:"));
      const paths = uris.length > 0 ? session.pathsOf(uris) : [...workspace.options.folders, ...untitled];
      const { fixed, texts } = await session.checks.fix(paths, token);
      if (!isCurrent(session.workspace, texts))
        throw new ResponseError(
          LSPErrorCodes.RequestFailed,
          "A file changed while Belay worked, so nothing was fixed. Try again.",
        );
      const edits = [...fixed].flatMap(([path, saved]) => editsTo(session.workspace.file(path), saved));
      if (edits.length === 0) return 0;
      const { applied } = await connection.workspace.applyEdit({
        label: "Belay: Fix All",
        edit: session.workspaceEdit(edits),
      });
      return applied ? fixed.size : 0;
    });
  },
};

async function actionsFor(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const file = session.file(uri);
  if (!file) return [];
  const findings = await session.checks.findingsIn(session.workspace, file.path);
  if (!findings) {
    const canSayWhy = session.client.textDocument?.codeAction?.disabledSupport;
    return canSayWhy && context.diagnostics.some(({ source }) => source === "Belay") ? [STILL_CHECKING] : [];
  }
  if (session.file(uri) !== file) return [];
  const start = file.startOfLine(file.offset(range.start));
  const end = file.endOfLine(file.offset(range.end));
  const here = findings.filter(({ at }) => at.start <= end && start <= at.end);

  const quickFix = (finding: Finding, fix: Fix): CodeAction => ({
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(session, finding)],
    isPreferred: fix === finding.fixes[0],
    edit: session.workspaceEdit(fix.edits),
  });
  const fixAllAs = (kind: CodeActionKind): CodeAction => {
    const title = "Fix all that Belay can in this file";
    return { title, kind, command: { title, command: APPLY_FIXES, arguments: [uri] } };
  };
  const ignorable = here.filter(({ rule }) => !rule.startsWith("belay/"));
  const fixable = findings.filter(({ fixes }) => fixes.length > 0);
  return [
    ...here.flatMap((finding) => triedFixes(session.workspace, finding).map((fix) => quickFix(finding, fix))),
    ...(fixable.length > 1 && here.length > 0 ? [fixAllAs(CodeActionKind.QuickFix)] : []),
    ...ignorable.map((finding) => quickFix(finding, ignoreHere(session.workspace, finding))),
    ...(fixable.length > 0 ? [fixAllAs(FIX_ALL_KIND)] : []),
  ];
}

/** Touches only the lines that differ, so that cursors and folds elsewhere stay put. */
function editsTo(file: SourceFile | undefined, saved: string): Edit[] {
  if (!file) return [];
  const { path } = file;
  const edits: Edit[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(file.text, new SourceFile(path, saved).text)) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const joined = edits.at(-1)?.at.end === offset ? edits.pop() : undefined;
      edits.push({
        at: { path, start: joined?.at.start ?? offset, end },
        text: (joined?.text ?? "") + (added ? value : ""),
      });
    }
    offset = end;
  }
  return edits;
}
