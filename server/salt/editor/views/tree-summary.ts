import type { Workspace } from "../../../base/workspace/workspace.ts";
import { settingsFor } from "../../../config/settings/settings.ts";
import { documentsOf } from "../../tree/documents.ts";
import { placeOf, rootsOf, slsFilesOf } from "../../tree/layout.ts";
import { roleOfText } from "../../tree/roles.ts";

/** What Belay takes a file's surroundings to be. */
export interface TreeSummary {
  /** Empty outside a Salt tree. */
  readonly roots: readonly string[];
  readonly isPillar: boolean;
  readonly saltVersion: string | undefined;
  /** The `belay.yaml` that applies. */
  readonly settings: string | undefined;
}

export function treeSummary(workspace: Workspace, path: string): TreeSummary {
  const { saltVersion, path: settings } = settingsFor(workspace, path);
  const isSalt = path.endsWith(".sls") || slsFilesOf(workspace, path).length > 0;
  return {
    roots: isSalt ? rootsOf(workspace, path) : [],
    isPillar: placeOf(workspace, path).isPillar,
    saltVersion,
    settings,
  };
}

/** The SLS name of a file that is an orchestration. */
export function orchestrationName(workspace: Workspace, path: string): string | undefined {
  if (!path.endsWith(".sls") || roleOfText(workspace.file(path)?.text ?? "") !== "orchestration") return undefined;
  return documentsOf(workspace, path).find(({ role }) => role === "orchestration")?.sls;
}
