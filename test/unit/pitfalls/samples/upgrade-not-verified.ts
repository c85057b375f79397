import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "nothing follows": {
    "orch/main.sls": `
      upgrade:  # warning: "upgrade" upgrades minions, and no later step checks their version
        salt.state:
          - tgt: web*
          - sls: upgrade`,
    ...APPLIED,
  },
  "an install over salt-ssh": {
    "orch/main.sls": `
      install:
        salt.state:
          - tgt: web*
          - sls: upgrade
          - ssh: True`,
    ...APPLIED,
  },
  "a ping follows": {
    "orch/main.sls": `
      upgrade:  # warning: "upgrade" upgrades minions, and no later step checks their version
        salt.state:
          - tgt: web*
          - sls: upgrade

      ping:
        salt.function:
          - name: test.ping
          - tgt: web*
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
  "the version is only printed": {
    "orch/main.sls": `
      upgrade:  # warning: "upgrade" upgrades minions, and no later step checks their version
        salt.state:
          - tgt: web*
          - sls: upgrade

      print:
        salt.function:
          - name: test.version
          - tgt: web*
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
};
