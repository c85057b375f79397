import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FORMULA, refreshOf, SETTINGS_FILE } from "../../server/base/formula-copy.ts";
import { causeOf } from "../../server/disk/files.ts";
import { saveAll } from "../../server/disk/save.ts";
import { type Place, Project } from "../local/project.ts";
import { UpgradeError } from "../model/error.ts";
import type { UpgradeRequest } from "../model/request.ts";
import { checkOptions, namesMajorOnly } from "../rollout/options.ts";
import { formulaFiles } from "./formula.ts";
import { settingsOf } from "./settings.ts";

export const EJECTED_SLS = FORMULA;

/**
 * Writes the built-in upgrade as states into a file root, or brings an unedited copy up to date, and gives their folder.
 * The target may be empty. A request with no options leaves the copy's settings as they are.
 */
export function eject(request: UpgradeRequest, root: string, place: Place): string {
  const defaults = settingsOf({ target: "" });
  const hasOptions = settingsOf(request) !== defaults;
  if (hasOptions) {
    if (request.to === undefined || namesMajorOnly(request))
      throw new UpgradeError("With a target or options, --eject needs the version, as in --to 3008.4.");
    checkOptions(request);
  }
  const files = formulaFiles(new Project(place).withInstallers(request));
  const folder = join(root, FORMULA);
  const read = (name: string): string | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined;
  try {
    const refresh = refreshOf(files, read);
    if (refresh.newer)
      throw new UpgradeError(`${folder} was written by Belay ${refresh.newer}, which is newer than this one.`);
    const texts = new Map(refresh.texts);
    const settings = files[SETTINGS_FILE] ?? defaults;
    if (hasOptions) texts.set(SETTINGS_FILE, settings);
    const losesSettings = hasOptions && ![undefined, defaults, settings].includes(read(SETTINGS_FILE));
    const edited = refresh.edited ?? (losesSettings && SETTINGS_FILE);
    if (edited) throw new UpgradeError(`${join(folder, edited)} would be overwritten: move it away first.`);
    const entries = [...texts].map(([name, text]) => [join(folder, name), text] as const);
    for (const [path] of entries) mkdirSync(dirname(path), { recursive: true });
    saveAll(entries);
  } catch (error) {
    throw error instanceof UpgradeError ? error : new UpgradeError(`Can't write to ${folder}: ${causeOf(error)}.`);
  }
  return folder;
}
