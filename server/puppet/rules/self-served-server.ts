import type { Resource } from "../evaluate/catalog.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";

const SERVER_CONFIG =
  /\/puppetserver\/(conf\.d\/(webserver|web-routes|auth|ca)\.conf|services\.d\/ca\.cfg|(ca|ssl)\/.+\.pem)$|\/puppet\/ssl\/.+\.pem$/;
/** An old master runs inside a web server. */
const WEB_CONFIG =
  /^\/etc\/(httpd|apache2|nginx)\/.*puppet([-_]?(master|server)[^/]*|\.conf)?$|\/puppet-?master\/ssl\/.+\.pem$/;
const WEB_SERVERS = ["httpd", "apache2", "nginx"];
const NO_CHECK = ["systemctl", "service", "chown", "chmod", "mkdir", "cp", "mv", "ln", "rm", "touch"];

export const selfServedServer: RunRule = {
  id: "puppet/self-served-server",
  severity: "info",
  summary: "The server's own web or certificate settings are changed and restarted unchecked.",
  explanation: `
    One bad change stops the server, and then there is none left to deliver the repair, to this host or any other.

    It is quiet where the file has a \`validate_cmd\`, or where an \`exec\` is ordered between the file and the
    restart, so that its failure keeps the restart from happening. Managing servers with \`puppet apply\` avoids the
    risk altogether; silence the rule there.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      file { '/etc/puppetlabs/puppetserver/conf.d/webserver.conf':
        content => epp('primary/webserver.conf.epp'),
      }
      ~> service { 'puppetserver':
        ensure => running,
      }`,
  },
  good: {
    "manifests/site.pp": `
      file { '/etc/puppetlabs/puppetserver/conf.d/webserver.conf':
        content      => epp('primary/webserver.conf.epp'),
        validate_cmd => '/opt/puppetlabs/puppet/bin/hocon -i % get webserver',
      }
      ~> service { 'puppetserver':
        ensure => running,
      }`,
  },

  clue: PUPPET,
  concerns: (step) => step.mayActOn("puppet-server") || WEB_CONFIG.test(fileChangedBy(step.resource)),
  needsCatalog: (step) =>
    step.effectsOn("puppet-server", "restart", "reload").length > 0 || WEB_CONFIG.test(fileChangedBy(step.resource)),
  needsOnlyOrder: () => true,

  *check(run) {
    for (const step of run.steps) {
      const { resource } = step;
      const config = configServedBy(step);
      if (!config) continue;
      const changed = new Set(run.triggersOf(resource).map(({ source }) => source));
      const unchecked = [...changed].filter((it) => config.test(fileChangedBy(it)) && !isChecked(run, it, step));
      const [first] = unchecked;
      if (!first) continue;
      yield {
        at: step.at,
        message: `${step.label} restarts on a change to ${fileChangedBy(first)} that nothing checks, and a bad one leaves no server to deliver the repair. Add a "validate_cmd", or an exec that checks it before the restart.`,
        related: unchecked.map(({ at, label }) => ({ at, message: `${label} changes the server's settings.` })),
      };
    }
  },
};

/** The files that a step's restart puts into effect, if it restarts a server. */
function configServedBy(step: Step): RegExp | undefined {
  if (step.resource.type === "service" && WEB_SERVERS.includes(step.resource.subject)) return WEB_CONFIG;
  return step.effectsOn("puppet-server", "restart", "reload").length > 0 ? SERVER_CONFIG : undefined;
}

/** Empty for a resource that only sets a file's owner or mode. */
function fileChangedBy(resource: Resource): string {
  if (resource.type === "concat") return resource.subject;
  if (resource.type !== "file") return resource.text("path") ?? "";
  return ["content", "source", "target"].some((it) => resource.value(it) !== undefined) ? resource.subject : "";
}

function isChecked({ steps, graph }: Run, file: Resource, restart: Step): boolean {
  const checks = ({ commands }: Step): boolean => commands.some(({ command }) => !NO_CHECK.includes(command.program));
  const isBetween = ({ resource }: Step): boolean =>
    graph.leadsTo(file, resource) && graph.leadsTo(resource, restart.resource);
  return file.value("validate_cmd") !== undefined || checks(restart) || steps.filter(checks).some(isBetween);
}
