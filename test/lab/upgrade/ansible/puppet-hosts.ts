import assert from "node:assert/strict";
import type { Outcome, Report } from "../../../../upgrade/model/report.ts";
import { agentDeb } from "../../../oracle/puppet/real-puppet.ts";
import type { Host } from "../../host.ts";
import { repack } from "../../images/debs.ts";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import { Belay, logOf } from "../belay.ts";
import { assertNothingLeft } from "../truth.ts";
import { addNode, lineOf } from "./inventory.ts";

export const OLD = "7.23.0";
export const NEW = "7.99.0";
export const STATE = "/var/cache/puppet/state";
const TIMELINE = "/var/tmp/timeline";

/** Debian's own agent with a higher version. Its install takes some seconds, and goes on the host's timeline. */
export function nextAgent(edit = "") {
  return repack(
    agentDeb(),
    `sed -i 's/^Version: .*/Version: ${NEW}-1/' DEBIAN/control
    sed -i 's/${OLD}/${NEW}/' usr/lib/ruby/vendor_ruby/puppet/version.rb
    printf '#!/bin/sh\\necho install-begins >>${TIMELINE}\\nsleep 8\\n' >DEBIAN/preinst; chmod 755 DEBIAN/preinst
    echo 'echo install-ends >>${TIMELINE}' >>DEBIAN/postinst
    ${edit}`,
  );
}

export const RUN_COMMAND = `echo run-begins >>${TIMELINE}; sleep 4; while [ -e /run/slow ]; do sleep 1; done; echo run-ends >>${TIMELINE}`;

/** With a certificate of its own making and a cached catalog, the real agent runs without a server. */
const WITHOUT_SERVER = `
  mkdir -p /var/lib/puppet/ssl/certs /var/lib/puppet/ssl/private_keys && cd /var/lib/puppet/ssl
  name=$(cat /etc/hostname) key="-newkey rsa:2048 -nodes"
  openssl req -x509 $key -subj /CN=ca -keyout /tmp/ca.key -out certs/ca.pem
  openssl req -x509 $key -subj /CN=$name -CA certs/ca.pem -CAkey /tmp/ca.key -keyout private_keys/$name.pem -out certs/$name.pem`;

function cachedCatalog(name: string) {
  const parameters = { command: RUN_COMMAND, provider: "shell", timeout: 0 };
  const resources = [{ type: "Exec", kind: "compilable_type", title: "work", parameters }];
  return JSON.stringify({ name, version: 1, environment: "production", catalog_format: 2, resources, edges: [] });
}

interface AgentOptions {
  /** The release on offer. */
  next?: string;
  hasDaemon?: boolean;
  /** It gets its catalog from the lab's host `puppet`. */
  hasServer?: boolean;
}

export async function addAgent(
  lab: Lab,
  name: string,
  { next = nextAgent(), hasDaemon = true, hasServer }: AgentOptions = {},
) {
  const alone = "server = localhost\ncertificate_revocation = false\nuse_cached_catalog = true\nreport = false\n";
  const host = await addNode(lab, name, {
    role: "bare",
    packages: ["puppet-agent"],
    files: {
      "/etc/puppet/puppet.conf": `[main]\ncertname = ${name}\n${hasServer ? "" : alone}`,
      ...(hasServer ? {} : { [`/var/cache/puppet/client_data/catalog/${name}.json`]: cachedCatalog(name) }),
    },
    setup: `${hasServer ? "" : WITHOUT_SERVER}\nsystemctl --quiet ${hasDaemon ? "enable" : "disable"} puppet`,
  });
  host.apt.publish([agentDeb(), next]);
  return host;
}

export function upgradeAgents(lab: Lab, hosts: Host[], ...more: string[]) {
  const oneWave = ["--canary", "0", "--max-failures", "100%"];
  const target = hosts.map(({ name }) => name).join(",");
  return new Belay(lab, "nodes", [target, "--agent", "puppet", "--to", NEW, "--yes", ...oneWave, ...more]);
}

export async function timelineOf(host: Host) {
  return (await host.read(TIMELINE))?.trim().split("\n") ?? [];
}

/** Starts one run after another, and waits for the first. */
export async function loopRuns(host: Host) {
  const loop = "while :; do puppet agent --onetime --no-daemonize --verbose --color=false >>/var/tmp/runs 2>&1; done";
  await host.run(["systemd-run", "--unit=runs", "--setenv=HOME=/root", "sh", "-c", loop]);
  await until(`a run begins on ${host.name}`, async () => (await timelineOf(host)).includes("run-begins"));
}

/** How many runs were going at some moment of the install. */
export function overlapsIn(timeline: string[]) {
  const count = (event: string, end: string) =>
    timeline.slice(0, timeline.lastIndexOf(end)).filter((each) => each === event).length;
  assert.ok(timeline.includes("install-begins") && timeline.includes("install-ends"), timeline.join(" "));
  return count("run-begins", "install-ends") - count("run-ends", "install-begins");
}

/** Checks a host's line of a report against the host itself, and gives that line. */
export async function assertAgent(report: Report, host: Host, outcome: Outcome) {
  const line = lineOf(report, host);
  const context = `${JSON.stringify(line)}\n${logOf(host).slice(-3000)}`;
  const version = outcome === "upgraded" ? NEW : OLD;
  assert.deepEqual([line.outcome, line.from, line.running], [outcome, OLD, version], context);
  assert.equal(await host.run("puppet --version"), version, context);
  assert.ok((await host.installed("puppet-agent"))?.startsWith(version), context);
  assert.ok(await host.dpkgIsWhole(), context);
  await assertNothingLeft(host, context);
  return line;
}

/** Fails unless a further run of the loop gets to its end. */
export async function assertRunsGoOn(host: Host) {
  const ends = async () => (await timelineOf(host)).filter((event) => event === "run-ends").length;
  const before = await ends();
  await until(`${host.name} runs again`, async () => (await ends()) > before, { timeout: 240 });
  await host.run("systemctl stop runs");
}
