import type { Command } from "../../syntax/commands/read.ts";
import { pathsCopied, pathsRemoved, pathsWritten } from "../../syntax/commands/words/files.ts";
import { pathKey } from "../../syntax/commands/words/paths.ts";
import type { State } from "../compile/model.ts";
import { isTrue, textArgument } from "./arguments.ts";
import { callsOf } from "./calls.ts";

/** Paths of the host, as `pathKey` spells them. */
export interface FileChanges {
  readonly removed: readonly string[];
  readonly written: readonly string[];
  /** Those of `written` that get files from elsewhere: a copy, a restored backup, a file of the tree. */
  readonly supplied: readonly string[];
}

const SUPPLIERS = new Set(["managed", "copy", "rename", "recurse", "symlink", "serialize", "decode"]);
const EDITORS = new Set(["append", "prepend", "replace", "line", "blockreplace", "keyvalue"]);

const latest = new WeakMap<State["arguments"], { commands: readonly Command[]; changes: FileChanges }>();

const NO_CHANGES: FileChanges = { removed: [], written: [], supplied: [] };

export function fileChangesOf(state: State, commands: readonly Command[]): FileChanges {
  const { module, fun } = state;
  if (module === "file" && fun === "managed") {
    const own = [pathKey(state.name)];
    return { removed: [], written: own, supplied: own };
  }
  if (commands.length === 0 && module !== "file" && module !== "archive" && callsOf(state).length === 0)
    return NO_CHANGES;
  let kept = latest.get(state.arguments);
  // An `_in` form adds a requisite and leaves the arguments alone, and a cleaned folder minds that.
  if (kept?.commands !== commands || fun === "directory") {
    kept = { commands, changes: changesOf(state, commands) };
    latest.set(state.arguments, kept);
  }
  return kept.changes;
}

function changesOf(state: State, commands: readonly Command[]): FileChanges {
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
    ...(callsOf(state).some(({ fun }) => fun === "saltutil.regen_keys") ? ["/etc/salt/pki/minion/*"] : []),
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
