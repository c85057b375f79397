import { hasUnknown } from "../../base/text/unknown.ts";
import { holdsPort, type TableRule } from "../../syntax/commands/firewall/rule.ts";
import {
  type Change,
  type CoversSsh,
  changesIn,
  changesOfCommand,
  changesOfRule,
  type FirewallChange,
} from "../../syntax/commands/firewall/ssh.ts";
import { textOf, valueAt } from "../../syntax/yaml/node.ts";
import { type Arguments, type PlayTask, perTask } from "../tasks/play-task.ts";
import { isTrue, textOfData, textsOfData } from "../tasks/templating.ts";
import { readingsOf } from "./commands.ts";

/** The changes of each call of a task. One call runs to its end, even if it cuts the connection on the way. */
export const firewallChanges = perTask((step): readonly (readonly FirewallChange[])[] => {
  const calls = changesOfCalls(step);
  if (step.gap !== "past a limit" && !step.limit) return calls;
  // What was not read may allow SSH, so nothing may be concluded from what was.
  return [(["ufw", "iptables", "replies"] as const).flatMap((tool) => changesIn(tool, ["allow"]))];
});

function changesOfCalls(step: PlayTask): FirewallChange[][] {
  const isSsh: CoversSsh = (ports) => coversSsh(step, ports);
  if (step.module === "ufw") return step.calls.map((args) => changesIn("ufw", ufwModule(args, isSsh)));
  if (step.module === "iptables_state") return [changesIn("iptables", ["allow"])];
  if (step.module !== "iptables")
    return readingsOf(step).map(({ commands }) => commands.flatMap((command) => changesOfCommand(command, isSsh)));
  const calls = step.calls.filter((args) => args.ip_version !== "ipv6" && args.state !== "absent");
  return calls.map((args) => changesOfRule(moduleRule(args), isSsh));
}

/** A port that is unknown may be SSH's, and so may any port in a task that speaks of SSH. */
function coversSsh(step: PlayTask, ports: string | undefined): boolean {
  if (ports === undefined || hasUnknown(ports) || /ssh/i.test(ports)) return true;
  const { comment, port, destination_port, cmd } = step.task.args;
  const words = [valueAt(step.task.node, "name"), comment, port, destination_port, cmd];
  if (!step.loops && words.some((it) => /ssh/i.test((typeof it === "string" ? it : textOf(it)) ?? ""))) return true;
  const own = Number(step.port ?? 22);
  return !ports.endsWith("/udp") && [22, own].some((port) => holdsPort(ports.replace(/\/\w+/g, ""), port));
}

function ufwModule(args: Arguments, isSsh: CoversSsh): Change[] {
  const changes: Change[] = [];
  const incoming = !/^(out|outgoing|routed)$/.test(String(args.direction)) && !isTrue(args.route);
  const policy = textOfData(args.default ?? args.policy);
  const rule = textOfData(args.rule);
  if (args.state === "enabled") changes.push("enable");
  if (args.state === "disabled" || args.state === "reset") changes.push("disable");
  if (args.state === "reset") changes.push("flush");
  if (policy && incoming && !hasUnknown(String(args.direction)))
    changes.push(/^(deny|reject)$/.test(policy) ? "deny" : "open");
  if (rule && incoming && !/^(deny|reject)$/.test(rule) && !isTrue(args.delete)) {
    const elsewhere =
      (args.proto ?? args.protocol) === "udp" || (args.interface ?? args.if ?? args.interface_in) === "lo";
    if (!elsewhere && isSsh(textOfData(args.port ?? args.to_port ?? args.name ?? args.app))) changes.push("allow");
  }
  return changes;
}

function moduleRule(args: Arguments): TableRule {
  const plain = /^(chain|jump|table|action|rule_num|comment|reject_with|state|ip_version|wait)$/;
  return {
    action: isTrue(args.flush) ? "flush" : args.policy ? "policy" : "append",
    table: textOfData(args.table),
    chain: textOfData(args.chain),
    jump: textOfData(args.policy ?? args.jump ?? args.goto) ?? (args.reject_with ? "REJECT" : undefined),
    ports: textsOfData(args.destination_port ?? args.destination_ports).join() || undefined,
    protocol: textOfData(args.protocol),
    device: textOfData(args.in_interface ?? args.out_interface),
    states: textsOfData(args.ctstate).join() || undefined,
    narrowed: Object.keys(args).some((key) => !plain.test(key) && args[key] !== undefined),
  };
}
