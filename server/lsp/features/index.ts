import { codeActions } from "../code-actions.ts";
import type { Feature } from "../feature.ts";
import { sync } from "../sync.ts";
import { views } from "../views.ts";

export const features: readonly Feature[] = [sync, codeActions, views];
