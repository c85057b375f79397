import { CONF, sls } from "./sample.ts";

/** The files that the sample orchestrations apply. None has a finding of its own. */
export const APPLIED = {
  "restart.sls": sls(
    CONF,
    `
      act:
        cmd.run:
          - name: |-
              while kill -0 $PPID 2>/dev/null; do sleep 1; done; systemctl restart salt-minion
          - bg: True
          - order: last
          - onchanges:
            - file: conf`,
  ),
  "wrapper.sls": "include: [restart]",
  "late.sls": sls(
    CONF,
    `
      act:
        cmd.run:
          - name: |-
              systemd-run --on-active=120 systemctl restart salt-minion
          - order: last
          - onchanges:
            - file: conf`,
  ),
  "upgrade.sls": `
      upgrade:
        cmd.run:
          - name: |-
              systemd-run sh -c "tail --pid=$PPID -f /dev/null; apt-get -y install salt-minion=3008.4 salt-common=3008.4"
          - unless: test -e /etc/upgraded
          - order: last`,
  "master.sls": `
      upgrade:
        cmd.run:
          - name: |-
              systemd-run sh -c "tail --pid=$PPID -f /dev/null; apt-get -y install salt-master=3008.4"
          - unless: test -e /etc/upgraded
          - order: last`,
  "app.sls": "app: test.nop",
};
