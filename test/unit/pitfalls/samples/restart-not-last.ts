import { CONF, forEachSpelling, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "Salt's FAQ, in its branches for Windows and the rest": sls(
    CONF,
    String.raw`
    Restart Salt Minion:
      cmd.run:
    {%- if grains['kernel'] == 'Windows' %}
        - name: 'C:\salt\salt-call.bat service.restart salt-minion'  # warning: On Windows, "Restart Salt Minion" restarts the minion
    {%- else %}
        - name: 'salt-call service.restart salt-minion'  # warning: Except on Windows, "Restart Salt Minion" restarts the minion
    {%- endif %}
        - bg: True
        - onchanges:
          - file: conf`,
  ),
  "Salt's FAQ": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion without waiting for whatever a highstate
        - bg: True
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "systemctl --no-block restart salt-minion",
      "systemd-run --on-active=30 systemctl restart salt-minion",
      "(sleep 10; service salt-minion restart) &",
      "setsid -f systemctl restart salt-minion",
      "systemd-run sh -c 'tail --pid=$PPID -f /dev/null; systemctl restart salt-minion'",
      'start powershell "Restart-Service -Name salt-minion"',
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # warning: "act" restarts the minion without waiting for whatever a highstate
            - onchanges:
              - file: conf`,
      ),
  ),
  "exec 0>&- / exec 1>&- / exec 2>&- / nohup salt-call --local service.restart salt-minion &": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            exec 0>&-  # warning: "act" restarts the minion without waiting for whatever a highstate
            exec 1>&-
            exec 2>&-
            nohup salt-call --local service.restart salt-minion &
        - onchanges:
          - file: conf`,
  ),
  "a high order that is not last": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion without waiting for whatever a highstate
        - bg: True
        - order: 99999
        - onchanges:
          - file: conf`,
  ),
  no_block: sls(
    CONF,
    `
    act:
      cmd.run:
        - name: salt-call service.restart salt-minion no_block=True  # warning: "act" restarts the minion without waiting for "later"
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "a script with bg": {
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.script:  # warning: "act" restarts the minion without waiting for whatever a highstate
          - source: salt://files/act.sh
          - bg: True
          - onchanges:
            - file: conf`,
    ),
    "files/act.sh": `
      #!/bin/sh
      sleep 5
      systemctl restart salt-minion`,
  },
  "a task that a later state starts": sls(
    `
    make:
      cmd.run:
        - name: |-
            schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:59 /tr "powershell Restart-Service salt-minion"
        - unless: schtasks /query /tn up

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            schtasks /run /tn up  # warning: "act" restarts the minion without waiting for "later"
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "a task that Salt makes and a later state starts": sls(
    `
    make:
      module.run:
        - task.create_task:
          - name: up
          - cmd: powershell
          - arguments: Restart-Service salt-minion
          - trigger_type: Once
        - unless: schtasks /query /tn up

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      module.run:  # warning: "act" restarts the minion without waiting for "later"
        - task.run:
          - name: up
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "systemd-run --on-active=60 apt-get -y install salt-minion": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemd-run --on-active=60 apt-get -y install salt-minion  # warning: "act" upgrades the minion without waiting for whatever a highstate
        - onchanges:
          - file: conf`,
  ),
};
