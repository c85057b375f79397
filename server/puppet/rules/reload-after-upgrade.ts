import { orderOnly } from "../fixes/order-only.ts";
import { agentUpgrades } from "../run/agent.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";

export const reloadAfterUpgrade: RunRule = {
  id: "puppet/reload-after-upgrade",
  severity: "warning",
  summary: "An upgrade of the agent is followed by a reload that can kill the new daemon.",
  explanation: `
    The package restarts the daemon by itself. A reload is a \`HUP\`, and one that arrives before the new daemon has
    set up its signal handlers ends it. systemd counts that as a clean exit, so the host is left with no agent.

    It is quiet where the service restarts instead, where only configuration notifies it, and on the BSDs, whose
    packages restart nothing.

    The fix turns the notification into plain ordering. It is offered only where no other refresh is lost by that.`,
  fixable: true,
  bad: {
    "manifests/site.pp": `
      package { 'puppet-agent':
        ensure => latest,
      }
      ~> service { 'puppet':
        ensure  => running,
        restart => '/bin/systemctl reload puppet',
      }`,
  },
  good: {
    "manifests/site.pp": `
      package { 'puppet-agent':
        ensure => installed,
      }
      -> service { 'puppet':
        ensure  => running,
        restart => '/bin/systemctl reload puppet',
      }`,
  },

  clue: PUPPET,
  concerns: (step) => step.mayActOn("puppet-agent"),
  needsCatalog: (step, steps) =>
    step.effectsOn("puppet-agent", "reload").length > 0 && steps.some((other) => agentUpgrades(other).length > 0),

  *check(run) {
    if (run.hosts.every(({ kernel }) => kernel.endsWith("BSD"))) return;
    const upgrades = run.steps
      .filter((step) => agentUpgrades(step).some(({ attachment }) => attachment === "inline"))
      .map(({ resource }) => resource);
    for (const step of upgrades.length > 0 ? run.steps : []) {
      const reload = step
        .effectsOn("puppet-agent", "reload")
        .find(({ attachment, delay }) => attachment === "inline" && !delay);
      const { resource } = step;
      const triggers = reload ? run.triggersOf(resource).filter(({ source }) => upgrades.includes(source)) : [];
      const [trigger] = triggers;
      if (!reload || !trigger) continue;
      yield {
        at: resource.spanOf(reload.attribute),
        message: `${resource.label} reloads the daemon just as ${trigger.source.label} has restarted it, and a reload that early kills it. Order the two with "->" or "require", and don't notify.`,
        related: [{ at: trigger.source.at, message: "This upgrade restarts the daemon." }],
        fixes: orderOnly(run, resource, triggers),
      };
    }
  },
};
