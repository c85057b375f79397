/** A minion that restarts itself in the middle of its own job. */
export const SELF_RESTART = `minion-config:
  file.managed:
    - name: /etc/salt/minion.d/tuning.conf
    - contents: "master_tries: -1"

salt-minion:
  service.running:
    - enable: true
    - watch:
      - file: minion-config

nginx:
  pkg.installed: []
`;

export const HARMLESS = "nginx:\n  pkg.installed: []\n";

/** Restarts whichever service `map.jinja` names. */
export const THROUGH_MAP = `{% from "map.jinja" import service %}
restart:
  cmd.run:
    - name: systemctl restart {{ service }}
`;

export const mapNaming = (service: string) => `{% set service = "${service}" %}\n`;

export const ORCHESTRATION = `ping-them:
  salt.function:
    - name: test.ping
    - tgt: {{ pillar['minions'] | json }}
    - tgt_type: list
`;
