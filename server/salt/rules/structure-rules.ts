import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Finding } from "../../model/finding.ts";
import { applyRules, type RuleInfo } from "../../model/rule.ts";
import { documentsOf } from "../tree/documents.ts";
import { placeOf } from "../tree/layout.ts";
import { seriesOf } from "../tree/runs.ts";
import { duplicateId } from "./structure/duplicate-id.ts";
import { invalidOrder } from "./structure/invalid-order.ts";
import { invalidState } from "./structure/invalid-state.ts";
import { missingInclude } from "./structure/missing-include.ts";
import { missingRequisite } from "./structure/missing-requisite.ts";
import { repeatedArgument } from "./structure/repeated-argument.ts";
import { requisiteCycle } from "./structure/requisite-cycle.ts";
import { syntax } from "./structure/syntax.ts";
import { unknownArgument } from "./structure/unknown-argument.ts";
import { unknownFunction } from "./structure/unknown-function.ts";
import type { StructureRule } from "./support/structure/file-rule.ts";

const rules = [
  syntax,
  invalidState,
  unknownFunction,
  unknownArgument,
  missingInclude,
  missingRequisite,
  duplicateId,
  requisiteCycle,
  invalidOrder,
  repeatedArgument,
];

/** The rules about files that Salt would reject or misread. */
export const structureRules: readonly RuleInfo[] = rules;

export const syntaxRule: RuleInfo = syntax;

export function checkStructure(workspace: Workspace, path: string): Finding[] {
  return checkWith(rules, workspace, path);
}

export function checkForm(workspace: Workspace, path: string): Finding[] {
  return checkWith([syntax, invalidState, invalidOrder, repeatedArgument], workspace, path);
}

function checkWith(chosen: readonly StructureRule[], workspace: Workspace, path: string): Finding[] {
  const documents = documentsOf(workspace, path);
  if (documents.length === 0) return [];
  return applyRules(chosen, {
    workspace,
    place: placeOf(workspace, path),
    series: seriesOf(workspace, path),
    documents,
  });
}
