import { query } from "../../../base/workspace/workspace.ts";
import { Chains, mayAccept, type Packet } from "../../../syntax/commands/firewall/chains.ts";
import { refuses, type TableRule } from "../../../syntax/commands/firewall/rule.ts";
import { textsArgument } from "../../effects/arguments.ts";
import { firewallRulesOf, mayHideRules } from "../../effects/firewall.ts";
import { type Step, StepCache } from "../../effects/step.ts";
import { placeOf, slsFilesIn } from "../../tree/layout.ts";
import { isolatedRunsOf, seriesToJudge } from "../../tree/runs.ts";
import { relatedSteps, type StepProblem, type StepRule } from "../support/step-rule.ts";

const SSH = `
      accept-ssh:
        iptables.append:
          - chain: INPUT
          - protocol: tcp
          - dport: 22
          - jump: ACCEPT
`;
const REPLIES = `
      accept-replies:
        iptables.append:
          - chain: INPUT
          - match: conntrack
          - ctstate: ESTABLISHED,RELATED
          - jump: ACCEPT

      accept-master:
        iptables.append:
          - chain: INPUT
          - source: 192.0.2.10
          - protocol: tcp
          - sport: '4505:4506'
          - jump: ACCEPT
`;
const POLICY = `
      drop-the-rest:
        iptables.set_policy:
          - chain: INPUT
          - policy: DROP`;

export const firewallLockout: StepRule = {
  id: "salt/firewall-lockout",
  severity: "error",
  summary: "The firewall drops the traffic between the minion and its master.",
  explanation: `
    A minion connects to its master's ports 4505 and 4506, so the master's packets come in *from* those ports, to one
    that the kernel picks. A drop policy or a last rule that drops everything cuts them off, unless a rule accepts
    established connections or those source ports. A rule for destination port 4505 does not. On the way out, the
    minion also needs new connections to both ports. The job may still return, and the next one never arrives.

    A rule for established connections is enough in the long run, and the rule is quiet with it. But on a host that did
    not track connections before, the minion then hears no job until its next TCP keepalive, by default five minutes
    later. A rule for the master's source ports avoids that.

    Belay follows \`iptables\` and \`nftables\` states, the commands \`iptables\`, \`iptables-restore\`, \`nft\` and \`ufw\`,
    the files of rules that a host loads at boot, and the \`ufw\` states of that formula. ufw and firewalld accept replies
    by themselves, so they are reported only where they deny outgoing traffic or go into panic mode.

    It is a warning where a later state lets the master in again, but one in between needs a \`salt://\` file.

    The rule is quiet for IPv6, where a value in a rule that could accept the traffic is unknown, where the run has
    rules that Belay can't read, and where another file of the tree could accept the traffic. It is also quiet in a run
    that manages the master. It takes the master's
    ports to be the usual ones, and is quiet if the tree sets others.`,
  fixable: false,
  bad: { "firewall.sls": SSH + POLICY },
  good: { "firewall.sls": REPLIES + SSH + POLICY },

  scope: "minion",
  concerns: (step) => firewallRulesOf(step).some((rule) => refuses(rule) && rule.chain !== "FORWARD" && !rule.narrowed),

  judge(step, everywhere) {
    if (step.isLoneJob || step.run.open || step.all.some(isUnclear)) return undefined;
    const [lockout, ...others] = seriesToJudge(step.workspace, step.document.path).map((series) =>
      lockoutIn(step.run.order(series).states.map((state) => step.stepCache.step(state, step.run))),
    );
    if (lockout?.culprit !== step || others.some((other) => other?.culprit !== step)) return undefined;
    if (lockout.starved) return closedForAWhile(lockout, lockout.starved);
    const accepts = step.all.filter((other) => firewallRulesOf(other).some((rule) => mayAccept(rule, lockout.packet)));
    if (mayBeAcceptedElsewhere(step, lockout.packet, accepts)) return undefined;
    return everywhere.some(({ run, all }) => run.open || all.some(isUnclear))
      ? undefined
      : closedForGood(lockout, accepts);
  },
};

