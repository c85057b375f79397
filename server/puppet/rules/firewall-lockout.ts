import { hasUnknown } from "../../base/text/unknown.ts";
import type { Problem } from "../../model/finding.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { flatten, Type, type Value } from "../evaluate/values.ts";
import { type FirewallRule, firewallRuleOf, isPurge, keepLifelines, namesPorts } from "../run/firewall.ts";
import type { RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";

const FIREWALL_TYPES = ["firewall", "firewallchain"];

export const firewallLockout: RunRule = {
  id: "puppet/firewall-lockout",
  severity: "warning",
  summary: "A firewall rule drops traffic before the rules that accept it are in place.",
  explanation: `
    The number in a rule's title sets its place in the chain, but not when Puppet applies it. A drop that is applied
    first cuts the run off from its server, and you from SSH, and the run may never get to the accept rules.

    It fires on a \`firewall\` rule or a chain's \`policy\` that drops everything, SSH or port 8140, and that is applied
    or numbered before the accept rules of its chain. Drops of single addresses or other ports are quiet, and so is one
    that follows the rules for established connections and for SSH. Where a \`case\` sets the rules' defaults, only the
    hosts that it serves are judged.

    A purge that no edge puts after the accept rules is info: it can delete the rule that keeps the connection open
    before its successor exists.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      firewall { '999 drop the rest':
        proto => 'all',
        jump  => 'drop',
      }

      firewall { '000 keep connections':
        proto => 'all',
        state => ['RELATED', 'ESTABLISHED'],
        jump  => 'accept',
      }`,
  },
  good: {
    "manifests/site.pp": `
      firewall { '000 keep connections':
        proto => 'all',
        state => ['RELATED', 'ESTABLISHED'],
        jump  => 'accept',
      }
      -> firewall { '999 drop the rest':
        proto => 'all',
        jump  => 'drop',
      }`,
  },

  clue: /^firewall(chain)?$/,
  concerns: ({ resource }) =>
    FIREWALL_TYPES.includes(resource.type) || (resource.type === "resources" && resource.subject === "firewall"),
  needsCatalog({ resource }) {
    const rule = FIREWALL_TYPES.includes(resource.type) ? firewallRuleOf(resource) : undefined;
    return rule?.verdict === "drop" && rule.coversLifeline;
  },
  needsOnlyOrder: (steps) => !steps.some(({ resource }) => waitsForOthers(resource)),

  *check(run) {
    if (run.catalog.missedDefaults.has("firewall")) return;
    const rules = run.ofType(...FIREWALL_TYPES).flatMap((resource) => firewallRuleOf(resource) ?? []);
    const accepts = rules.filter(({ verdict }) => verdict === "accept");
    const reported = new Set<Resource>();
    for (const drop of rules.filter(({ verdict, coversLifeline }) => verdict === "drop" && coversLifeline)) {
      const problem = earlyDrop(
        run,
        drop.resource,
        accepts.filter(({ chain }) => chain === drop.chain),
      );
      if (!problem) continue;
      reported.add(drop.resource);
      yield problem;
    }
    for (const purge of run.ofType("resources", "firewallchain").filter(isPurge)) {
      if (reported.has(purge) || isOrdered(run, purge, accepts)) continue;
      yield {
        at: purge.at,
        severity: "info",
        message: `${purge.label} can delete the rules that keep this host reachable before their successors exist. Order it after the accept rules.`,
      };
    }
  },
};

/** Whether it is a rule that waits for a resource of another kind, which some branch may or may not declare. */
function waitsForOthers(rule: Resource): boolean {
  const isOther = (it: Value): boolean => !(it instanceof Type && ["class", ...FIREWALL_TYPES].includes(it.name));
  return FIREWALL_TYPES.includes(rule.type) && flatten([rule.value("require"), rule.value("subscribe")]).some(isOther);
}

function earlyDrop(run: Run, drop: Resource, accepts: readonly FirewallRule[]): Problem | undefined {
  // Where some rules are known to guard the lifelines, the others may come when they like.
  const vital = accepts.filter(({ coversLifeline }) => coversLifeline);
  const needed = (vital.length > 0 || namesPorts(drop) ? vital : accepts).map(({ resource }) => resource);
  const problem = (accept: Resource, message: string): Problem => ({
    at: drop.at,
    message,
    related: [{ at: accept.at, message: "This rule comes too late." }],
  });
  const after = run.stepsAfter(drop).map(({ resource }) => resource);
  const isSafe = drop.text("chain") !== "OUTPUT" && keepLifelines(needed.filter((it) => !after.includes(it)));
  // A server's own port still counts, unless the drop is for another.
  const counts = (accept: Resource): boolean =>
    !isSafe || (accept.texts("dport").includes("8140") && !namesPorts(drop));
  const late = after.find((resource) => needed.includes(resource) && counts(resource));
  if (late) {
    return problem(
      late,
      `${drop.label} is applied before ${late.label}, so it can cut the run off from its server and you from SSH. Order the accept rules first, with "->" or "require".`,
    );
  }
  const [first] = needed;
  const isBelow = ({ subject }: Resource): boolean => !hasUnknown(subject + drop.subject) && subject > drop.subject;
  if (!first || drop.type !== "firewall" || !needed.every(isBelow)) return undefined;
  return problem(
    first,
    `${drop.label} sorts above ${first.label} in the chain, so that rule never matches and the host is locked out. Give the drop a higher number.`,
  );
}

function isOrdered({ graph }: Run, purge: Resource, accepts: readonly FirewallRule[]): boolean {
  // The accept rules may lie in a module that is not in this tree.
  const mayFollowOthers = accepts.length === 0 && purge.value("require") !== undefined;
  return mayFollowOthers || !graph.isSettled(purge) || accepts.some(({ resource }) => graph.leadsTo(resource, purge));
}
