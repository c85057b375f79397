import { hasUnknown } from "../../../base/text/unknown.ts";
import { type NetworkCut, networkCuts } from "../../../model/network.ts";
import { setsAddress } from "../../effects/addresses.ts";
import { triggersOf } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { AFTER_JOB_IN_UNIT } from "../../fixes/recipes/commands.ts";
import { LATER_STATE } from "../support/examples.ts";
import { labelsOf, relatedScript, relatedSteps, type StepRule } from "../support/step-rule.ts";

const UPLINK = `
      uplink:
        file.managed:
          - name: /etc/network/interfaces.d/eth0
          - contents: |
              auto eth0
              iface eth0 inet static
                address 192.0.2.61/24
`;

export const networkRestartInRun: StepRule = {
  id: "salt/network-restart-in-run",
  severity: "warning",
  summary: "A state restarts the network that the minion reaches its master over.",
  explanation: `
    The minion's connections outlast a short restart that leaves its address as it was. With a new address they are
    dead, and neither end is told: a state that needs the master hangs for a minute, and the minion hears no further
    job until TCP keepalive notices, which by default takes five minutes or more.

    The rule knows the services \`networking\`, \`network\`, \`NetworkManager\` and \`systemd-networkd\`, the commands
    \`netplan apply\`, \`ifdown\`, \`nmcli\`, \`ip\`, \`ifconfig\`, \`networkctl\` and \`wicked\`, and the states
    \`network.managed\`, \`network.system\` and \`network.routes\`. It is a note where the states that set it off
    give no address to the host's first wired interface.

    Write the settings with \`noifupdown: True\` or \`require_reboot: True\`, or as a file. Then restart the network and the
    minion together, once the job has ended.

    It is quiet for a reload, for a restart that waits for the job or is put off and ordered last, and for an interface
    whose name is unknown or is not that of a first wired one, such as \`eth1\`, a VLAN or a tunnel.`,
  fixable: false,
  bad: {
    "network.sls": `${UPLINK}
      networking:
        service.running:
          - watch:
            - file: uplink
${LATER_STATE}`,
  },
  good: {
    "network.sls": `${UPLINK}
      restart-network:
        cmd.run:
          - name: >-
              systemd-run --collect sh -c "${AFTER_JOB_IN_UNIT};
              systemctl restart networking salt-minion"
          - order: last
          - onchanges:
            - file: uplink
${LATER_STATE}`,
  },

  scope: "minion",
  concerns: (step) => cutsOf(step).length > 0,

  judge(step) {
    const cut = cutsOf(step).find(({ effect }) => isEarly(effect, step));
    if (!cut) return undefined;
    const { effect } = cut;
    const related = relatedScript(effect);
    const starts = ({ effects }: Step): boolean =>
      effects.some(({ lifeline, action }) => lifeline === "network" && (action === "start" || action === "restart"));
    if (cut.staysDown && !step.later.some(starts)) {
      return {
        message: `${step.label} takes ${effect.name} down, and nothing brings it up again, so a minion that reaches its master through it is cut off. Bring it up in the same command, once the job has ended.`,
        related,
      };
    }
    const { later } = step;
    const when = later.length > 0 ? `while ${labelsOf(later, step)} must still run` : "before the job has returned";
    return {
      message: `${step.label} restarts ${effect.name} ${when}. If the address changes, the minion loses its master for minutes. ${adviceFor(step)}`,
      severity: appliesAddress(step) ? "warning" : "info",
      related: [...related, ...relatedSteps(later, "runs after the restart")],
    };
  },
};

function cutsOf({ effects }: Step): NetworkCut<StateEffect>[] {
  return networkCuts(effects).filter(({ effect }) => !hasUnknown(effect.name ?? ""));
}

function isEarly({ attachment, waitsForJob, atClockTime }: StateEffect, step: Step): boolean {
  return attachment === "inline" || (!waitsForJob && !atClockTime && !step.isOrderedLast && step.later.length > 0);
}

/** A restart applies what its triggers change, or with none what its own file has set by then. */
function appliesAddress(step: Step): boolean {
  const triggers = triggersOf(step.state).flatMap(({ targets }) => targets);
  const causes =
    triggers.length > 0
      ? step.all.filter(({ state }) => triggers.includes(state))
      : step.earlier.filter(({ document }) => document === step.document);
  return [step, ...causes].some(setsAddress);
}

function adviceFor({ state }: Step): string {
  const advice = "restart the network and the minion once the job has ended.";
  if (state.module !== "network") return `Instead, ${advice}`;
  return `Give it "${state.fun === "managed" ? "noifupdown" : "require_reboot"}: True", and ${advice}`;
}
