import { getOrAdd } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { SlsDocument } from "../compile/model.ts";
import { documentsOf } from "./documents.ts";

/** A query of one rendering, which must read nothing else. Its results are dropped when the file is rendered again. */
export function perRendering<T>(
  compute: (document: SlsDocument) => T,
): (workspace: Workspace, document: SlsDocument) => T {
  const resultsOf = query((workspace, path) => {
    documentsOf(workspace, path);
    return new Map<SlsDocument, T>();
  });
  return (workspace, document) => getOrAdd(resultsOf(workspace, document.path), document, compute);
}
