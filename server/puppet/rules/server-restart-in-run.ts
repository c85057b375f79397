import type { Timing } from "../../model/effect.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { OWN_SERVER } from "../run/files.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";
import type { Step } from "../run/step.ts";

const MAX_RELATED = 5;
const PROBES = ["curl", "wget", "nc"];

export const serverRestartInRun: RunRule = {
  id: "puppet/server-restart-in-run",
  severity: "warning",
  summary: "The Puppet server restarts while the run still has files to fetch from it.",
  explanation: `
    A server that manages itself serves its own run. If the restart returns before the server answers again, each
    later \`puppet:///\` source fails, along with what depends on it, and the report is lost. Whether it returns early
    depends on the service's unit and on the command: \`--no-block\` and \`systemd-run\` always do.

    It is quiet if the sourced files come first, for inline \`content\`, for a source on another host, for a restart
    that is scheduled for later, and where a step between the two waits for the server to answer.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      file { '/etc/default/puppetserver':
        content => "JAVA_ARGS=-Xmx2g\\n",
      }
      ~> service { 'puppetserver':
        ensure => running,
      }

      file { '/etc/motd':
        source => 'puppet:///modules/base/motd',
      }`,
  },
  good: {
    "manifests/site.pp": `
      file { '/etc/default/puppetserver':
        content => "JAVA_ARGS=-Xmx2g\\n",
      }
      ~> service { 'puppetserver':
        ensure => running,
      }

      file { '/etc/motd':
        source => 'puppet:///modules/base/motd',
        before => Service['puppetserver'],
      }`,
  },

  clue: PUPPET,
  concerns: (step) => step.mayActOn("puppet-server"),
  needsCatalog: restartsServer,
  // Only code that names a restart can put a file after one whose place is not known, and the screening holds that code.
  needsOnlyOrder: (steps) =>
    steps.filter(restartsServer).every((step) => step.resource.type === "service" && !step.isSettled),

  *check(run) {
    for (const step of run.steps) {
      const restart = step.effectsOn("puppet-server", "restart").find(comesDuringRun);
      if (!restart) continue;
      const { resource } = step;
      const later = [step, ...step.later];
      const wait = later.findIndex(waitsForServer);
      const files = (wait < 0 ? later : later.slice(0, wait)).map((it) => it.resource).filter(isFetched);
      const [first] = files;
      if (!first) continue;
      yield {
        at: resource.spanOf(restart.attribute),
        message: `${step.label} restarts the server before ${first.label} is fetched from it, which fails unless the server is back by then. Order such files before the restart, or give them "content".`,
        related: files
          .slice(0, MAX_RELATED)
          .map((it) => ({ at: it.spanOf("source"), message: `${it.label} is fetched afterwards.` })),
      };
    }
  },
};

function restartsServer(step: Step): boolean {
  return step.effectsOn("puppet-server", "restart").some(comesDuringRun);
}

function comesDuringRun({ attachment, delay, waitsForJob }: Timing): boolean {
  return !waitsForJob && (attachment !== "scheduled" || delay === 0);
}

function isFetched(resource: Resource): boolean {
  const isFile = ["file", "concat::fragment", "concat_fragment", "archive"].includes(resource.type);
  return (
    isFile && resource.text("ensure") !== "absent" && resource.texts("source").some((it) => it.startsWith(OWN_SERVER))
  );
}

function waitsForServer({ resource, commands }: Step): boolean {
  const probes = commands.some(
    ({ command }) => PROBES.includes(command.program) && command.words.join().includes("8140"),
  );
  return probes || resource.type.endsWith("conn_validator");
}
