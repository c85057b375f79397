import type { Feature } from "../session/feature.ts";
import { codeActions } from "./code-actions.ts";
import { codeLens } from "./code-lens.ts";
import { completion } from "./completion.ts";
import { diagnostics } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { navigation } from "./navigation.ts";
import { renaming } from "./rename.ts";
import { structure } from "./structure.ts";
import { sync } from "./sync.ts";
import { views } from "./views.ts";

export const features: readonly Feature[] = [
  sync,
  diagnostics,
  codeActions,
  codeLens,
  completion,
  hover,
  navigation,
  renaming,
  structure,
  views,
];
