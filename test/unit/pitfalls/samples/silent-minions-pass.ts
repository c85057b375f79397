import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "a poll": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      ping:
        salt.function:
          - name: test.ping  # warning: "ping" succeeds even if some minions never come back
          - tgt: web*
          - retry: {attempts: 30}`,
    ...APPLIED,
  },
  "turned off": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      ping:
        salt.function:
          - name: test.ping
          - tgt: web*
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}

      check:
        salt.function:
          - name: service.status  # warning: "check" succeeds even if some minions never come back
          - tgt: web*
          - arg: [nginx]
          - expect_minions: False`,
    ...APPLIED,
  },
};
