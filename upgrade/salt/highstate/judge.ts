import type { Facts } from "../../host/protocol.ts";
import type { Cause } from "../../model/plan.ts";
import type { UpgradeRequest } from "../../model/request.ts";
import type { Findings } from "../../preflight/assess.ts";
import { missingModules } from "./modules.ts";
import { pinConflicts } from "./pins.ts";
import { versionConflicts } from "./versions.ts";

/** `survey` is a host's answer to `states`, and `host` its answer to `inspect`. */
export function judgeHighstate(
  survey: Facts | undefined,
  host: Facts,
  request: UpgradeRequest & { readonly to: string },
): Findings {
  if (survey?.first("done") === undefined) {
    const cause = survey?.first("trouble") ?? "It did not answer";
    return { problems: [], notes: [`Its highstate could not be checked: ${cause}.`] };
  }
  const missing = missingModules(survey, host, request);
  const moves = [versionConflicts(survey, host, request.to), pinConflicts(survey, host)];
  const conflicts = moves.flatMap((each) => each.conflicts);
  const risks = [
    { found: missing, isAllowed: request.allowBrokenHighstate, flag: "--allow-broken-highstate" },
    { found: conflicts, isAllowed: request.allowVersionConflict, flag: "--allow-version-conflict" },
  ];
  return {
    problems: risks.flatMap(({ found, isAllowed, flag }): Cause[] =>
      isAllowed
        ? []
        : found.map(({ key, harm, remedy }) => ({ key, sentence: `${harm}: ${remedy}, or pass ${flag}.` })),
    ),
    notes: [
      ...risks.flatMap(({ found, isAllowed }) => (isAllowed ? found.map(({ harm }) => `${harm}.`) : [])),
      ...moves.flatMap(({ notes }) => notes),
      ...survey.rows("fails").map(([run, error]) => `Its ${run} fails already, so it was not checked: ${error}.`),
      ...(survey.all("empty").includes("highstate") ? ["It has no highstate."] : []),
    ],
  };
}
