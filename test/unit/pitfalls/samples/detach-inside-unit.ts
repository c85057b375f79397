import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    ["nohup apt-get -y install salt-minion >/dev/null 2>&1 &", "setsid yum -y update salt-minion & disown"],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # warning: "act" upgrades the minion in the background but inside its systemd
            - order: last
            - onchanges:
              - file: conf`,
      ),
  ),
  "sleep 30; zypper -n up salt-minion, bg: True, order: last": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            sleep 30; zypper -n up salt-minion  # warning: "act" upgrades the minion in the background but inside its systemd
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "(sleep 5; dnf -y upgrade salt-minion) &": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            (sleep 5; dnf -y upgrade salt-minion) &  # warning: "act" upgrades the minion in the background but inside its systemd
        - onchanges:
          - file: conf`,
  ),
  "cmd.run_bg": sls(
    CONF,
    `
    act:
      module.run:  # warning: "act" upgrades the minion in the background but inside its systemd
        - cmd.run_bg:
          - cmd: apt-get -y install salt-minion
        - order: last
        - onchanges:
          - file: conf`,
  ),
};
