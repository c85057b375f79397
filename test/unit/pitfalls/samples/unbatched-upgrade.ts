import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "every minion": {
    "orch/main.sls": `
      upgrade:  # info: "upgrade" upgrades every minion at once
        salt.state:
          - tgt: '*'
          - sls: upgrade

      version:
        salt.function:
          - name: match.grain
          - tgt: web*
          - arg: ['saltversion:3008.4']
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
};
