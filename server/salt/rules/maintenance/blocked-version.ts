import { releaseOf } from "../../../base/versions/version.ts";
import { type PackageType, whyNotTarget } from "../../../config/gates/gate.ts";
import { gatesFor } from "../../../config/gates/load.ts";
import { forbiddingGate } from "../../../config/gates/salt.ts";
import { pinOf, type StateEffect } from "../../effects/effects.ts";
import { formulaVersionOf } from "../../effects/formula.ts";
import { platformsOf } from "../../effects/platforms.ts";
import type { Step } from "../../effects/step.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import type { StepRule } from "../support/step-rule.ts";

const TYPES: Readonly<Record<string, PackageType>> = {
  Debian: "deb",
  RedHat: "rpm",
  Suse: "rpm",
  deb: "deb",
  rpm: "rpm",
  msi: "msi",
};

const example = (version: string): Record<string, string> => ({
  "minion.sls": `
      upgrade-minion:
        cmd.run:
          - name: systemd-run --on-active=20 dnf install -y salt-minion-${version}
          - unless: rpm -q salt-minion-${version}
          - order: last`,
});

export const blockedVersion: StepRule = {
  id: "salt/blocked-version",
  severity: "warning",
  summary: "Salt is pinned to a version that a gate rules out.",
  explanation: `
    Some releases break the host that upgrades to them, however the upgrade is run. The rpm packages of 3006.24 to
    3006.26, for one, stop the minion and never start it again. Belay's built-in gates list these, and \`gates\` in
    \`belay.yaml\` adds your own. \`belay upgrade\` and \`belay route\` read the same data.

    A gate for one kind of package counts only where hosts of that kind reach the state.`,
  basis: "The gates rest on Salt's release notes and package scripts; each names its sources.",
  fixable: false,
  bad: example("3006.25"),
  good: example("3006.29"),

  scope: "any",
  concerns: (step) => step.effects.some((effect) => effect.action === "upgrade" && pinOf(effect) !== undefined),

  judge(step) {
    for (const upgrade of [...upgradesIn(step), ...upgradesIn(step, "salt-master")]) {
      const pin = releaseOf(pinOf(upgrade)?.replace(/^==?/, "") ?? "");
      // The bootstrap script takes a bare series to mean its latest release.
      if (pin === undefined || (upgrade.format === "bootstrap" && !pin.includes("."))) continue;
      const gates = gatesFor(step.workspace, step.document.path);
      for (const type of packageTypes(step, upgrade)) {
        const gate = forbiddingGate(gates, pin, type, step.settings.saltVersion);
        if (gate && (type || !gate.packages))
          return { message: `${step.label} pins Salt, but ${whyNotTarget(gate, pin)}` };
      }
    }
    return undefined;
  },
};

/** `undefined` asks for the gates that hold for every kind of package. */
function packageTypes(step: Step, { format }: StateEffect): (PackageType | undefined)[] {
  const kinds: readonly string[] = format ? [format] : platformsOf([step]);
  // The formula serves any host, also where it stands for an apt command, so it doesn't show that there are rpm hosts.
  const mayBeForApt = formulaVersionOf(step.state) !== undefined && kinds.includes("Debian");
  return [undefined, ...(mayBeForApt ? ["Debian"] : kinds).flatMap((name) => TYPES[name] ?? [])];
}
