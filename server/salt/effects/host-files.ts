import type { Command } from "../../syntax/commands/read.ts";
import { pathsCopied, pathsRemoved, pathsWritten } from "../../syntax/commands/words/files.ts";
import { pathKey } from "../../syntax/commands/words/paths.ts";
import type { State } from "../compile/model.ts";
import { isTrue, textArgument } from "./arguments.ts";
import type { SaltCall } from "./calls.ts";

/** Paths of the host, as `pathKey` spells them. */
export interface FileChanges {
  readonly removed: readonly string[];
  readonly written: readonly string[];
  /** Those of `written` that get files from elsewhere: a copy, a restored backup, a file of the tree. */
  readonly supplied: readonly string[];
}

const SUPPLIERS = new Set(["managed", "copy", "rename", "recurse", "symlink", "serialize", "decode"]);
const EDITORS = new Set(["append", "prepend", "replace", "line", "blockreplace", "keyvalue"]);

const NO_CHANGES: FileChanges = { removed: [], written: [], supplied: [] };

export function fileChangesOf(state: State, calls: readonly SaltCall[], commands: readonly Command[]): FileChanges {
  if (calls.length === 0 && state.module !== "file" && state.module !== "archive") return NO_CHANGES;
  const isFile = state.module === "file";
  const own = (holds: boolean): string[] => (holds ? [state.name] : []);
  const moved = isFile && state.fun === "rename" ? [textArgument(state, "source") ?? ""] : [];
  // Files that a cleaned folder's state requires, or excludes, are kept.
  const isCleaned =
    isFile &&
    state.fun === "directory" &&
    isTrue(state, "clean") &&
    !state.arguments.has("exclude_pat") &&
    state.requisites.length === 0;
  const emptied = [
    ...(isCleaned ? [`${state.name.replace(/[\\/]$/, "")}/*`] : []),
    ...(calls.some(({ fun }) => fun === "saltutil.regen_keys") ? ["/etc/salt/pki/minion/*"] : []),
  ];
  const supplies = own(
    (isFile && SUPPLIERS.has(state.fun)) || (state.module === "archive" && state.fun === "extracted"),
  );
  const copies = commands.flatMap(pathsCopied).map(({ to }) => to);
  return {
    removed: [...own(isFile && state.fun === "absent"), ...moved, ...emptied, ...commands.flatMap(pathsRemoved)].map(
      pathKey,
    ),
    written: [...supplies, ...own(isFile && EDITORS.has(state.fun)), ...commands.flatMap(pathsWritten)].map(pathKey),
    supplied: [...supplies, ...copies].map(pathKey),
  };
}

/** While this file says so, Debian packages start and restart no service. */
export const POLICY_FILE = "/usr/sbin/policy-rc.d";

/** Where a minion keeps its configuration and its keys. */
export const CONFIG_FOLDERS = [
  "/etc/salt",
  "/etc/venv-salt-minion",
  "/usr/local/etc/salt",
  "c:/salt/conf",
  "c:/programdata/salt project/salt/conf",
];

/** The part of a path below one of these, such as `/minion.d`. It is empty for the folder itself. */
export function inConfigFolder(path: string): string | undefined {
  const folder = CONFIG_FOLDERS.find((it) => path.startsWith(it) && (path[it.length] ?? "/") === "/");
  return folder && path.slice(folder.length);
}
