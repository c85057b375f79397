import { HARMLESS, mapNaming, ORCHESTRATION, SELF_RESTART, THROUGH_MAP } from "../protocol/samples.ts";

/** The workspace of the editor tests. */
export const TREE = {
  "salt/top.sls": "base:\n  '*':\n    - web\n",
  "salt/minion.sls": SELF_RESTART,
  "salt/web.sls": HARMLESS,
  "salt/restart.sls": THROUGH_MAP,
  "salt/map.jinja": mapNaming("nginx"),
  "salt/motd.jinja": "Welcome to {{ grains.id }}\n",
  "salt/site.sls":
    "/etc/site.conf:\n  file.managed:\n    - source: salt://site.conf\n    - template: jinja\n    - context: {workers: 4}\n",
  "salt/site.conf": "workers {{ workers }};\n",
  "salt/orch/ping.sls": ORCHESTRATION,
  "manifests/site.pp": "package { 'puppet-agent':\n  ensure => latest,\n}\n",
  "ansible/site.yml": "- hosts: web\n  tasks:\n    - command: shutdown -r now\n    - ping:\n",
  "site/page.jinja": "<h1>{{ title }}</h1>\n",
};
