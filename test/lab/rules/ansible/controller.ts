import assert from "node:assert/strict";
import type { Host, HostOptions } from "../../host.ts";
import type { Trial } from "../harness/scenario.ts";
import { filesAt } from "../harness/trees.ts";

export const VERSION = "Ansible 2.14";
export const TREE = "/srv/site";

/** Ansible's own ssh options, and a bound on how long a dead connection can hang. */
const SETTINGS = `[defaults]
timeout = 20
[ssh_connection]
ssh_args = -o ControlMaster=auto -o ControlPersist=60s -o ServerAliveInterval=5 -o ServerAliveCountMax=4
pipelining = true
`;

/** A playbook of one play for all hosts. Each task is one line of YAML. */
export function playbook(tasks: string[], hosts = "all") {
  return `- hosts: ${hosts}\n  gather_facts: false\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join("")}`;
}

export function site(...tasks: string[]) {
  return { "site.yml": playbook(tasks.map((task) => task.replace(/\n\s*/g, "\n      "))) };
}

/** A host that has Ansible and the trial's tree. */
export function controllerFor({ addHost, name, files }: Trial, own: Pick<HostOptions, "files" | "packages"> = {}) {
  const all = { ...filesAt(TREE, files), "/etc/ansible/ansible.cfg": SETTINGS, ...own.files };
  const packages = ["ansible-core", ...(own.packages ?? [])];
  return addHost({ role: "bare", packages, files: all }, `${name}-controller`);
}

export function targetFor({ addHost, name }: Trial, options: HostOptions = {}, suffix = "") {
  return addHost({ role: "bare", ssh: true, ...options }, name + suffix);
}

export async function runPlaybook(controller: Host, targets: Host[], path = "site.yml") {
  const inventory = `${targets.map(({ name }) => name).join()},`;
  const { status, stdout, stderr } = await controller.attempt(["ansible-playbook", "-i", inventory, path], {
    cwd: TREE,
  });
  return { status, log: stdout + stderr };
}

/** Runs site.yml over ssh on one new host. */
export async function play(trial: Trial, options?: HostOptions) {
  const [controller, target] = await Promise.all([controllerFor(trial), targetFor(trial, options)]);
  const firstBoot = await bootOf(target);
  return { controller, target, firstBoot, ...(await runPlaybook(controller, [target])) };
}

export const bootOf = (host: Host) => host.run("cat /proc/sys/kernel/random/boot_id");

export function assertHostLost({ status, log }: { status: number | null; log: string }) {
  assert.equal(status, 4, log);
  assert.match(log, /UNREACHABLE!/);
}

export function assertFinished({ status, log }: { status: number | null; log: string }) {
  assert.equal(status, 0, log);
}
