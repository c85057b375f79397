import { CONF, forEachSpelling, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "only a require": sls(
    CONF,
    `
    salt-minion:
      service.running:
        - enable: True
        - require:
          - file: conf`,
    LATER,
  ),
  "a command in a chroot": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            apt-get -y install salt-minion; systemctl restart salt-minion
        - root: /mnt
        - onchanges:
          - file: conf`,
  ),
  "service.enabled": "salt-minion: service.enabled",
  "onchanges only starts it": sls(
    CONF,
    `
    salt-minion:
      service.running:
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "other services": sls(
    CONF,
    `
    daemons:
      service.running:
        - names: [salt-api, salt-proxy@sw1, salt-minion-two, salt-syndic]
        - watch:
          - file: conf`,
    LATER,
  ),
  "an unknown service": sls(
    CONF,
    `
    svc:
      service.running:
        - name: {{ pillar['service'] }}
        - watch:
          - file: conf`,
    LATER,
  ),
  "a cmd.wait with nothing to watch": `
    act:
      cmd.wait:
        - name: systemctl restart salt-minion`,
  "last, on a release that drains its jobs": {
    "belay.yaml": 'saltVersion: "3006.15"',
    "init.sls": sls(
      CONF,
      `
      salt-minion:
        service.running:
          - watch:
            - file: conf
          - order: last`,
      LATER,
    ),
  },
  "applied from outside the minion": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": sls(
      CONF,
      `
      salt-minion:
        service.running:
          - watch:
            - file: conf`,
      LATER,
    ),
  },
  "a reactor's lone job": `
    act:
      local.service.restart:
        - tgt: web1
        - arg: [salt-minion]`,
  "the accepted idiom": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "last, with requisites of its own": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion
        - bg: True
        - order: last
        - require:
          - test: later
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "it waits for the job": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; systemctl restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    after:
      test.nop:
        - require:
          - cmd: act`,
  ),
  "it waits, with no order": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; salt-call --local service.restart salt-minion
        - bg: True
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "it polls saltutil.running": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            while salt-call saltutil.running | grep -q jid; do sleep 2; done; salt-call --local service.restart salt-minion
        - bg: True
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "guarded by onlyif": `
    act:
      cmd.run:
        - name: salt-call --local service.restart salt-minion
        - bg: True
        - order: last
        - onlyif: test -e /etc/x`,
  "guarded by onchanges_in": `
    conf:
      file.touch:
        - name: /etc/x
        - onchanges_in:
          - cmd: act

    act:
      cmd.run:
        - name: salt-call --local service.restart salt-minion
        - bg: True
        - order: last`,
  "a start is scheduled before the stop": `
    task:
      cmd.run:
        - name: |-
            schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:59 /tr "net start salt-minion"
        - onchanges:
          - file: conf

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      service.dead:
        - name: salt-minion
        - onchanges:
          - file: conf`,
  "retired with enable: False": `
    salt-minion:
      service.dead:
        - enable: False`,
  "retired by a switch, before the restart of those that keep it": sls(
    CONF,
    `
    salt-minion:
      service.dead:
        - enable: False

    act:
      cmd.run:
        - name: while kill -0 $PPID; do sleep 1; done; salt-call --local service.restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "retired before a package that holds the minion too": `
    salt-minion:
      service.dead:
        - enable: False

    api:
      pkg.installed:
        - name: salt-minion`,
  "retired with disable --now": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl disable --now salt-minion
        - onchanges:
          - file: conf`,
  ),
  "stopped and removed": `
    salt-minion: service.dead

    gone:
      pkg.purged:
        - name: salt-minion`,
  "a file that nothing runs": `
    /usr/local/bin/kick:
      file.managed:
        - contents: systemctl restart salt-minion`,
  "a cron entry": `
    systemctl restart salt-minion:
      cron.present:
        - hour: 3`,
  "a branch of a script that its context rules out": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:
          - source: salt://files/act.sh
          - template: jinja
          - context:
              restart: False
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      {% if restart %}
      systemctl restart salt-minion
      {% endif %}`,
  },
  "systemd-run --on-active=5 sh -c 'systemctl stop salt-minion; systemctl start salt-minion', order: last": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemd-run --on-active=5 sh -c 'systemctl stop salt-minion; systemctl start salt-minion'
        - order: last
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "systemctl status salt-minion",
      "systemctl is-active salt-minion || systemctl start salt-minion",
      "systemctl daemon-reload",
      "systemctl restart salt-minion-two salt-api",
      "pkill -0 salt-minion",
      "echo 'run systemctl restart salt-minion' >/etc/motd",
      "true # systemctl restart salt-minion",
      "grep 'service salt-minion restart' /root/.bash_history",
      "ssh web2 systemctl restart salt-minion",
      "systemctl -H web2 restart salt-minion",
      "systemctl -M box restart salt-minion",
      "docker exec box service salt-minion restart",
      "lxc-attach -n box -- systemctl restart salt-minion",
      "chroot /mnt service salt-minion restart",
      "salt web2 service.restart salt-minion",
      "Restart-Service salt-minion -WhatIf",
      "Invoke-Command -ComputerName web2 { Restart-Service salt-minion }",
      'schtasks /create /f /tn nightly /ru SYSTEM /sc daily /st 03:00 /tr "powershell Restart-Service salt-minion"',
      "systemd-run --on-calendar='03:00' systemctl restart salt-minion",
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
};
