import type { Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import { NEWEST_REMOVALS, type Removals, removalsIn } from "../catalog/removals.ts";
import { saltVersionOf } from "../render/template.ts";

/** A version of Salt that a file has to work on, and that lacks some of what 3006 had. */
export interface Target {
  readonly version: string;
  readonly removals: Removals;
  /** The minions run it, or are about to. Otherwise no version is set, and it is only the newest that Belay knows. */
  readonly isStated: boolean;
}

const UNSTATED: Target = { version: NEWEST_REMOVALS.release, removals: NEWEST_REMOVALS, isStated: false };

export function targetOf(workspace: Workspace, path: string): Target | undefined {
  const versions = [settingsFor(workspace, path).upgradeTo, saltVersionOf(workspace, path)];
  for (const version of versions) {
    const removals = version && removalsIn(version);
    if (removals) return { version, removals, isStated: true };
  }
  return versions.some(Boolean) ? undefined : UNSTATED;
}
