import { APPLIED } from "../support/applied.ts";
import { CONF, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  watch: sls(
    CONF,
    `
    salt-master:
      service.running:  # warning: "salt-master" restarts the master in the middle of the run
        - watch:
          - file: conf`,
    LATER,
  ),
  "pkg.latest": `
    salt-master:  # warning: "salt-master" upgrades the master in the middle of the run
      pkg.latest: []`,
  "module.run": sls(
    CONF,
    `
    act:
      module.run:  # warning: "act" restarts the master in the middle of the run
        - service.restart:
          - name: salt-master
        - onchanges:
          - file: conf`,
  ),
  "systemctl restart salt-master salt-api": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl restart salt-master salt-api  # warning: "act" restarts the master in the middle of the run
        - onchanges:
          - file: conf`,
  ),
  "service salt-master stop; service salt-master start": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            service salt-master stop; service salt-master start  # warning: "act" stops the master in the middle of the run
        - onchanges:
          - file: conf`,
  ),
  "apt-get -y install salt-master (no fix)": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            apt-get -y install salt-master  # warning: "act" upgrades the master in the middle of the run
        - onchanges:
          - file: conf`,
  ),
  "a command on the master (no fix)": {
    "orch/main.sls": `
      restart:
        cmd.run:
          - name: |-
              systemctl restart salt-master  # error: "restart" restarts the master that this orchestration runs through

      app:
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "a lone job (no fix)": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: service.restart  # error: "restart" restarts the master that this orchestration runs through
          - tgt: web*
          - arg: [salt-master]`,
    ...APPLIED,
  },
};
