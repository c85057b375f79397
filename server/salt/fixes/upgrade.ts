import type { Fix } from "../../model/finding.ts";
import type { State } from "../compile/model.ts";
import { textArgument } from "../effects/arguments.ts";
import type { Fault } from "../rules/step-rule.ts";
import { absorbRestarts } from "./absorb.ts";
import { needsNoFollowers, needsOwnSource } from "./bystanders.ts";
import { attempt, type Patch } from "./patch.ts";
import { DAEMON_NAMES, type Daemon, PACKAGE_MANAGERS, type PackageManager, upgradeUnit } from "./remedies.ts";
import { requisitesNaming } from "./requisites.ts";
import { folded } from "./scalars.ts";
import { need } from "./source.ts";
import { derivedId, hostsToServe } from "./states.ts";
import { wrapInUnit } from "./upgrade-command.ts";
import { splitUpgrade } from "./upgrade-package.ts";

/** Hands an upgrade to a systemd unit that waits for the job to end. */
export function detachUpgrade(fault: Fault, daemon: Daemon): (Fix | undefined)[] {
  const { step } = fault;
  const effect = step.effects.find(
    ({ lifeline, action, attachment }) => lifeline === daemon && action === "upgrade" && attachment !== "scheduled",
  );
  const hosts = hostsToServe(fault);
  const managers = PACKAGE_MANAGERS.filter(({ host }) => hosts.includes(host));
  if (!effect || effect.format === "other" || step.isLoneJob || managers.length === 0) return [];
  const fix = (label: string, write: (patch: Patch) => void): Fix | undefined =>
    attempt(
      step.workspace,
      `Upgrade the ${DAEMON_NAMES[daemon]} under systemd, once the job has ended${label}`,
      (patch) => {
        needsOwnSource(patch, fault);
        if (daemon === "salt-master") needsNoFollowers(fault);
        // A state that prepares for the upgrade, and whatever undoes that, would no longer frame it.
        need(requisitesNaming(fault.everywhere).every(({ kind }) => kind !== "prereq"));
        write(patch);
        reportFailure(patch, fault, daemon);
        absorbRestarts(patch, fault, daemon);
      },
    );
  if (step.state.module === "cmd") return [fix("", (patch) => wrapInUnit(patch, fault, effect, daemon))];
  const through = (offered: readonly PackageManager[], only?: PackageManager): Fix | undefined =>
    fix(` (${offered.map(({ label }) => label).join(", ")})`, (patch) => {
      need(!effect.format && !effect.command);
      splitUpgrade(patch, fault, daemon, only);
    });
  return [through(managers), ...(hosts.length > 1 ? managers.map((manager) => through([manager], manager)) : [])];
}

/** The unit ends after the job, so only the next run can tell how it went. */
function reportFailure(patch: Patch, fault: Fault, daemon: Daemon): void {
  const unit = upgradeUnit(daemon);
  const hasFailed = `systemctl -q is-failed ${unit}`;
  const reports = (state: State): boolean => textArgument(state, "onlyif") === hasFailed;
  if (fault.everywhere.every(({ run }) => run.states.some(reports))) return;
  patch.addState(
    fault.step.state.declaration,
    {
      id: derivedId(patch, fault, "last-attempt").typed,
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
