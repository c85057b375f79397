import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Finding } from "../../../model/finding.ts";
import { applyRules, type RuleInfo } from "../../../model/rule.ts";
import { documentsOf } from "../../tree/documents.ts";
import { placeOf } from "../../tree/layout.ts";
import { seriesOf } from "../../tree/runs.ts";
import { duplicateId } from "./duplicate-id.ts";
import type { StructureRule } from "./faults.ts";
import { invalidOrder } from "./invalid-order.ts";
import { invalidState } from "./invalid-state.ts";
import { missingInclude } from "./missing-include.ts";
import { missingRequisite } from "./missing-requisite.ts";
import { repeatedArgument } from "./repeated-argument.ts";
import { requisiteCycle } from "./requisite-cycle.ts";
import { syntax } from "./syntax.ts";
import { unknownArgument } from "./unknown-argument.ts";
import { unknownFunction } from "./unknown-function.ts";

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
