// Salt's front end. Each folder imports only from those before it:
// catalog → render → compile → order → tree → effects → fixes → rules → report → editor.

import type { Span } from "../base/text/span.ts";
import { query } from "../base/workspace/workspace.ts";
import type { FrontEnd } from "../model/front-end.ts";
import { neighboursOf, watchRuns } from "./fixes/verify/runs.ts";
import { checkFile } from "./rules/check.ts";
import { RULES } from "./rules/registry.ts";
import { syntax } from "./rules/structure/syntax.ts";
import { documentsOf } from "./tree/documents.ts";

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
  neighboursOf,
  watchRuns,
  scopes,
};
