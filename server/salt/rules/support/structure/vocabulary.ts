import { settingsFor } from "../../../../config/settings/settings.ts";
import type { Series } from "../../../catalog/series.ts";
import type { Functions } from "../../../catalog/signature.ts";
import { stateCatalog } from "../../../catalog/states.ts";
import { customStatesIn } from "../../../tree/custom-states.ts";
import type { Subject } from "../file-rule.ts";

export const ALL_SERIES: readonly Series[] = ["3006", "3008"];

/** Whether every function accepts an argument, in some series. */
export function isKeyword(name: string): boolean {
  return ALL_SERIES.some((series) => stateCatalog[series].keywords.has(name));
}

export function customFunctionsOf({ workspace, place }: Subject, module: string): ReadonlySet<string> | undefined {
  return customStatesIn(workspace, place.tree).get(module);
}

export function isKnownModule(subject: Subject, module: string): boolean {
  return (
    ALL_SERIES.some((series) => stateCatalog[series].has(module)) || customFunctionsOf(subject, module) !== undefined
  );
}

/** A module's functions in a series. One that left Salt's core lives on as an extension, taken to be as it was. */
export function functionsOf(module: string, series: Series): Functions | undefined {
  return (
    stateCatalog[series].functionsOf(module) ?? stateCatalog[series === "3006" ? "3008" : "3006"].functionsOf(module)
  );
}

/** The series in which a name is wrong. The catalog lacks releases such as 3007, so there it must be wrong in both. */
export function seriesRejecting(subject: Subject, rejects: (series: Series) => boolean): readonly Series[] {
  const rejecting = ALL_SERIES.filter(rejects);
  if (rejecting.length !== 1) return rejecting;
  const { saltVersion, upgradeTo } = settingsFor(subject.workspace, subject.place.path);
  if (rejecting.some((series) => upgradeTo?.startsWith(series))) return rejecting;
  return saltVersion === undefined || ALL_SERIES.some((series) => saltVersion.startsWith(series)) ? rejecting : [];
}
