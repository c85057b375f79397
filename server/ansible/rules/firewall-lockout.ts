import type { Problem, Related } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import type { Change, FirewallChange } from "../../syntax/commands/firewall/ssh.ts";
import { firewallChanges } from "../effects/firewall.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { mayAllowSshUnseen } from "../run/unseen-rules.ts";
import { shareHosts } from "../tasks/play.ts";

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

type Tool = FirewallChange["tool"];

/** What one call of a task does to one firewall. */
interface Call {
  readonly step: Step;
  readonly changes: readonly Change[];
}

/** What the run has made of one firewall so far. */
class Firewall {
  /** The step that set the default to deny. */
  deniedBy: Step | undefined;
  flushedBy: Step | undefined;
  keepsConnection = false;
  private enabledBy: Step | undefined;
  private policy: "accept" | "deny" | undefined;

  constructor(
    readonly tool: Tool,
    public allowsSsh = false,
  ) {}

  /** The step that makes it refuse new SSH connections now, if one does. ufw denies by default, but only once enabled. */
  get lockedBy(): Step | undefined {
    if (this.allowsSsh) return undefined;
    if (this.tool !== "ufw") return this.deniedBy;
    return this.enabledBy && this.policy !== "accept" ? (this.deniedBy ?? this.enabledBy) : undefined;
  }

  apply(change: Change, step: Step): void {
    switch (change) {
      case "deny":
        this.policy = "deny";
        this.deniedBy ??= step;
        break;
      case "catch-all":
        this.deniedBy ??= step;
        break;
      case "open":
        this.policy = "accept";
        this.deniedBy = undefined;
        break;
      case "allow":
        this.allowsSsh = true;
        break;
      case "keep":
        this.keepsConnection = true;
        break;
      case "flush":
        this.flushedBy = step;
        this.allowsSsh = this.keepsConnection = false;
        if (this.policy !== "deny") this.deniedBy = undefined;
        break;
      case "enable":
      case "disable":
        this.enabledBy = change === "enable" ? step : undefined;
    }
  }
}

function* lockouts(run: Run, steps: readonly Step[], tool: Tool): Generator<Problem> {
  const calls = callsOf(steps, tool);
  let firewall = new Firewall(tool);
  for (const [index, { step, changes }] of calls.entries()) {
    // An earlier play's SSH rule may cover these hosts too, but its policy is not sure to.
    const previous = calls[index - 1]?.step ?? step;
    if (!shareHosts(step.play, previous.play)) firewall = new Firewall(tool, firewall.allowsSsh);
    for (const change of changes) firewall.apply(change, step);

    const culprit = firewall.lockedBy;
    if (!culprit || changes.length === 0) continue;
    const allow = calls.slice(index + 1).find((call) => call.changes.includes("allow"))?.step;
    // The open connection lasts until SSH is allowed.
    if (allow && firewall.keepsConnection) continue;
    const isFlush = tool === "iptables" && firewall.flushedBy === step && culprit !== step;
    // With no rule for SSH in sight, the host may have one already. Only a flush is sure to leave none.
    if (!allow && !isFlush && (!firewall.deniedBy || mayAllowSshUnseen(run, step))) continue;

    if (isFlush) yield flushUnderDrop(step, culprit, allow);
    else if (tool !== "replies") yield earlyDeny(culprit, step, allow);
    else if (allow) yield lostReplies(culprit, allow);
    // One lockout gets one finding.
    firewall.allowsSsh = true;
  }
}

function callsOf(steps: readonly Step[], tool: Tool): Call[] {
  return steps.flatMap((step) =>
    firewallChanges(step).map((all) => ({
      step,
      changes: all.filter((it) => it.tool === tool).map((it) => it.change),
    })),
  );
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
    message: `${deny.subject} refuses incoming traffic before ${allow ? `${allow.label} allows` : "anything allows"} SSH, which locks Ansible out of the host. Allow SSH first.`,
    related: [...later, ...lateAllow(deny, allow)],
  };
}

function lateAllow(culprit: Step, allow: Step | undefined): Related[] {
  return allow && allow !== culprit ? [{ at: allow.at, message: "SSH is allowed only here." }] : [];
}

function lostReplies(culprit: Step, allow: Step): Problem {
  return {
    at: culprit.at,
    message: `${culprit.subject} drops outgoing traffic before ${allow.label} lets SSH's replies out, which locks Ansible out of the host. Accept established connections first.`,
    related: [{ at: allow.at, message: "Replies are allowed only here." }],
  };
}
