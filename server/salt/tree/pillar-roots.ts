// Tells a root of pillar from a root of states, where no setting says which it is.

import { basename } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query } from "../../base/workspace/workspace.ts";
import { stateCatalog } from "../catalog/states.ts";
import { capturesOf } from "./references.ts";

export const PILLAR_FOLDER = /^(salt[-_])?pillars?([-_]roots?|[-_]data)?$/;

/** A module with its function. A setting such as `network.host: x` has a value. */
const CALL = /^(?: +|\S.*: +\{? *)(\w+)\.\w+:? *(?:$|[#[{])/gm;
const LISTED_CALL = /^ +(\w+):\s+- +(\w+) *$/gm;
/** These name execution functions, whose modules are often called as states are. */
const MINE = /^( *)mine_functions:.*\n(?:\1[ #].*\n|\n|\{.*\n)*/gm;
const SETTING = /^ +[\w-]+: +[^\s#]/m;
const FEWEST_FILES = 2;

const contentOf = query((workspace, path): "states" | "settings" | undefined => {
  const text = `${workspace.file(path)?.text ?? ""}\n`.replace(MINE, "");
  const catalog = stateCatalog["3006"];
  const hasState =
    /^#! *py/.test(text) ||
    capturesOf(CALL, text).some((module) => catalog.has(module)) ||
    [...text.matchAll(LISTED_CALL)].some(([, module = "", name = ""]) => catalog.functionsOf(module)?.has(name));
  if (hasState) return "states";
  return SETTING.test(text) ? "settings" : undefined;
});

/** Whether the SLS files below a folder hold settings, and not one state among them. */
export const holdsOnlySettings = query((workspace, folder): boolean => {
  const files = filesUnder(workspace, folder).filter((path) => path.endsWith(".sls") && basename(path) !== "top.sls");
  if (files.some((path) => contentOf(workspace, path) === "states")) return false;
  return files.filter((path) => contentOf(workspace, path) === "settings").length >= FEWEST_FILES;
});
