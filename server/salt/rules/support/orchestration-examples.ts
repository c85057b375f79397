import type { Example } from "../../../model/rule.ts";
import { CONFIG, SAFE_RESTART, SAFE_UPGRADE } from "./examples.ts";

const POLL_LIMIT = `
          - expect_minions: True
          - retry:
              attempts: 60
              interval: 5`;

export const RECONFIGURE = `
      reconfigure:
        salt.state:
          - tgt: web1
          - sls: minion
`;

export const POLL = `
      pause:
        module.run:
          - name: test.sleep
          - length: 15

      wait-for-minion:
        salt.function:
          - name: test.ping
          - tgt: web1${POLL_LIMIT}
`;

export const upgradeStep = (target: string, more = ""): string => `
      upgrade-minions:
        salt.state:
          - tgt: '${target}'
          - sls: minion${more}
`;

export const versionPoll = (target: string): string => `
      wait-for-version:
        salt.function:
          - name: match.grain
          - arg: ['saltversion:3008.4']
          - tgt: '${target}'${POLL_LIMIT}
`;

export function restartExample(steps: string): Example {
  return { "orch/restart.sls": steps, "minion.sls": CONFIG + SAFE_RESTART };
}

export function upgradeExample(steps: string): Example {
  return { "orch/upgrade.sls": steps, "minion.sls": SAFE_UPGRADE };
}
