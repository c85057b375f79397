import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import type { Report } from "../../../../upgrade/model/report.ts";
import { debianPackages } from "../../../support/packages.ts";
import type { Host, HostOptions } from "../../host.ts";
import type { Lab } from "../../lab.ts";

/** Has Ansible use the lab's ssh, and keeps the connections that it shares apart from those of other labs. */
export function configureAnsible(lab: Lab, folder: string) {
  debianPackages("ansible-core");
  const lines = ["[defaults]", "interpreter_python = /usr/bin/python3", "[ssh_connection]", "pipelining = true"];
  writeFileSync(
    join(folder, "ansible.cfg"),
    `${lines.join("\n")}\nssh_executable = ${lab.folder}/bin/ssh\ncontrol_path_dir = ${lab.folder}/cp\n`,
  );
}

/** Boots a host with sshd, and puts it in the inventory of the workspace's connection `nodes`. */
export function addNode(lab: Lab, name: string, options: HostOptions = {}) {
  const settings = join(lab.workspace, "belay.yaml");
  const { connections = {} } = existsSync(settings) ? parse(readFileSync(settings, "utf8")) : {};
  const nodes = { via: "ansible", inventory: "hosts.ini" };
  writeFileSync(settings, stringify({ connections: { ...connections, nodes } }));
  configureAnsible(lab, lab.workspace);
  appendFileSync(join(lab.workspace, "hosts.ini"), `${name}\n`);
  return lab.addHost(name, { ...options, ssh: true });
}

export function lineOf(report: Report, host: Host) {
  return report.hosts.find(({ id }) => id === host.name) ?? assert.fail(`${host.name} is not in the report.`);
}
