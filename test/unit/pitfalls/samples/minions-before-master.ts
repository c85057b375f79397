import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "the master comes second": {
    "orch/main.sls": `
      upgrade:  # warning: "upgrade" upgrades minions before "master" upgrades their master
        salt.state:
          - tgt: web*
          - sls: upgrade

      version:
        salt.function:
          - name: match.grain
          - tgt: web*
          - arg: ['saltversion:3008.4']
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}

      master:
        salt.state:
          - tgt: salt1
          - sls: master`,
    ...APPLIED,
  },
};
