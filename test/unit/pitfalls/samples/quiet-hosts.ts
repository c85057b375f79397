import { CONF, forEachSpelling, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(["shutdown -r +1", "shutdown /r /t 60", "systemd-run --on-active=30 reboot"], (spelling) =>
    sls(
      CONF,
      `
        act:
          cmd.run:
            - name: |-
                ${spelling}
            - order: last
            - onchanges:
              - file: conf`,
    ),
  ),
  ...forEachSpelling(
    [
      "shutdown -r 03:00",
      "shutdown -c",
      "shutdown /a",
      "test -e /run/reboot-required",
      "last reboot",
      "virsh reboot vm1",
      "ssh web2 reboot",
      "echo '@reboot true' | crontab -",
      "shutdown /r /t 0 /m \\\\web2",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}
            - onchanges:
              - file: conf`,
      ),
  ),
  at_time: sls(
    CONF,
    `
    act:
      module.run:
        - system.reboot:
          - at_time: 1
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "a reboot that waits for the job": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; reboot
        - bg: True
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "the master, running": sls(
    CONF,
    `
    salt-master:
      service.running:
        - require:
          - file: conf`,
  ),
  "the master, installed": "salt-master: pkg.installed",
  "the master, in the background": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            sleep 10; systemctl restart salt-master
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
};
