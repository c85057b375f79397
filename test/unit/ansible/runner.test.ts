import { checkCases, play } from "./play.ts";

const pull = (tasks) => ({ "local.yml": play(tasks, "hosts: all") });

checkCases("upgrade-in-run", {
  "a version, and a command": pull(`
    - pip: name=ansible-core version=2.17.1  # warning: upgrades the ansible-core
    - command: pip3 install -U ansible  # warning:
    - ping:`),
  "delegated to the controller": "- {apt: name=ansible state=latest, delegate_to: localhost}  # warning:\n- ping:",
  "all packages": pull("- apt: upgrade=dist  # info: every package\n- dnf: name=* state=latest  # info:\n- ping:"),
  "all packages, with Ansible held": pull(
    "- dpkg_selections: name=ansible selection=hold\n- apt: upgrade=yes\n- ping:",
  ),
  "another virtualenv": pull(`
    - pip: name=ansible state=latest virtualenv=/opt/a
    - pip: name=ansible state=latest executable=/opt/a/bin/pip
    - ping:`),
  last: pull("- pip: name=ansible state=latest\n- debug: msg=done"),
  "the system's Python": "- apt: {name: [vim, python3], state: absent}  # warning: removes python3\n- ping:",
  "another Python": "- apt: name=python2.7,python3.9 state=absent\n- ping:",
  "the interpreter is changed first": `
    - set_fact: ansible_python_interpreter=/opt/python/bin/python3
    - apt: name=python3 state=absent
    - ping:`,
  "raw puts another in place": "- apt: name=python3 state=absent\n- raw: apt-get install -y pypy3",
});

checkCases("runner-restart-in-run", {
  "a command, last": pull("- command: systemctl stop ansible-pull  # error: killed before it ends"),
  "a unit by another name": pull(`
    - copy: {dest: /etc/systemd/system/converge.service, content: "[Service]\\nExecStart=/usr/bin/ansible-pull -U x"}
    - service: name=converge state=restarted  # error: restarts converge
    - command: systemctl stop converge.service  # error: stops converge
    - command: systemctl restart converge.timer
    - service: name=nginx state=restarted`),
  "after a delay": pull("- command: systemd-run --on-active=600 systemctl restart ansible-pull\n- ping:"),
  "with no play": { "roles/a/tasks/main.yml": "- service: name=ansible-pull state=restarted" },
});

const DRAIN = "- command: kubectl --context a drain {{ inventory_hostname }}";

checkCases("drain-without-serial", {
  "other tools": `
    - shell: "{{ oc }} adm manage-node $(hostname) --evacuate"  # error:
    - command: docker node update --availability drain {{ ansible_hostname }}  # error:`,
  "one host": {
    "a.yml": play(DRAIN, "hosts: nodes[0]"),
    "b.yml": play(DRAIN, "hosts: 10.0.0.7"),
    "c.yml": play(DRAIN, "hosts: '{{ node }}'"),
    "d.yml": play(DRAIN, "hosts: localhost"),
  },
  "a slice, and a serial of all": {
    "a.yml": play(`${DRAIN}  # error:`, "hosts: nodes[0:2]"),
    "b.yml": play(`${DRAIN}  # error:`, "hosts: nodes\nserial: 100%"),
  },
  "one node": `${DRAIN}\n  run_once: true\n${DRAIN}\n  when: inventory_hostname == old\n- command: kubectl drain node1`,
  "a trial": `${DRAIN} --dry-run=client`,
  "a repair of some hosts": `${DRAIN}\n  when: ansible_facts.services.docker is defined`,
  "hosts that the operator names": {
    "remove.yml": play(DRAIN, `hosts: "{{ node | default('nobody') }}"`),
    "all.yml": play(`${DRAIN}  # error:`, `hosts: "{{ node | default('all') }}"`),
    "patch.yml": play(`${DRAIN}  # error:\n- command: kubectl uncordon a`, `hosts: "{{ node | d('workers') }}"`),
  },
  "maintenance of some hosts": `${DRAIN}  # error:\n  when: ansible_kernel < '6'\n- command: kubectl uncordon a`,
  "the play switches the role's drain off": {
    "site.yml": "- hosts: nodes\n  roles:\n    - {role: node, drain: false}",
    "roles/node/tasks/main.yml": `${DRAIN}\n  when: drain | bool`,
  },
});

const gated = (tasks) => ({
  "belay.yaml": "gates: [gates.yaml]",
  "gates.yaml": `
    products: {store: {names: [store-node]}}
    gates: [{id: wipe, product: store, from: "<2.1.5", action: in-place, fixedIn: ["2.1.5"], reason: It wipes.}]`,
  "site.yml": play(tasks, "hosts: nodes\nserial: 1"),
});
const UPGRADE = "- package: name=store-node state=latest";

checkCases("drain-before-gate", {
  "drain, then upgrade": gated(`${DRAIN}  # error: (gate wipe; fixed in 2.1.5)\n${UPGRADE}`),
  "with no gates": `${DRAIN}\n${UPGRADE}`,
  "another product": gated(DRAIN),
  "in place first": gated(`${UPGRADE}\n${DRAIN}`),
  "in place by command": gated(`- command: yum -y update store-node-2.1.5\n${DRAIN}`),
  "in place, by a package that only holds the product's name": gated(`- yum: name=acme-store-2.1.5\n${DRAIN}`),
  "only downloaded": gated(`${UPGRADE} download_only=yes\n${DRAIN}  # error:`),
  "a check of the build": gated(`- fail:\n  when: have is version('2.1.5', '<')\n${DRAIN}\n${UPGRADE}`),
  "a check of the minor": gated(`- assert: {that: ["have is version('2.1', '>=')"]}\n${DRAIN}  # error:\n${UPGRADE}`),
  "along a route": gated(`${DRAIN}\n  when: belay_mode == 'normal'\n${UPGRADE}`),
});
