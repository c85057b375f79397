import type { Plan } from "../../../model/fix.ts";
import type { StateEffect } from "../../effects/effects.ts";
import { attempt } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import { formulaFolderFor, hasFormula, LINUX, SALT_PACKAGE, writeFormula } from "./formula.ts";
import { absorbRestarts } from "./other-restarts.ts";
import { replaceWithFormula } from "./upgrade-command.ts";
import { splitUpgrade, upgradeOf } from "./upgrade-package.ts";

/** Hands an upgrade of Salt's packages to the formula, which carries it out under a guard once the run has ended. */
export function upgradeThroughFormula(target: FixTarget): Plan {
  const { step } = target;
  return attempt(step.workspace, "Upgrade Salt after the run, under a guard that can roll it back", (patch) => {
    refuseUnless(
      !step.isLoneJob,
      "A step of an orchestration can't call the upgrade formula: have it apply a state that does.",
    );
    const effect = orRefuse(upgradeOf(step));
    refuseUnless(
      hostsToServe(target).some((host) => LINUX.includes(host)) && isFromPackageSource(effect),
      "The upgrade formula installs from the host's apt, dnf, yum or zypper sources, and this state gets Salt in another way.",
    );
    for (const { name = "" } of target.everywhere.flatMap((each) => upgradeOf(each) ?? []))
      refuseUnless(
        SALT_PACKAGE.test(name.replace(/-?\*$/, "")),
        `The upgrade formula does not upgrade the package ${name}.`,
      );
    refuseUnless(
      patch.source(step.document).hasJinja,
      "The upgrade formula is called through Jinja, which this file does not use.",
    );
    refuseInUnknownLoop(patch, target);
    if (step.state.module === "pkg") splitUpgrade(patch, target);
    else replaceWithFormula(patch, target, effect);
    absorbRestarts(patch, target);
    const { workspace, document } = step;
    if (!hasFormula(workspace, document.path)) writeFormula(patch, formulaFolderFor(workspace, document.path));
  });
}

function isFromPackageSource({ format, command }: StateEffect): boolean {
  return (
    (format === undefined || format === "deb" || format === "rpm") &&
    !/^(dpkg|rpm)$/.test(command?.program ?? "") &&
    !command?.words.some((word) => /\.(deb|rpm)$/.test(word))
  );
}
