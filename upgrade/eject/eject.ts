import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "../../server/disk/files.ts";
import { saveAll } from "../../server/disk/save.ts";
import { wholePosixScript } from "../host/posix.ts";
import { wholeWindowsScript } from "../host/windows.ts";
import { type Place, Project } from "../local/project.ts";
import { UpgradeError } from "../model/error.ts";
import type { UpgradeRequest } from "../model/request.ts";
import { checkOptions, namesMajorOnly } from "../rollout/options.ts";
import { SALT_ON_LINUX, SALT_ON_WINDOWS } from "../salt/platforms.ts";
import { settingsOf } from "./settings.ts";
import confirm from "./states/confirm.sls";
import host from "./states/host.jinja";
import init from "./states/init.sls";
import readme from "./states/README.md";
import rollout from "./states/rollout.sls";
import verify from "./states/verify.sls";

export const EJECTED_SLS = "salt_upgrade";

/** Writes the built-in upgrade as states into a file root, and gives their folder. The target may be empty. */
export function eject(request: UpgradeRequest, root: string, place: Place): string {
  if (request.to === undefined || namesMajorOnly(request))
    throw new UpgradeError("--eject needs the version, as in --to 3008.4.");
  checkOptions(request);
  const files: Readonly<Record<string, string>> = {
    "README.md": readme,
    "settings.yaml": settingsOf(new Project(place).withInstallers(request)),
    "init.sls": init,
    "confirm.sls": confirm,
    "verify.sls": verify,
    "rollout.sls": rollout,
    "host.jinja": host,
    "files/host.sh": wholePosixScript(SALT_ON_LINUX),
    "files/host.ps1": wholeWindowsScript(SALT_ON_WINDOWS),
  };
  const folder = join(root, EJECTED_SLS);
  const entries = Object.entries(files).map(([name, text]) => ({ path: join(folder, name), text }));
  try {
    const edited = entries.find(({ path, text }) => existsSync(path) && readFileSync(path, "utf8") !== text);
    if (edited) throw new UpgradeError(`${edited.path} would be overwritten: move ${folder} away first.`);
    for (const { path } of entries) mkdirSync(dirname(path), { recursive: true });
    saveAll(entries.map(({ path, text }) => [path, text]));
  } catch (error) {
    throw error instanceof UpgradeError ? error : new UpgradeError(`Can't write to ${folder}: ${causeOf(error)}.`);
  }
  return folder;
}
