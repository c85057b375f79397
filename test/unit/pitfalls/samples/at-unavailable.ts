import { CONF, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  'at 23:30 "net start salt-minion" (no fix)': sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            at 23:30 "net start salt-minion"  # warning: "act" hands the minion to "at", which Windows no longer has
        - onchanges:
          - file: conf`,
  ),
  "echo service salt-minion restart | at now + 1 minute, order: last": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            echo service salt-minion restart | at now + 1 minute  # info: "act" hands the minion to "at", but nothing in the run installs it
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "at.present": sls(
    CONF,
    `
    act:
      at.present:  # info: "act" hands the minion to "at", but nothing in the run installs it
        - job: systemctl restart salt-minion
        - timespec: now + 1 minute
        - order: last
        - onchanges:
          - file: conf`,
  ),
};
