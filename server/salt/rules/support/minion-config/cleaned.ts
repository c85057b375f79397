import { hasUnknown } from "../../../../base/text/unknown.ts";
import { pathKey } from "../../../../syntax/commands/words/paths.ts";
import { isTrue, textsArgument } from "../../../effects/arguments.ts";
import { inConfigFolder } from "../../../effects/host-files.ts";
import type { Step } from "../../../effects/step.ts";
import { globMatcher } from "../../../render/glob.ts";
import { resolveSaltUrl } from "../../../tree/layout.ts";

const KEY = "/pki/minion/minion.pem";
export const SCHEDULE = "/minion.d/_schedule.conf";

/** One of the files that the minion writes for itself. */
export interface CleanedFile {
  readonly file: typeof KEY | typeof SCHEDULE;
  /** Its path from the folder that is cleaned. */
  readonly relative: string;
}

/** The worst that a state's `clean: True` deletes, if the state requires nothing that keeps it. */
export function cleanedBy(step: Step): CleanedFile | undefined {
  const { state } = step;
  if (state.module !== "file" || !/^(directory|recurse)$/.test(state.fun) || !isTrue(state, "clean")) return undefined;
  const place = inConfigFolder(pathKey(state.name));
  return ([KEY, SCHEDULE] as const)
    .filter((file) => place !== undefined && file.startsWith(`${place}/`))
    .map((file) => ({ file, relative: file.slice(`${place}/`.length) }))
    .find(({ relative }) => !isSpared(step, relative));
}

function isSpared(step: Step, relative: string): boolean {
  const { workspace, document, state } = step;
  // Salt removes a folder with all that is in it, so each one on the way must be spared too.
  const way = relative.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
  const root = pathKey(state.name);
  const required = state.requisites.flatMap(({ kind, targets }) => (kind === "require" ? targets : []));
  const isOnTheWay = (name: string): boolean => hasUnknown(name) || way.some((it) => pathKey(name) === `${root}/${it}`);
  return (
    way.every((path) => isExcluded(step, path)) ||
    required.some(({ module, name }) => module === "file" && isOnTheWay(name)) ||
    textsArgument(state, "source").some(
      (url) => hasUnknown(url) || resolveSaltUrl(workspace, document.path, `${url}/${relative}`),
    )
  );
}

/** Whether `exclude_pat` may match a path. `E@` begins a regular expression. */
export function isExcluded({ state }: Step, path: string): boolean {
  return textsArgument(state, "exclude_pat").some((pattern) => {
    if (hasUnknown(pattern)) return true;
    if (!pattern.startsWith("E@")) return globMatcher(pattern)(path);
    try {
      return new RegExp(pattern.slice(2)).test(path);
    } catch {
      // Python has forms that JavaScript lacks.
      return true;
    }
  });
}
