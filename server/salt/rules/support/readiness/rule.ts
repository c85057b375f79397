import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { RuleInfo } from "../../../../model/rule.ts";
import type { Target } from "../../../tree/target-version.ts";

/** An SLS file for any renderer, a custom module or a settings file, with the version of Salt that it has to work on. */
export interface Prospect {
  readonly workspace: Workspace;
  readonly path: string;
  readonly target: Target;
}

/** A rule that judges what becomes of a file on a newer Salt. */
export interface ReadinessRule extends RuleInfo {
  foresee(prospect: Prospect): Problem[];
}

/** The settings of the rules' examples. */
export const UPGRADE_IN_SIGHT = { "belay.yaml": 'saltVersion: "3006.25"\nupgradeTo: "3008.4"' };
