import { CONF, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  version: {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      salt-minion:  # warning: "salt-minion" pins salt-minion to 3008.4 but not salt-common
        pkg.installed:
          - version: '3008.4'`,
  },
  "name and version": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      {% if grains['os_family'] == 'Debian' %}
      minion:
        pkg.installed:
          - name: salt-minion  # warning: On Debian, "minion" pins salt-minion to 3008.4 but not salt-common
          - version: '3008.4'
      {% endif %}`,
  },
  pkgs: {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      minion:
        pkg.installed:
          - pkgs:
            - curl
            - salt-minion: '3008.4'  # warning: "minion" pins salt-minion to 3008.4 but not salt-common`,
  },
  "pkgs as a mapping (no fix)": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      minion:
        pkg.installed:
          - pkgs:
              salt-minion: '3008.4'  # warning: "minion" pins salt-minion to 3008.4 but not salt-common`,
  },
  "salt-common with no version": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      {% if grains['os_family'] == 'Debian' %}
      minion:
        pkg.installed:
          - pkgs:
            - salt-common
            - salt-minion: '3008.4'  # warning: On Debian, "minion" pins salt-minion to 3008.4 but not salt-common
      {% endif %}`,
  },
  "systemd-run --on-active=9 apt-get -y install salt-minion=3008.4, order: last": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemd-run --on-active=9 apt-get -y install salt-minion=3008.4  # warning: "act" pins salt-minion to 3008.4 but not salt-common
        - order: last
        - onchanges:
          - file: conf`,
  ),
};
