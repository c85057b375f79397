import { APPLIED } from "../support/applied.ts";
import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "in a process of its own (no fix)": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl restart salt-minion  # error: "act" restarts the minion in the foreground
        - parallel: True
        - onchanges:
          - file: conf`,
  ),
  "with the host's own root": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl restart salt-minion  # error: "act" restarts the minion in the foreground
        - root: /
        - onchanges:
          - file: conf`,
  ),
  "with input (no fix)": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl restart salt-minion  # error: "act" restarts the minion in the foreground
        - stdin: yes
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "systemctl restart salt-minion",
      "/bin/systemctl --quiet try-restart salt-minion.service",
      "systemctl reload-or-restart salt-minion",
      "systemctl restart cron salt-minion",
      "systemctl restart 'salt-*'",
      "systemctl daemon-reload && systemctl restart salt-minion",
      "sleep 10 && sudo service salt-minion restart",
      "/etc/init.d/salt-minion restart",
      "/usr/local/etc/rc.d/salt_minion onerestart",
      "invoke-rc.d salt-minion force-reload",
      "rc-service salt-minion restart",
      "restart salt-minion",
      "launchctl kickstart -k system/com.saltstack.salt.minion",
      "svcadm restart salt:minion",
      "supervisorctl restart salt-minion",
      "nohup systemctl restart salt-minion",
      "systemd-run --wait systemctl restart salt-minion",
      "systemd-run --scope systemctl restart salt-minion",
      "bash -lc 'systemctl restart salt-minion'",
      "echo systemctl restart salt-minion | sh",
      'unit=salt-minion; systemctl restart "$unit"',
      "if test -e /etc/x; then systemctl restart salt-minion; fi",
      "salt-call --local service.restart salt-minion",
      "powershell -Command \"Restart-Service -Name 'salt-minion' -Force\"",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" restarts the minion in the foreground
            - onchanges:
              - file: conf`,
      ),
  ),
  "update-ca-certificates / systemctl restart salt-minion": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            update-ca-certificates  # error: "act" restarts the minion in the foreground
            systemctl restart salt-minion
        - onchanges:
          - file: conf`,
  ),
  "as the last state": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl restart salt-minion  # error: "act" restarts the minion in the foreground
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "the command as the id": sls(
    CONF,
    `
    systemctl restart salt-minion:  # error: "systemctl restart salt-minion" restarts the minion
      cmd.run:
        - onchanges:
          - file: conf`,
  ),
  "a quoted command": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: 'systemctl restart salt-minion'  # error: "act" restarts the minion in the foreground
        - onchanges:
          - file: conf`,
  ),
  "cmd.wait": sls(
    CONF,
    `
    act:
      cmd.wait:
        - name: service salt-minion restart  # error: "act" restarts the minion in the foreground
        - watch:
          - file: conf`,
  ),
  "module.run of cmd.run": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion in the foreground
        - cmd.run:
          - cmd: systemctl restart salt-minion
        - onchanges:
          - file: conf`,
  ),
  PowerShell: sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            Get-Service salt-minion | Restart-Service  # error: "act" restarts the minion in the foreground
        - shell: powershell
        - onchanges:
          - file: conf`,
  ),
  "another command in the other branch (no fix)": sls(
    CONF,
    `
    act:
      cmd.run:
        {%- if pillar['minion'] %}
        - name: systemctl restart salt-minion  # error: "act" restarts the minion in the foreground
        {%- else %}
        - name: update-ca-certificates
        {%- endif %}
        - onchanges:
          - file: conf`,
  ),
  "a script (no fix)": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:  # error: "act" restarts the minion in the foreground
          - source: salt://files/act.sh
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      systemctl restart salt-minion`,
  },
  "a templated script (no fix)": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:  # error: "act" restarts the minion in the foreground
          - source: salt://files/act.sh
          - template: jinja
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      {% set unit = 'salt-minion' %}
      systemctl restart {{ unit }}`,
  },
  "a script's context (no fix)": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:  # error: "act" restarts the minion in the foreground
          - source: salt://files/act.sh
          - template: jinja
          - context:
              unit: salt-minion
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      systemctl restart {{ unit }}`,
  },
  "a script's arguments (no fix)": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:  # error: "act" restarts the minion in the foreground
          - source: salt://files/act.sh
          - args: salt-minion
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      systemctl restart "$1"`,
  },
  "a command in each of two branches": sls(
    CONF,
    `
    act:
      cmd.run:
        {%- if grains['os_family'] == 'FreeBSD' %}
        - name: service salt_minion restart  # error: On FreeBSD, "act" restarts the minion in the foreground
        {%- else %}
        - name: systemctl restart salt-minion  # error: Except on FreeBSD, "act" restarts the minion in the foreground
        {%- endif %}
        - onchanges:
          - file: conf`,
  ),
  "a command for Windows, and one for the rest": sls(
    CONF,
    `
    act:
      cmd.run:
        {%- if grains['kernel'] == 'Windows' %}
        - name: Restart-Service salt-minion  # error: On Windows, "act" restarts the minion in the foreground
        - shell: powershell
        {%- else %}
        - name: systemctl restart salt-minion  # error: Except on Windows, "act" restarts the minion in the foreground
        {%- endif %}
        - onchanges:
          - file: conf`,
  ),
  "a command as a lone job (no fix)": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: cmd.run  # error: "restart" restarts the minion in the foreground
          - tgt: web*
          - arg: [systemctl restart salt-minion]`,
    ...APPLIED,
  },
};
