import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "file.managed": `
    /etc/salt/minion_id:  # warning: "/etc/salt/minion_id" rewrites minion_id before a restart
      file.managed:
        - contents: web7

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; systemctl restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  "a command": `
    id:
      cmd.run:
        - name: |-
            hostname -f >/etc/salt/minion_id  # warning: "id" rewrites minion_id before a restart

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; systemctl restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
};
