import { RequestType0 } from "vscode-jsonrpc";
import type { RuleInfo } from "../model/rule.ts";

/** The server's command. Its arguments are the URIs of files or folders, or none for the workspace. */
export const APPLY_FIXES = "belay.applyFixes";

export const RulesRequest = new RequestType0<Pick<RuleInfo, "id" | "severity" | "summary">[], void>("belay/rules");

/** Answered once every change so far has been checked, with the number of files. */
export const CheckedRequest = new RequestType0<number, void>("belay/checked");

export const OrchestrationsRequest = new RequestType0<{ sls: string; uri: string }[], void>("belay/orchestrations");
