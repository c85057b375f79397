import { codeActions } from "../code-actions.ts";
import { codeLens } from "../code-lens.ts";
import type { Feature } from "../feature.ts";
import { sync } from "../sync.ts";
import { views } from "../views.ts";

export const features: readonly Feature[] = [sync, codeActions, codeLens, views];