const PORTS = [4506, 4505];
const PACKETS: readonly Packet[] = [
  ...PORTS.map((serverPort) => ({ chain: "INPUT", serverPort, state: "ESTABLISHED" }) as const),
  ...PORTS.map((serverPort) => ({ chain: "OUTPUT", serverPort, state: "NEW" }) as const),
];
/** A file is fetched through port 4506, and a connection may be open already. */
const FETCH = PACKETS.flatMap((it): Packet[] => (it.serverPort === 4506 ? [{ ...it, state: "ESTABLISHED" }] : []));

interface Lockout {
  readonly culprit: Step;
  readonly rule: TableRule;
  readonly packet: Packet;
  /** Set where the run lets the traffic through again: the step that needs it before then. */
  readonly starved?: Step;
}

/** On the master's own host, the minion's traffic may never leave the loopback. */
function isUnclear(step: Step): boolean {
  return (
    step.effectsOn("salt-master").length > 0 ||
    mayHideRules(step) ||
    firewallRulesOf(step).some(({ action }) => action === "unread")
  );
}

function lockoutIn(steps: readonly Step[]): Lockout | undefined {
  const chains = new Chains<Step>();
  const refused = (packets: readonly Packet[]): Lockout[] =>
    packets.flatMap((packet) => {
      const refusal = chains.refusalOf(packet);
      return refusal ? { culprit: refusal.source, rule: refusal.rule, packet } : [];
    });
  let passing: Lockout | undefined;
  for (const step of steps) {
    if (!passing && textsArgument(step.state, "source")[0]?.startsWith("salt://")) {
      // A file of rules, or ufw, may not be in force yet.
      const now = refused(FETCH).find(({ culprit, rule }) => culprit.state.module !== "file" && rule.owner !== "ufw");
      passing = now && { ...now, starved: step };
    }
    if (step.state.requisites.some(({ kind }) => kind.startsWith("onfail"))) continue;
    for (const rule of firewallRulesOf(step)) chains.apply(rule, step);
  }
  return refused(PACKETS)[0] ?? passing;
}

/** What a file could do for the master's traffic, in any of its renderings. */
const rulesIn = query((workspace, path): readonly TableRule[] => {
  if (!/iptables|nft|ufw/.test(workspace.file(path)?.text ?? "")) return [];
  const cache = new StepCache(workspace);
  return isolatedRunsOf(workspace, path).flatMap((run) => cache.stepsOf(run).flatMap(firewallRulesOf));
});

/** Which files a host gets is known only in part, and rules from an earlier job stay. */
function mayBeAcceptedElsewhere({ workspace, document }: Step, packet: Packet, accepts: readonly Step[]): boolean {
  const judged = new Set(accepts.map((step) => step.document.path));
  return slsFilesIn(workspace, placeOf(workspace, document.path).tree).some(
    (path) =>
      /\b(master|publish)_port\b/.test(workspace.file(path)?.text ?? "") ||
      (!judged.has(path) && rulesIn(workspace, path).some((rule) => mayAccept(rule, packet))),
  );
}

function remedyFor({ packet, rule }: Lockout): string {
  if (rule.owner === "firewalld") return "Leave panic mode out.";
  if (rule.owner === "ufw") return 'Run "ufw allow out 4505:4506/tcp" first.';
  return packet.chain === "INPUT"
    ? "Accept established connections, and source ports 4505 and 4506 from the master, first."
    : "Accept destination ports 4505 and 4506 first.";
}

function closedForGood(lockout: Lockout, accepts: readonly Step[]): StepProblem {
  const { culprit, packet } = lockout;
  const what = packet.chain === "INPUT" ? "the master's replies" : "the minion's connections to its master";
  const others = accepts.filter((step) => step !== culprit);
  return {
    message: `${culprit.label} drops ${what}, so no further job reaches the host. ${remedyFor(lockout)}`,
    related: relatedSteps(others, "would accept them, but comes too late or is flushed"),
  };
}

function closedForAWhile(lockout: Lockout, starved: Step): StepProblem {
  return {
    message: `${lockout.culprit.label} drops the master's traffic before a rule accepts it, so ${starved.label} can't fetch its file, and fails after a long wait. ${remedyFor(lockout)}`,
    severity: "warning",
    related: relatedSteps([starved], "needs the master"),
  };
}
