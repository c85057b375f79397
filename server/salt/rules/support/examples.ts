import { AFTER_JOB, AFTER_JOB_IN_UNIT } from "../../fixes/recipes/commands.ts";
import { IMPORT } from "../../fixes/recipes/formula.ts";

// Pieces that the examples of many rules share, indented as those are.

export const CONFIG = `
      minion-config:
        file.managed:
          - name: /etc/salt/minion.d/logging.conf
          - contents: 'log_level: info'
`;

export const WINDOWS_CONFIG = CONFIG.replace(
  "/etc/salt/minion.d/",
  "C:\\ProgramData\\Salt Project\\Salt\\conf\\minion.d\\",
);

export const LATER_STATE = `
      nginx:
        pkg.installed: []`;

export const SAFE_RESTART = `
      restart-minion:
        cmd.run:
          - name: ${AFTER_JOB}; salt-call --local service.restart salt-minion
          - bg: True
          - order: last
          - onchanges:
            - file: minion-config
`;

export const SAFE_UPGRADE = `
      upgrade-minion:
        cmd.run:
          - name: >-
              systemd-run --unit salt-minion-upgrade
              sh -c "${AFTER_JOB_IN_UNIT};
              apt-get install -y salt-minion=3008.4 salt-common=3008.4"
          - unless: salt-minion --version | grep -qwF 3008.4
          - order: last`;

export const CALLS_FORMULA = `
      ${IMPORT}
      upgrade-minion:
        cmd.run:
          {{ guarded_upgrade("3008.4") | indent(4) }}`;

export const FETCH_SETUP = `
      fetch-setup:
        file.managed:
          - name: C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          - source: salt://installers/Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          - makedirs: True
`;

export const WINDOWS_REPORTS =
  "This rests on reports from the field and on Salt's source. It has not been run on Windows.";
