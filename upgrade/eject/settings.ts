import { escapedJson } from "../base/json.ts";
import { UpgradeError } from "../model/error.ts";
import type { OptionKey, UpgradeRequest } from "../model/request.ts";
import { deadlineOf } from "../model/request.ts";
import { firstGiven } from "../rollout/options.ts";

/** Options that only Belay itself can honour. */
const NOT_EJECTED: readonly OptionKey[] = [
  "orchestration",
  "playbook",
  "canaryTarget",
  "pause",
  "maxFailures",
  "includeMaster",
  "allowVersionConflict",
  "before",
  "after",
  "notBefore",
  "notAfter",
  "allowOffline",
];

/** The text of settings.yaml. */
export function settingsOf(request: UpgradeRequest): string {
  const flag = firstGiven(request, NOT_EJECTED);
  if (flag) throw new UpgradeError(`The states that --eject writes have nothing like ${flag}.`);
  if (request.agent === "puppet") throw new UpgradeError("--eject writes Salt states, which upgrade only Salt.");
  const settings: [name: string, value: unknown, meaning: string][] = [
    ["version", request.to ?? null, "The release on which a rollout ends, as text."],
    ["attempt", 1, "A host tries a version once. Raise this to try again."],
    ["target", request.target, "Whom the rollout upgrades, unless the pillar minions lists them."],
    ["target_type", request.targetType ?? "glob", "How the target is read."],
    ["canary", request.canary ?? 1, "Hosts in the first wave."],
    ["batch", request.batch ?? "10%", "Hosts in each later wave: a number or a share."],
    ["deadline", deadlineOf(request), "Seconds from the start of a host's install to its proof."],
    ["verify", request.verify ?? "", "A health check, run as root. If it fails, the host is rolled back."],
    ["rollback", request.rollback ?? true, "False goes ahead without a way back."],
    ["allow_downgrade", request.allowDowngrade ?? false, "Also take hosts that run a newer version."],
    ["move_pin", request.movePin ?? false, "Move an apt pin or a repo section that keeps the version out."],
    ["skip_salt_pip", request.skipSaltPip ?? false, "Leave out salt-pip packages where the bundled Python changes."],
    ["pip", request.pip ?? [], "On Linux: extensions and libraries to install for the new Salt."],
    ["allow_broken_highstate", request.allowBrokenHighstate ?? false, "Don't roll back for a highstate that breaks."],
    ["installers", request.installers ?? [], "For Windows: those of the target and of each host's present version."],
  ];
  return settings.map(([name, value, meaning]) => `# ${meaning}\n${name}: ${inert(value)}\n`).join("");
}

/** Salt passes the file through Jinja first, so no text in it may open a tag. */
function inert(value: unknown): string {
  return escapedJson(value, /\{(?=[{%#])/g);
}
