import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "after a restart": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start  # warning: "wait" starts listening only after "restart" has ended
          - id_list: [web1, web2]
          - timeout: 600`,
    ...APPLIED,
  },
  "ids from pillar": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start  # warning: "wait" starts listening only after "restart" has ended
          - id_list: {{ pillar.get('minions', ['web1']) | json }}`,
    ...APPLIED,
  },
  "after a restart as a lone job": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: service.restart
          - tgt: web*
          - arg: [salt-minion]

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start  # warning: "wait" starts listening only after "restart" has ended
          - id_list: [web1]`,
    ...APPLIED,
  },
  "a pattern": {
    "orch/main.sls": `
      late:
        salt.state:
          - tgt: web*
          - sls: late

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start  # warning: "wait" has an id_list that is not a list of exact ids
          - id_list: ['web*']`,
    ...APPLIED,
  },
  "a plain string": {
    "orch/main.sls": `
      late:
        salt.state:
          - tgt: web*
          - sls: late

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start  # warning: "wait" has an id_list that is not a list of exact ids
          - id_list: web1`,
    ...APPLIED,
  },
};
