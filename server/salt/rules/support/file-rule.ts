import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Rule } from "../../../model/rule.ts";
import type { Series } from "../../catalog/series.ts";
import type { SlsDocument } from "../../compile/model.ts";
import type { Place } from "../../tree/layout.ts";

/** An SLS file, in all its renderings. */
export interface Subject {
  readonly workspace: Workspace;
  readonly place: Place;
  readonly series: readonly Series[];
  readonly documents: readonly SlsDocument[];
}

/** A rule that judges how a file is written. */
export type FileRule = Rule<Subject>;

/** Whether Salt gets as far as looking at a rendering's data. */
export function isReadable({ rendering, yamlErrors }: SlsDocument): boolean {
  return rendering.errors.length === 0 && yamlErrors.every(({ firstKey }) => firstKey);
}
