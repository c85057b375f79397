import { NotificationType0, RequestType, RequestType0 } from "vscode-jsonrpc";
import type { Location, Range, TextDocumentPositionParams } from "vscode-languageserver";
import type { PlacedSnippet } from "../../analysis/editor/snippets.ts";
import type { RuleInfo } from "../../model/rule.ts";
import type { Choice } from "../../salt/editor/views/choice.ts";
import type { RenderedFile } from "../../salt/editor/views/rendered-file.ts";
import type { RunChoice, RunPicture } from "../../salt/editor/views/run-picture.ts";
import type { TreeSummary } from "../../salt/editor/views/tree-summary.ts";

/** The server's command. Its arguments are the URIs of files or folders, or none for the workspace. */
export const APPLY_FIXES = "belay.applyFixes";

/** The extension's command, which a code lens names with the URI of an orchestration. */
export const RUN_ORCHESTRATION = "belay.runOrchestration";

/** What a client that has the extension's commands says under `experimental` in its capabilities. */
export interface OwnCapabilities {
  readonly belayCommands?: boolean;
}

interface InFile {
  readonly uri: string;
}

/** Tells the extension of every change but typing, so that its views follow whatever the server watches. */
export const FilesChangedNotification = new NotificationType0("belay/filesChanged");

export const RulesRequest = new RequestType0<Pick<RuleInfo, "id" | "severity" | "summary">[], void>("belay/rules");

/** Answered once every change so far has been checked, with the number of files. */
export const CheckedRequest = new RequestType0<number, void>("belay/checked");

export const OrchestrationsRequest = new RequestType0<(InFile & { sls: string })[], void>("belay/orchestrations");

export const SnippetsRequest = new RequestType<TextDocumentPositionParams, PlacedSnippet<Range>[], void>(
  "belay/snippets",
);

export const TreeRequest = new RequestType<InFile, TreeSummary | null, void>("belay/tree");

/** Whether a state delivers a file with `template: jinja`. */
export const IsDeliveredRequest = new RequestType<InFile, boolean, void>("belay/isDelivered");

export const RunOrderRequest = new RequestType<InFile & RunChoice, RunPicture<Location> | null, void>("belay/runOrder");

export const RenderedRequest = new RequestType<InFile & Choice, RenderedFile | null, void>("belay/rendered");
