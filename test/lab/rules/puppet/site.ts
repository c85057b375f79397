import { agentDeb } from "../../../oracle/puppet/real-puppet.ts";
import type { Host } from "../../host.ts";
import { repack } from "../../images/debs.ts";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Trial } from "../harness/scenario.ts";
import { filesAt } from "../harness/trees.ts";

export const VERSION = "Puppet 7.23";
export const SITE = "manifests/site.pp";
export const AGENT_PACKAGES = ["iptables", "puppet-agent"];
const SERVER_PACKAGES = ["puppet-module-puppetlabs-firewall", "puppet-module-puppetlabs-inifile", "puppetserver"];
const JAVA_ARGS = "-Xms256m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto";
export const SLOW = { timeout: 900, interval: 1 };

const servers = new WeakMap<Lab, Promise<Host>>();

export const serves = (server: Host) => server.succeeds("curl -ksf -m 5 https://puppet:8140/status/v1/simple");

/** The lab's host "puppet", which signs the certificates of the trials' own hosts, and serves this trial's tree. */
export async function serverFor({ lab, name, files }: Trial) {
  const start = async () => {
    const host = await lab.addHost("puppet", {
      role: "bare",
      packages: SERVER_PACKAGES,
      files: {
        "/etc/puppet/puppet.conf": "[main]\ncertname = puppet\n",
        "/etc/puppet/autosign.conf": "*.trial\n",
        "/etc/systemd/system/puppetserver.service.d/lab.conf": "[Service]\nTimeoutStartSec=900\n",
      },
      setup: `
        echo 'JAVA_ARGS="${JAVA_ARGS}"' >>/etc/default/puppetserver
        systemctl --quiet disable puppet puppetserver`,
    });
    await host.run("systemctl start --no-block puppetserver");
    await until("the Puppet server answers", () => serves(host), SLOW);
    return host;
  };
  if (!servers.has(lab)) servers.set(lab, start());
  const server = (await servers.get(lab)) as Host;
  await server.writeAll(filesAt(`/etc/puppet/code/environments/${name}`, files));
  await server.run(`chmod -R a+rX /etc/puppet/code`);
  return server;
}

/** A host whose agent gets the trial's tree from the server. Its daemon is not started. */
export async function agentFor(trial: Trial, certname = `${trial.name}.trial`) {
  await serverFor(trial);
  const settings = `[main]\ncertname = ${certname}\nhttp_connect_timeout = 20\n[agent]\nenvironment = ${trial.name}\n`;
  const files = { "/etc/puppet/puppet.conf": settings };
  return trial.addHost({ role: "bare", packages: AGENT_PACKAGES, files, setup: "systemctl --quiet disable puppet" });
}

/** A host with no server, and the trial's tree in /srv/site. */
export function masterless({ addHost, files }: Trial) {
  const setup = "systemctl --quiet disable puppet";
  return addHost({ role: "bare", packages: AGENT_PACKAGES, network: false, files: filesAt("/srv/site", files), setup });
}

/** One run in the foreground. */
export async function agentRun(host: Host, ...options: string[]) {
  const { status, stdout, stderr } = await host.attempt(
    ["puppet", "agent", "--test", "--color=false", ...options],
    SLOW,
  );
  return { status, log: stdout + stderr };
}

/** Starts the daemon, and waits until its first run has come as far as to make `marker`, and has ended. */
export async function daemonRun(host: Host, marker: string) {
  await host.run("systemctl start puppet");
  await until(`the run makes ${marker}`, () => exists(host, marker), SLOW);
  await until("the run ends", async () => !(await host.succeeds(["pgrep", "-f", "^puppet agent: applying"])), SLOW);
}

export const exists = (host: Host, path: string) => host.succeeds(["test", "-e", path]);

/**
 * Offers the host a next release of the agent: Debian's own package with a higher version. /run/upgrading exists while
 * it is installed, for at least `seconds`. Each of its files notes in /var/tmp/mixed if an older process loads it.
 */
export async function offerNextAgent(host: Host, seconds = 0) {
  const edit = `
    sed -i 's/^Version: .*/Version: 7.99.0-1/' DEBIAN/control
    sed -i '1a touch /run/upgrading; sleep ${seconds}' DEBIAN/preinst
    sed -i '1a rm -f /run/upgrading' DEBIAN/postinst
    cd usr/lib/ruby/vendor_ruby
    sed -i '1i $next_release = true' puppet.rb
    find puppet -name '*.rb' ! -name version.rb ! -path 'puppet/util/command_line*' -exec sed -i \\
      '$a File.write("/var/tmp/mixed", __FILE__ + "\\\\n", mode: "a") unless $next_release' {} +`;
  host.apt.publish([repack(agentDeb(), edit)]);
  await host.run("apt-get update -qq");
}

export const isUpgraded = async (host: Host) => (await host.installed("puppet-agent")) === "7.99.0-1";
