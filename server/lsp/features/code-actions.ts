import { diffLines } from "diff";
import {
  type CancellationToken,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type ShowMessageParams,
} from "vscode-languageserver";
import { ignoreHere } from "../../analysis/suppressions.ts";
import type { Offer } from "../../analysis/verify.ts";
import { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, touches } from "../../base/text/span.ts";
import type { Finding } from "../../model/finding.ts";
import type { Fix } from "../../model/fix.ts";
import { isCurrent } from "../session/checks.ts";
import type { Feature } from "../session/feature.ts";
import { APPLY_FIXES } from "../session/protocol.ts";
import type { Session } from "../session/session.ts";
import { toDiagnostic } from "./diagnostics.ts";

/** Not under `source.fixAll`, which editors run on save: a fix changes when a restart happens. */
const FIX_ALL_KIND = "source.belay.fixAll";

const SAY_WHY = "belay.sayWhyNoFix";

const STILL_CHECKING: CodeAction = {
  title: "Belay's fixes",
  kind: CodeActionKind.QuickFix,
  disabled: { reason: "Belay is still checking the latest edit. Ask again in a moment." },
};

const CANNOT_CREATE = 'The fix creates files, which this editor can\'t do. Run "belay fix" in a terminal.';

export const codeActions: Feature = {
  capabilities: {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND] },
    executeCommandProvider: { commands: [APPLY_FIXES, SAY_WHY] },
  },

  register(connection, session) {
    connection.onCodeAction(async (params, token) => {
      const { only } = params.context;
      const isWanted = ({ kind }: CodeAction): boolean =>
        only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? true;
      return (await actionsFor(session, params, token)).filter(isWanted);
    });

    connection.onExecuteCommand(async ({ command, arguments: uris = [] }, token) => {
      if (command === SAY_WHY)
        return connection.sendNotification(ShowMessageNotification.type, messageOf(String(uris[0])));
      const { workspace, documents } = session;
      const untitled = documents.paths.filter((path) => documents.get(path)?.uri.startsWith("untitled:"));
      const paths = uris.length > 0 ? session.pathsOf(uris) : [...workspace.options.folders, ...untitled];
      const { fixed, texts } = await session.checks.fix(paths, session.canCreateFiles, token);
      if (!isCurrent(session.workspace, texts))
        throw new ResponseError(
          LSPErrorCodes.RequestFailed,
          "A file changed while Belay worked, so nothing was fixed. Try again.",
        );
      const edits = [...fixed].flatMap(([path, saved]) => editsTo(session.workspace.file(path), saved));
      const creates = [...fixed].flatMap(([path, text]) => (session.workspace.file(path) ? [] : { path, text }));
      if (fixed.size === 0) return 0;
      const { applied } = await connection.workspace.applyEdit({
        label: "Belay: Fix All",
        edit: session.workspaceEdit(edits, creates),
      });
      return applied ? fixed.size : 0;
    });
  },
};

async function actionsFor(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
  token: CancellationToken,
): Promise<CodeAction[]> {
  const file = session.file(uri);
  if (!file) return [];
  const canSayWhy = session.client.textDocument?.codeAction?.disabledSupport;
  const stillChecking =
    canSayWhy && context.diagnostics.some(({ source }) => source === "Belay") ? [STILL_CHECKING] : [];
  const checked = await session.checks.checked(session.workspace, file.path);
  if (!checked) return stillChecking;
  const at = {
    path: file.path,
    start: file.startOfLine(file.offset(range.start)),
    end: file.endOfLine(file.offset(range.end)),
  };
  const here = checked.findings.filter((finding) => touches(finding.at, at));
  const offered = here.length > 0 ? await session.checks.offers(at, token) : undefined;
  if (session.file(uri) !== file) return [];
  if (offered && !isCurrent(session.workspace, offered.texts)) return stillChecking;

  const offers = [...(offered?.offers ?? [])].map(([finding, offer]) => ({ finding, ...usable(session, offer) }));
  const actionFor = (finding: Finding, title: string): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(session, finding)],
  });
  const quickFix = (finding: Finding, fix: Fix, isPreferred = false): CodeAction => ({
    ...actionFor(finding, fix.title),
    isPreferred,
    edit: session.workspaceEdit(fix.edits, fix.creates),
  });
  // The light bulb leaves out a disabled action, so this one is live, and shows its reason in full when it is chosen.
  const whyNot = (finding: Finding, reason: string): CodeAction => ({
    ...actionFor(finding, `No fix: ${reason}`),
    command: { title: "Say why there is no fix", command: SAY_WHY, arguments: [reason] },
  });
  const fixAllAs = (kind: CodeActionKind): CodeAction => {
    const title = "Fix all that Belay can in this file";
    return { title, kind, command: { title, command: APPLY_FIXES, arguments: [uri] } };
  };
  const ignorable = here.filter(({ rule }) => !rule.startsWith("belay/"));
  return [
    ...offers.flatMap(({ finding, fixes }) =>
      fixes.map((fix, rank) => quickFix(finding, fix, rank === 0 && !fix.isGuess)),
    ),
    ...offers.flatMap(({ finding, reason }) => (reason ? whyNot(finding, reason) : [])),
    ...(checked.fixable > 1 && here.length > 0 ? [fixAllAs(CodeActionKind.QuickFix)] : []),
    ...ignorable.map((finding) => quickFix(finding, ignoreHere(session.workspace, finding))),
    ...(checked.fixable > 0 ? [fixAllAs(FIX_ALL_KIND)] : []),
  ];
}

/** A reason quotes the user's ids, and an editor would make `[a](command:b)` in a message a link. */
function messageOf(reason: string): ShowMessageParams {
  return { type: MessageType.Info, message: reason.replaceAll("](", "] (") };
}

/** What is left of an offer in this editor. */
function usable(session: Session, offer: Offer): Offer {
  const fixes = offer.fixes.filter(({ creates }) => session.canCreateFiles || !creates?.length);
  return fixes.length === 0 && offer.fixes.length > 0 ? { fixes, reason: CANNOT_CREATE } : { ...offer, fixes };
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
