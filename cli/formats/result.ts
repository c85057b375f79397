import type { Span } from "../../server/base/text/span.ts";
import type { Workspace } from "../../server/base/workspace/workspace.ts";
import type { Finding } from "../../server/model/finding.ts";
import { shownPath } from "../shared/session.ts";

/** What a format prints. */
export interface Result {
  readonly workspace: Workspace;
  readonly files: number;
  /** How many of the files could not be checked. */
  readonly unchecked: number;
  readonly findings: readonly Finding[];
  /** How many more findings the baseline holds back. */
  readonly baselined: number;
  /** The version of Salt that is in sight, with every finding, since a baseline takes nothing out of its way. */
  readonly upgrade?: { readonly version: string; readonly findings: readonly Finding[] } | undefined;
}

/** Lines and columns count from 1; columns are in UTF-16 units, as in editors. */
export interface Place {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function placeOf(workspace: Workspace, span: Span): Place {
  const file = workspace.file(span.path);
  const top = { line: 0, character: 0 };
  const start = file?.position(span.start) ?? top;
  const end = file?.position(span.end) ?? top;
  return {
    path: shownPath(span.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
