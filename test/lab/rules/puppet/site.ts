import type { Host } from "../../host.ts";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Trial } from "../harness/scenario.ts";
import { filesAt } from "../harness/trees.ts";

export const VERSION = "Puppet 7.23";
export const SITE = "manifests/site.pp";
export const TREE = "/srv/site";
const NO_DAEMON = "systemctl --quiet disable puppet";
const SERVER_PACKAGES = ["puppet-module-puppetlabs-firewall", "puppet-module-puppetlabs-inifile", "puppetserver"];
const JAVA_ARGS = "-Xms256m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto";
/** The server takes minutes to make keys of the default length. */
const SHORT_KEYS = "keylength = 2048";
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
        "/etc/puppet/puppet.conf": `[main]\ncertname = puppet\n${SHORT_KEYS}\n`,
        "/etc/puppet/autosign.conf": "*.trial\n",
        "/etc/systemd/system/puppetserver.service.d/lab.conf": "[Service]\nTimeoutStartSec=900\n",
      },
      setup: `
        echo 'JAVA_ARGS="${JAVA_ARGS}"' >>/etc/default/puppetserver
        # The server refuses every report without it.
        mkdir -p /etc/puppet/code/environments/production
        systemctl --quiet disable puppet puppetserver`,
    });
    await host.run("systemctl start --no-block puppetserver");
    await until("the Puppet server answers", () => serves(host), SLOW);
    return host;
  };
  if (!servers.has(lab)) servers.set(lab, start());
  const server = (await servers.get(lab)) as Host;
  await server.writeAll(filesAt(`/etc/puppet/code/environments/${name}`, files));
  await server.run("chmod -R a+rX /etc/puppet/code");
  return server;
}

/** A host whose agent gets the trial's tree from the server. Its daemon is not started. */
export async function agentFor(trial: Trial, certname = `${trial.name}.trial`) {
  await serverFor(trial);
  const settings = `[main]\ncertname = ${certname}\nhttp_connect_timeout = 20\n[agent]\nenvironment = ${trial.name}\n`;
  const files = { "/etc/puppet/puppet.conf": settings };
  return trial.addHost({ role: "bare", packages: ["iptables", "puppet-agent"], files, setup: NO_DAEMON });
}

/** A host with no server, and the trial's tree in `TREE`. */
export function masterless({ addHost, files }: Trial) {
  return addHost({ role: "bare", packages: ["puppet-agent"], files: filesAt(TREE, files), setup: NO_DAEMON });
}

/** One run in the foreground. Its status is 0, or 2 if it made changes, unless something failed. */
async function puppetRun(host: Host, command: "agent" | "apply", args: string[]) {
  const { status, stdout, stderr } = await host.attempt(["puppet", command, "--test", "--color=false", ...args], SLOW);
  return { status, log: stdout + stderr };
}

export const agentRun = (host: Host, ...options: string[]) => puppetRun(host, "agent", options);

export const applyRun = (host: Host) => puppetRun(host, "apply", [`${TREE}/${SITE}`]);

/** Starts the daemon, and waits until its first run has come as far as to make `marker`, and has ended. */
export async function daemonRun(host: Host, marker: string) {
  await host.run("systemctl start puppet");
  await until(`the run makes ${marker}`, () => exists(host, marker), SLOW);
  await until("the run ends", async () => !(await host.succeeds(["pgrep", "-f", "^puppet agent: applying"])), SLOW);
}

export const exists = (host: Host, path: string) => host.succeeds(["test", "-e", path]);
