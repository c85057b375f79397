import { duplicateId } from "../../../../server/salt/rules/structure/duplicate-id.ts";
import { invalidOrder } from "../../../../server/salt/rules/structure/invalid-order.ts";
import { invalidState } from "../../../../server/salt/rules/structure/invalid-state.ts";
import { missingInclude } from "../../../../server/salt/rules/structure/missing-include.ts";
import { missingRequisite } from "../../../../server/salt/rules/structure/missing-requisite.ts";
import { repeatedArgument } from "../../../../server/salt/rules/structure/repeated-argument.ts";
import { requisiteCycle } from "../../../../server/salt/rules/structure/requisite-cycle.ts";
import { syntax } from "../../../../server/salt/rules/structure/syntax.ts";
import { unknownArgument } from "../../../../server/salt/rules/structure/unknown-argument.ts";
import { unknownFunction } from "../../../../server/salt/rules/structure/unknown-function.ts";
import { unknownName } from "../../../../server/salt/rules/structure/unknown-name.ts";
import { REMEDIES } from "./jinja.cases.ts";
import { ARGUMENTS, FUNCTIONS, ORDERS, REPEATS } from "./names.cases.ts";
import { CYCLES, DUPLICATES, INCLUDES, REQUISITES } from "./runs.cases.ts";
import { SHAPES } from "./shapes.cases.ts";
import { SLIPS } from "./slips.cases.ts";
import { SYNTAX } from "./syntax.cases.ts";

/**
 * Annotated trees, as `checkRule` takes them. The oracle tests also give each to real Salt, which must object to
 * those with a mark, and accept the others and every `fixed` tree.
 */
export interface Case {
  files: Record<string, string>;
  fixed?: Record<string, string>;
  options?: object;
  /** The SLS names to apply, where that is not just the first file. */
  apply?: string[];
  /** The series that object, where that is not what the marks say. */
  objects?: string[];
  /** It needs more than the tree and an empty pillar, or is not applied as states. */
  skipsSalt?: boolean;
}

const asFiles = (texts) => (typeof texts === "string" ? { "web.sls": texts } : texts);

export function casesOf(tables) {
  return tables.flatMap(([rule, table]) =>
    Object.entries(table).map(([title, written]) => {
      const { files, fixed, ...rest } = typeof written === "string" ? { files: written } : written;
      return { ...rest, files: asFiles(files), fixed: asFiles(fixed), rule, title: `${rule.id}: ${title}` };
    }),
  ) as (Case & { rule; title: string })[];
}

export const STRUCTURE_CASES = casesOf([
  [syntax, SYNTAX],
  [syntax, REMEDIES],
  [invalidState, SHAPES],
  [unknownFunction, FUNCTIONS],
  [unknownArgument, ARGUMENTS],
  [unknownName, SLIPS],
  [missingInclude, INCLUDES],
  [missingRequisite, REQUISITES],
  [duplicateId, DUPLICATES],
  [requisiteCycle, CYCLES],
  [invalidOrder, ORDERS],
  [repeatedArgument, REPEATS],
]);
