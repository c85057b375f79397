import type { Plan } from "../../../model/fix.ts";
import type { State } from "../../compile/model.ts";
import { textArgument } from "../../effects/arguments.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { requisitesNaming } from "../edit/requisites.ts";
import { folded } from "../edit/scalars.ts";
import { refuseIfTextIsShared } from "../edit/shared-text.ts";
import { derivedId, hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { DAEMON_NAMES, type Daemon, PACKAGE_MANAGERS, type PackageManager, upgradeUnit } from "./commands.ts";
import { absorbRestarts } from "./other-restarts.ts";
import { wrapInUnit } from "./upgrade-command.ts";
import { splitUpgrade } from "./upgrade-package.ts";

/** Hands an upgrade to a systemd unit that waits for the job to end. */
export function detachUpgrade(target: FixTarget, daemon: Daemon): (Plan | undefined)[] {
  const { step } = target;
  const effect = step.effects.find(
    ({ lifeline, action, attachment }) => lifeline === daemon && action === "upgrade" && attachment !== "scheduled",
  );
  const hosts = hostsToServe(target);
  const managers = PACKAGE_MANAGERS.filter(({ host }) => hosts.includes(host));
  if (!effect || effect.format === "other" || step.isLoneJob || managers.length === 0) return [];
  const fix = (label: string, write: (patch: Patch) => void): Plan | undefined =>
    attempt(
      step.workspace,
      `Upgrade the ${DAEMON_NAMES[daemon]} under systemd, once the job has ended${label}`,
      (patch) => {
        refuseIfTextIsShared(patch, target);
        // A state that prepares for the upgrade, and whatever undoes that, would no longer frame it.
        refuseUnless(requisitesNaming(target.everywhere).every(({ kind }) => kind !== "prereq"));
        write(patch);
        reportFailure(patch, target, daemon);
        absorbRestarts(patch, target, daemon);
      },
    );
  if (step.state.module === "cmd") return [fix("", (patch) => wrapInUnit(patch, target, effect, daemon))];
  const through = (offered: readonly PackageManager[], only?: PackageManager): Plan | undefined =>
    fix(` (${offered.map(({ label }) => label).join(", ")})`, (patch) => {
      refuseUnless(!effect.format && !effect.command);
      splitUpgrade(patch, target, daemon, only);
    });
  return [through(managers), ...(hosts.length > 1 ? managers.map((manager) => through([manager], manager)) : [])];
}

/** The unit ends after the job, so only the next run can tell how it went. */
function reportFailure(patch: Patch, target: FixTarget, daemon: Daemon): void {
  const unit = upgradeUnit(daemon);
  const hasFailed = `systemctl -q is-failed ${unit}`;
  const reports = (state: State): boolean => textArgument(state, "onlyif") === hasFailed;
  if (target.everywhere.every(({ run }) => run.states.some(reports))) return;
  patch.addState(
    target.step.state.declaration,
    {
      id: derivedId(patch, target, "last-attempt").typed,
      fun: "cmd.run",
      comment: "Fails once, with the log, after a detached upgrade that failed.",
      arguments: [
        ...folded("name", [`journalctl -u ${unit} -n 30 --no-pager;`, `systemctl reset-failed ${unit}; false`]),
        `- onlyif: ${hasFailed}`,
      ],
    },
    "before",
  );
}
