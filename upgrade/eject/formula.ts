import manifest from "../../package.json" with { type: "json" };
import { SETTINGS_FILE, withChecksums } from "../../server/base/formula-copy.ts";
import { wholePosixScript } from "../host/posix.ts";
import { wholeWindowsScript } from "../host/windows.ts";
import type { UpgradeRequest } from "../model/request.ts";
import { SALT_ON_LINUX, SALT_ON_WINDOWS } from "../salt/platforms.ts";
import { settingsOf } from "./settings.ts";
import confirm from "./states/confirm.sls";
import host from "./states/host.jinja";
import init from "./states/init.sls";
import order from "./states/order.jinja";
import readme from "./states/README.md";
import rollout from "./states/rollout.sls";
import upgrade from "./states/upgrade.jinja";
import verify from "./states/verify.sls";

/** The built-in upgrade as a Salt formula, by path in its folder. `--eject` and the upgrade fix both write it. */
export function formulaFiles(request: UpgradeRequest): Record<string, string> {
  return withChecksums(manifest.version, {
    "README.md": readme,
    [SETTINGS_FILE]: settingsOf(request),
    "upgrade.jinja": upgrade,
    "order.jinja": order,
    "host.jinja": host,
    "init.sls": init,
    "confirm.sls": confirm,
    "verify.sls": verify,
    "rollout.sls": rollout,
    "files/host.sh": wholePosixScript(SALT_ON_LINUX),
    "files/host.ps1": wholeWindowsScript(SALT_ON_WINDOWS),
  });
}
