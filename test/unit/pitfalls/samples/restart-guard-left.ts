import { CONF, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "never unmasked": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      mask:
        service.masked:  # warning: "mask" masks the minion
          - name: salt-minion

      minion:
        pkg.latest:
          - name: salt-minion`,
  },
  "unmasked only after success": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      mask:
        service.masked:  # warning: "mask" masks the minion
          - name: salt-minion

      minion:
        pkg.latest:
          - name: salt-minion

      unmask:
        service.unmasked:
          - name: salt-minion
          - require:
            - pkg: minion`,
  },
  "failhard ends the run first": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      mask:
        service.masked:  # warning: "mask" masks the minion
          - name: salt-minion

      salt-minion:
        pkg.latest:
          - failhard: True

      unmask:
        service.unmasked:
          - name: salt-minion`,
  },
  "a command writes the shim": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": sls(
      CONF,
      `
      act:
        cmd.run:
          - name: |-
              echo exit 101 >/usr/sbin/policy-rc.d  # warning: "act" blocks all service starts with policy-rc.d
          - onchanges:
            - file: conf

      minion:
        pkg.latest:
          - name: salt-minion`,
    ),
  },
};
