import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "one minion": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      wait:
        salt.runner:
          - name: state.event  # error: "wait" waits with the state.event runner, which has no timeout
          - tagmatch: salt/minion/web1/start
          - count: 1`,
    ...APPLIED,
  },
  "the runner as the id": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      state.event:  # error: "state.event" waits with the state.event runner
        salt.runner:
          - tagmatch: salt/minion/*/start
          - require:
            - salt: restart`,
    ...APPLIED,
  },
  "another event (no fix)": {
    "orch/main.sls": `
      wait:
        salt.runner:
          - name: state.event  # error: "wait" waits with the state.event runner, which has no timeout
          - tagmatch: deploy/done`,
    ...APPLIED,
  },
};
