import { APPLIED } from "../support/applied.ts";
import { CONF, forEachSpelling, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    [
      "reboot",
      "/sbin/shutdown -r now",
      "shutdown -r +0",
      "systemctl reboot",
      "init 6",
      "sleep 30 && reboot",
      "shutdown /r /t 0",
      "salt-call system.reboot",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" reboots the host before the job has ended
            - order: last
            - onchanges:
              - file: conf`,
      ),
  ),
  "Restart-Computer": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            Restart-Computer -Force  # error: "act" reboots the host before the job has ended
        - shell: powershell
        - onchanges:
          - file: conf`,
  ),
  "bg with no delay": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            reboot  # error: "act" reboots the host before the job has ended
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "delayed, with states to come": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            shutdown -r +1  # error: "act" reboots the host while "later" must still run
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "a sleep in the background, with states to come": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            sleep 5; reboot  # error: "act" reboots the host while "later" must still run
        - bg: True
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "system.reboot": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" reboots the host before the job has ended
        - system.reboot: []
        - onchanges:
          - file: conf`,
  ),
  "system.reboot as the id": sls(
    CONF,
    `
    system.reboot:
      module.wait:  # error: "system.reboot" reboots the host before the job has ended
        - watch:
          - file: conf`,
  ),
  "Windows' own state, with states to come": `
    {% if grains['os_family'] == 'Windows' %}
    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      system.reboot:  # error: On Windows, "act" reboots the host while "later" must still run
        - timeout: 1
        - onchanges:
          - file: conf

    later:
      test.nop: []
    {% endif %}`,
  "after other work": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            update-grub && reboot  # error: "act" reboots the host before the job has ended
        - onchanges:
          - file: conf`,
  ),
  "system.reboot as a step": {
    "orch/main.sls": `
      reboot:
        salt.function:
          - name: system.reboot  # error: "reboot" reboots the host before the job has ended
          - tgt: web*`,
    ...APPLIED,
  },
  "the step's timeout is no delay": {
    "orch/main.sls": `
      reboot:
        salt.function:
          - name: system.reboot  # error: "reboot" reboots the host before the job has ended
          - tgt: web*
          - timeout: 60`,
    ...APPLIED,
  },
};
