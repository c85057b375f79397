import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../../support/cache.ts";
import { debianPackages } from "../../../support/packages.ts";
import { NO_MASTER } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import {
  assertFinished,
  controllerFor,
  play,
  playbook,
  runPlaybook,
  site,
  TREE,
  targetFor,
  VERSION,
} from "./controller.ts";

const [OLD, NEW] = ["2.14.18", "2.17.14"];
const UPGRADE = "pip: {name: ansible-core, state: latest}";
const SETTLE = "pause: {seconds: 1}";

function wheels() {
  return cached(`ansible-wheels-${OLD}-${NEW}`, (folder) => {
    debianPackages("python3-pip");
    for (const version of [OLD, NEW])
      run("/usr/bin/python3", ["-m", "pip", "download", "-q", "--no-deps", "-d", folder, `ansible-core==${version}`]);
  });
}

/** Runs local.yml with the old Ansible, on a host where pip finds the new one. */
async function selfUpgrade(trial: Trial) {
  const pip = "[install]\nno-index = true\nfind-links = /srv/wheels\nbreak-system-packages = true\n";
  const host = await controllerFor(trial, { packages: ["python3-pip"], files: { "/etc/pip.conf": pip } });
  for (const name of readdirSync(wheels())) await host.write(`/srv/wheels/${name}`, readFileSync(join(wheels(), name)));
  await host.run(`pip install --ignore-installed --no-deps ansible-core==${OLD}`);
  const outcome = await runPlaybook(host, [], "local.yml");
  assert.match(await host.run("ansible --version"), new RegExp(NEW), outcome.log);
  return outcome;
}

const REMOVE_PYTHON = "shell: dpkg --remove --force-depends python3-minimal python3";

const PULL_UNIT = `[Service]
Type=oneshot
Environment=LANG=C.UTF-8 HOME=/root
ExecStart=/usr/bin/ansible-pull -U ${TREE} -i localhost,
`;

const pullPlay = (onNewUnit: string) => ({
  "local.yml": `
    - hosts: localhost
      gather_facts: false
      tasks:
        - copy: {dest: /etc/app.conf, content: new}
          notify: Restart the application
        - copy: {dest: /etc/systemd/system/ansible-pull.service.d/, src: nice.conf}
          notify: Use the new unit
      handlers:
        - name: Use the new unit
          systemd: ${onNewUnit}
        - name: Restart the application
          command: touch /var/tmp/restarted`,
  "nice.conf": "[Service]\nNice=1\n",
});

/** Pulls until one run has finished, and tells whether the application's handler ever ran. */
async function isApplicationRestarted(trial: Trial) {
  const files = { "/etc/systemd/system/ansible-pull.service": PULL_UNIT };
  const host = await controllerFor(trial, { packages: ["git"], files });
  await host.run("git init -q && git add . && git -c user.name=lab -c user.email=lab commit -qm site", { cwd: TREE });
  await host.run("systemctl start --no-block ansible-pull");
  await until("a pull finishes", () =>
    host.succeeds("journalctl -u ansible-pull | grep -Eq 'Finished|Failed to start'"),
  );
  await host.run("systemctl start ansible-pull");
  assert.equal(await host.read("/etc/app.conf"), "new");
  return host.succeeds("test -e /var/tmp/restarted");
}

/** Which nodes are left to take work is all that the stand-in for kubectl knows. */
const KUBECTL = `#!/bin/sh
mkdir -p /run/drained
if [ "$1" = drain ]; then touch "/run/drained/$2"; else rm "/run/drained/$2"; fi
ls /run/drained | wc -l >>/run/counts
`;

async function mostDrainedAtOnce(trial: Trial) {
  const controller = await controllerFor(trial, { files: { "/usr/local/bin/kubectl": KUBECTL } });
  const nodes = await Promise.all(["-a", "-b"].map((suffix) => targetFor(trial, {}, suffix)));
  assertFinished(await runPlaybook(controller, nodes));
  return Number(await controller.run("sort -n /run/counts | tail -1"));
}

const kubectl = (verb: string) =>
  `command: kubectl ${verb} {{ inventory_hostname }}\n delegate_to: localhost\n throttle: 1`;

export const scenarios: Scenario[] = [
  {
    rule: "ansible/upgrade-in-run",
    name: `A local play upgrades Ansible to ${NEW} with pip`,
    version: VERSION,
    files: { "local.yml": playbook([UPGRADE, SETTLE], "localhost") },
    remedy: { "local.yml": playbook([SETTLE, UPGRADE], "localhost") },
    async bad(trial) {
      const { status, log } = await selfUpgrade(trial);
      assert.notEqual(status, 0, log);
      assert.match(log, /cannot import name|No module named|has no attribute/);
      return "The next task failed on a mix of the two versions' Python files.";
    },
    async fixed(trial) {
      assertFinished(await selfUpgrade(trial));
      return "With the upgrade last, the play finished.";
    },
  },
  {
    rule: "ansible/upgrade-in-run",
    name: "A play removes the host's `python3`",
    version: VERSION,
    files: site(REMOVE_PYTHON, "ping:"),
    remedy: site("set_fact: {ansible_python_interpreter: /usr/bin/python3.11}", REMOVE_PYTHON, "ping:"),
    async bad(trial) {
      const { status, log } = await play(trial);
      assert.equal(status, 2, log);
      assert.match(log, /python3: not found|python3: No such file/);
      return "The next module failed for want of an interpreter.";
    },
    async fixed(trial) {
      assertFinished(await play(trial));
      return "The play went on with the other Python.";
    },
  },
  {
    rule: "ansible/runner-restart-in-run",
    name: "A handler restarts the `ansible-pull` unit",
    version: VERSION,
    files: pullPlay("{name: ansible-pull, state: restarted, daemon_reload: true}"),
    remedy: pullPlay("{daemon_reload: true}"),
    async bad(trial) {
      assert.ok(!(await isApplicationRestarted(trial)));
      return "The pull was killed, and no later one ran the handler that it still owed.";
    },
    async fixed(trial) {
      assert.ok(await isApplicationRestarted(trial));
      return "The pull finished, and ran every handler.";
    },
  },
  {
    rule: "ansible/drain-without-serial",
    name: "Two nodes and `throttle: 1`, with a stand-in for `kubectl`",
    version: VERSION,
    quick: true,
    lab: NO_MASTER,
    files: site(kubectl("drain"), "ping:", kubectl("uncordon")),
    async bad(trial) {
      assert.equal(await mostDrainedAtOnce(trial), 2);
      return "Both nodes were drained at the same time.";
    },
    async fixed(trial) {
      assert.equal(await mostDrainedAtOnce(trial), 1);
      return "One node was always left to take work.";
    },
  },
];
