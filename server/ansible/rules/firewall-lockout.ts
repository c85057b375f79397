import type { Problem, Related } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import type { FirewallChange } from "../../syntax/commands/words/firewall.ts";
import { firewallChanges } from "../effects/firewall.ts";
import { mayAllowSshUnseen } from "../effects/unseen-rules.ts";
import { shareHosts } from "../run/play.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";

export const firewallLockout: Rule<Run> = {
  id: "ansible/firewall-lockout",
  severity: "error",
  summary: "The firewall refuses incoming traffic before SSH is allowed.",
  explanation: `
    Each task needs SSH to reach the host. Once ufw or iptables refuses what no rule accepts, the task that would allow
    SSH can't be sure to arrive, and the host stays locked until someone reaches its console. Flushing iptables while the
    policy is \`DROP\` does the same. So does enabling ufw, whose own default is to deny, and so does
    a \`DROP\` policy on \`OUTPUT\` that comes before the rule for replies.

    Allow SSH first (\`limit\` allows too), and set the policy to \`ACCEPT\` before a flush.

    It is quiet while ufw is not yet enabled, when one command or script both denies and allows, and when the port that
    is allowed can't be known. Where no task allows SSH, it is also quiet if an inventory, a file of rules or another
    playbook may. firewalld and nftables are not followed.`,
  fixable: false,
  bad: {
    "site.yml": `
      - hosts: all
        become: true
        tasks:
          - name: Refuse by default
            ansible.builtin.iptables: {chain: INPUT, policy: DROP}

          - name: Accept SSH
            ansible.builtin.iptables: {chain: INPUT, protocol: tcp, destination_port: "22", jump: ACCEPT}`,
  },
  good: {
    "site.yml": `
      - hosts: all
        become: true
        tasks:
          - name: Accept SSH
            ansible.builtin.iptables: {chain: INPUT, protocol: tcp, destination_port: "22", jump: ACCEPT}

          - name: Refuse by default
            ansible.builtin.iptables: {chain: INPUT, policy: DROP}`,
  },

  *check(run) {
    const steps = run.steps.filter((step) => firewallChanges(step).some((call) => call.length > 0));
    const onHost = steps.filter((step) => step.isOverConnection);
    const incoming = [...lockouts(run, onHost, "ufw"), ...lockouts(run, onHost, "iptables")];
    yield* incoming.length > 0 ? incoming : lockouts(run, onHost, "replies");
  },
};

/** What the run has made of one firewall so far. */
interface Firewall {
  /** The step that set the default to deny, or `false` once it is known to accept. */
  denied?: Step | false;
  byPolicy?: boolean;
  enabled?: Step;
  flushed?: Step;
  allowsSsh?: boolean;
  keepsConnection?: boolean;
}

function* lockouts(run: Run, steps: readonly Step[], tool: FirewallChange["tool"]): Generator<Problem> {
  const calls = steps.flatMap((step) =>
    firewallChanges(step).map((call) => ({
      step,
      changes: call.filter((it) => it.tool === tool).map((it) => it.change),
    })),
  );
  let state: Firewall = {};
  for (const [index, { step, changes }] of calls.entries()) {
    // An earlier play's SSH rule may cover these hosts too, but its policy is not sure to.
    if (index > 0 && !shareHosts(step.play, calls[index - 1]?.step.play)) state = { allowsSsh: state.allowsSsh };
    for (const change of changes) state = { ...state, ...applied(change, step, state) };
    const culprit = tool === "ufw" ? state.enabled && (state.denied ?? state.enabled) : state.denied;
    if (!culprit || state.allowsSsh || changes.length === 0) continue;
    const allow = calls.slice(index + 1).find((call) => call.changes.includes("allow"))?.step;
    const afterFlush = tool === "iptables" && state.flushed === step && culprit !== step;
    if (allow ? state.keepsConnection : !afterFlush && (!state.denied || mayAllowSshUnseen(run, step))) continue;
    if (afterFlush) yield flushUnderDrop(step, culprit, allow);
    else if (tool !== "replies") yield earlyDeny(culprit, step, allow);
    else if (allow) yield lostReplies(culprit, allow);
    state = { ...state, allowsSsh: true };
  }
}

function applied(change: FirewallChange["change"], step: Step, { denied, byPolicy }: Firewall): Firewall {
  switch (change) {
    case "deny":
      return { denied: denied || step, byPolicy: true };
    case "catch-all":
      return { denied: denied || step };
    case "open":
      return { denied: false, byPolicy: false };
    case "allow":
      return { allowsSsh: true };
    case "keep":
      return { keepsConnection: true };
    case "flush":
      return {
        flushed: step,
        allowsSsh: false,
        keepsConnection: false,
        denied: denied && !byPolicy ? undefined : denied,
      };
    case "enable":
      return { enabled: step };
    case "disable":
      return { enabled: undefined };
  }
}

function flushUnderDrop(flush: Step, policy: Step, allow: Step | undefined): Problem {
  return {
    at: flush.at,
    message: `${flush.subject} removes the rule for SSH while the policy is DROP, which locks Ansible out of the host. Set the policy to ACCEPT first.`,
    related: [{ at: policy.at, message: "The policy is set here." }, ...lateAllow(flush, allow)],
  };
}

function earlyDeny(deny: Step, takesEffect: Step, allow: Step | undefined): Problem {
  const later = takesEffect === deny ? [] : [{ at: takesEffect.at, message: "It takes effect here." }];
  return {
    at: deny.at,
    message: `${deny.subject} refuses incoming traffic before ${allow ? `${allow.title} allows` : "anything allows"} SSH, which locks Ansible out of the host. Allow SSH first.`,
    related: [...later, ...lateAllow(deny, allow)],
  };
}

function lateAllow(culprit: Step, allow: Step | undefined): Related[] {
  return allow && allow !== culprit ? [{ at: allow.at, message: "SSH is allowed only here." }] : [];
}

function lostReplies(culprit: Step, allow: Step): Problem {
  return {
    at: culprit.at,
    message: `${culprit.subject} drops outgoing traffic before ${allow.title} lets SSH's replies out, which locks Ansible out of the host. Accept established connections first.`,
    related: [{ at: allow.at, message: "Replies are allowed only here." }],
  };
}
