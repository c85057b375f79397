import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { debianPackages } from "../../../support/packages.ts";
import { type Host, PROJECT } from "../../host.ts";
import { repack, simpleDeb } from "../../images/debs.ts";
import type { Lab } from "../../lab.ts";
import { until } from "../../shell.ts";
import { all } from "../truth.ts";
import { configureAnsible } from "./inventory.ts";

export const AFFECTED = "3.2.1.29";
export const FIXED = "3.2.1.31";
export const TARGET = "3.3.1.28";
const SERVICE = "atomic-openshift-node";
const DATA = "/var/lib/origin/volume";
const HISTORY = "/var/lib/origin/history";

/** The stand-in for a node. It is a real program, so that what runs can differ from what is installed. */
const nodeSource = (version: string) => `
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
  if (count > 1 && !strcmp(words[1], "version")) return puts("openshift v${version}\\nkubernetes v1.2.0") < 0;
  sigset_t drain; int signal;
  sigemptyset(&drain); sigaddset(&drain, SIGUSR1); sigprocmask(SIG_BLOCK, &drain, 0);
  system("echo start ${version} >>${HISTORY}");
  while (!sigwait(&drain, &signal)) system("${version === AFFECTED ? `rm -f ${DATA}; ` : ""}echo drain ${version} >>${HISTORY}");
}`;

const UNIT = "[Service]\nExecStart=/usr/bin/openshift start node\n[Install]\nWantedBy=multi-user.target\n";

function nodeDeb(version: string) {
  debianPackages("gcc", "libc6-dev");
  const files = { [`lib/systemd/system/${SERVICE}.service`]: UNIT, "node.c": nodeSource(version) };
  return repack(
    simpleDeb(SERVICE, `${version}-1`, files),
    "mkdir -p usr/bin; gcc -o usr/bin/openshift node.c; rm node.c",
  );
}

/** The stand-ins for the master's tools. */
const TOOLS = {
  "/usr/bin/oadm": `#!/bin/sh
case $3 in
--schedulable=*) echo "\${3#*=}" >"/run/schedulable-$2" ;;
--evacuate) while [ -e /run/slow ]; do touch /run/evacuating; sleep 1; done; ssh "$2" systemctl kill --kill-whom=main --signal=USR1 ${SERVICE} ;;
*) exit 2 ;;
esac
`,
  "/usr/bin/oc": `#!/bin/sh\nssh "$3" systemctl is-active --quiet ${SERVICE} && echo "$3 Ready" || echo "$3 NotReady"\n`,
};

/** The hosts of examples/openshift, which becomes the lab's workspace. Each node starts on its version. */
export async function startCluster(lab: Lab, versions: Record<string, string>) {
  cpSync(join(PROJECT, "examples/openshift"), lab.workspace, { recursive: true });
  configureAnsible(lab, lab.workspace);
  lab.publish([AFFECTED, FIXED, TARGET].map(nodeDeb));
  const addNode = async ([name, version]: [string, string]) => {
    const node = await lab.addHost(name, {
      role: "bare",
      ssh: true,
      packages: ["python3-apt"],
      files: { [DATA]: "orders\n" },
    });
    await node.run(`apt-get install -yq ${SERVICE}=${version}-1 && systemctl enable --now ${SERVICE}`);
    await until(`${name} has started`, () => node.read(HISTORY));
    return node;
  };
  return all([
    lab.addHost("master1", { role: "bare", ssh: true, files: TOOLS }),
    ...Object.entries(versions).map(addNode),
  ]);
}

export function dropGates(lab: Lab) {
  writeFileSync(join(lab.workspace, "gates.yaml"), "gates: []\n");
}

export const hasData = async (node: Host) => (await node.read(DATA)) === "orders\n";
export const historyOf = async (node: Host) => (await node.read(HISTORY))?.trim().split("\n");
