import type { RuleInfo } from "../../model/rule.ts";
import { frontEnds } from "./front-ends.ts";
import { invalidSettings, unusedSuppression } from "./own.ts";

export const allRules: readonly RuleInfo[] = [
  ...frontEnds.flatMap((frontEnd) => frontEnd.rules),
  invalidSettings,
  unusedSuppression,
];
