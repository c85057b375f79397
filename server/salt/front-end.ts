// Salt's front end. Each folder imports only from those before it:
// catalog → render → compile → order → tree → effects → fixes → rules → report → editor.

import type { Span } from "../base/text/span.ts";
import { query } from "../base/workspace/workspace.ts";
import type { FrontEnd } from "../model/front-end.ts";
import { filesRunWith, watchRuns } from "./fixes/verify/runs.ts";
import { checkFile, checkReadiness, rulesConcernedWith } from "./rules/check.ts";
import { RULES } from "./rules/registry.ts";
import { syntax } from "./rules/structure/syntax.ts";
import { isCustomModule, settingsSideOf } from "./tree/companions.ts";
import { documentsOf } from "./tree/documents.ts";
import { targetOf } from "./tree/target-version.ts";

/** Each top-level key with all under it, in any rendering, and each block under `extend`. */
const scopes = query((workspace, path): readonly Span[] =>
  documentsOf(workspace, path).flatMap(({ data, extensions, rendering }) => {
    const entries = [...(data?.kind === "map" ? data.entries : []), ...extensions.map(({ idEntry }) => idEntry)];
    return entries.map(({ key, value }) =>
      rendering.map.locate({ start: key.start, end: Math.max(key.end, value.end) }),
    );
  }),
);

export const salt: FrontEnd = {
  rules: RULES,
  syntaxRule: syntax,
  claims: (path) => path.endsWith(".sls"),
  owns: () => true,
  skips: (workspace, path) => documentsOf(workspace, path).length === 0,
  check: checkFile,
  // A new note refuses no fix.
  neighboursOf: (workspace, path) =>
    filesRunWith(workspace, path).filter((other) =>
      rulesConcernedWith(workspace, other).some(({ severity }) => severity !== "info"),
    ),
  watchRuns,
  scopes,
};

/** Custom modules and Salt's own settings files. They are read only to see what a newer Salt would break. */
export const saltCompanions: FrontEnd = {
  rules: [],
  syntaxRule: syntax,
  claims: (path) => isCustomModule(path) || settingsSideOf(path) !== undefined,
  owns: () => false,
  check: (workspace, path) => (targetOf(workspace, path)?.isStated ? checkReadiness(workspace, path) : undefined),
  scopes: () => [],
};
