import type { Problem } from "../../../../model/finding.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { stateCatalog } from "../../../catalog/states.ts";
import { rendererOf, templateOf } from "../../../render/template.ts";
import { capturesOf } from "../../../tree/references.ts";
import type { Subject } from "../file-rule.ts";
import { intended } from "./typos.ts";
import { ALL_SERIES } from "./vocabulary.ts";

const FILTERS = new Set(ALL_SERIES.flatMap((series) => stateCatalog[series].filters));
/** Shorter words lie too close to other words. */
const SHORTEST = 4;

function meantBy(name: string): string | undefined {
  return FILTERS.has(name) || name.length < SHORTEST ? undefined : intended(name, FILTERS, 1);
}

/** A module can add filters, so only a slip for one of Salt's own is reported. */
export function misspeltFilters({ workspace, place: { path } }: Subject): Problem[] {
  const text = workspace.file(path)?.text ?? "";
  const mayHaveOne = workspace.options.exhaustive || capturesOf(/(?:\||\bfilter)\s*(\w+)/g, text).some(meantBy);
  if (!mayHaveOne || rendererOf(text) !== "jinja") return [];
  const problems: Problem[] = [];
  walk(templateOf(workspace, path).body, (node) => {
    const meant = node.kind === "filter" && meantBy(node.name);
    if (!meant) return;
    problems.push({
      at: { ...node.nameAt, path },
      message: `Salt has no filter "${node.name}", so the file fails unless a module adds one. Did you mean "${meant}"?`,
      severity: "warning",
    });
  });
  return problems;
}
