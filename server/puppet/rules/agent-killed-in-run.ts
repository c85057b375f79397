import { hasUnknown } from "../../base/text/unknown.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { declarationsOf } from "../run/agent.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";

const AGENT_UNIT = /\/systemd\/system\/puppet(-agent)?\.service(\.d\/[^/]+\.conf)?$/;
/** The same, in a folder that may be unknown. */
const UNIT_NAME = /(?<![\w-])puppet(-agent)?\.service/;
const HARM = "so the run ends there and the refreshes that it still owes are lost for good";

export const agentKilledInRun: RunRule = {
  id: "puppet/agent-killed-in-run",
  severity: "error",
  summary: "A run kills the process that is applying it.",
  explanation: `
    The daemon forks a child for each run, and a kill by name hits both. The resources that remain are skipped. Worse,
    a service that was due a refresh never gets it: the next run finds its file in sync.

    A restart or stop of the stock \`puppet\` service signals only the daemon, and is quiet. It is reported where the
    same run gives the unit a \`KillMode\` that takes the child too. A kill that another parent runs later, as cron or
    \`systemd-run\` does, is quiet, and one that sleeps in the background first is a warning.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      file { '/etc/puppet/puppet.conf':
        content => "[agent]\\nruninterval = 1h\\n",
      }
      ~> exec { '/usr/bin/pkill -f "puppet agent"':
        refreshonly => true,
      }`,
  },
  good: {
    "manifests/site.pp": `
      file { '/etc/puppet/puppet.conf':
        content => "[agent]\\nruninterval = 1h\\n",
      }
      ~> service { 'puppet':
        ensure => running,
      }`,
  },

  clue: PUPPET,
  concerns: (step) =>
    step.mayActOn("puppet-agent") || (step.resource.type === "file" && UNIT_NAME.test(step.resource.subject)),
  // Whether a service acts at all depends on what notifies it.
  needsCatalog: (step, steps) =>
    step.resource.type === "service" &&
    (step.effectsOn("puppet-agent", "kill").length > 0 ||
      (step.effectsOn("puppet-agent", "restart").length > 0 && steps.some(({ resource }) => isUnitFile(resource)))),

  *check(run) {
    for (const step of run.steps) {
      const { resource } = step;
      const effects = step
        .effectsOn("puppet-agent", "kill", "stop", "restart")
        .filter(({ attachment, waitsForJob }) => attachment !== "scheduled" && !waitsForJob);
      const kill = effects.find(({ action }) => action === "kill");
      const [effect] = effects;
      const unit = effect && groupKillingUnit(run);
      if (kill) {
        const isDelayed = kill.attachment === "child" && kill.delay !== 0 && kill.delay !== undefined;
        yield {
          at: resource.spanOf(kill.attribute),
          severity: isDelayed ? "warning" : undefined,
          message: `${resource.label} kills the agent by name, ${isDelayed ? "which ends the run too if it is still going" : HARM}. Notify Service['puppet'] instead, which signals only the daemon.`,
          related: declarationsOf(resource),
        };
      } else if (unit && effect.attachment === "inline") {
        yield {
          at: resource.spanOf(effect.attribute),
          message: `${resource.label} ${effect.action}s a unit that kills all its processes, ${HARM}. Set "KillMode=process" in the unit.`,
          related: [{ at: unit.at, message: "This sets how the unit is stopped." }],
        };
      }
    }
  },
};

function isUnitFile(resource: Resource): boolean {
  return resource.type === "file" && AGENT_UNIT.test(resource.subject) && resource.text("ensure") !== "absent";
}

/** The unit file or drop-in that takes away the `KillMode=process` of the packages' own unit. */
function groupKillingUnit(run: Run): Resource | undefined {
  const files = run.ofType("file").filter(isUnitFile);
  // Drop-ins sort after the unit, and the last one that has the setting wins.
  for (const file of files.toSorted((a, b) => (a.subject < b.subject ? 1 : -1))) {
    const text = run.files.contentOf(file)?.text;
    if (text === undefined || hasUnknown(text)) return undefined;
    const mode = [...text.matchAll(/^[ \t]*KillMode[ \t]*=[ \t]*(\S*)/gm)].at(-1)?.[1];
    if (mode !== undefined) return mode === "process" || mode === "none" ? undefined : file;
    if (file.subject.endsWith(".service")) return file;
  }
  return undefined;
}
