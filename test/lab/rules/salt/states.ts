import { dedent } from "../../../../server/base/text/dedent.ts";
import type { Release } from "../../images/parts.ts";

export interface Series {
  version: Release;
  /** The release before it, from which upgrades start. */
  previous: Release;
  /** What its unit file says. */
  killMode: "process" | "mixed";
}

export const SERIES: readonly Series[] = [
  { version: "3006.25", previous: "3006.24", killMode: "process" },
  { version: "3008.4", previous: "3008.3", killMode: "mixed" },
];

/** Every rule is tried on both series. A further spelling, or a corner of a fix, is tried on one. */
export const [OLDER, NEWER] = SERIES as [Series, Series];

export const FINISHED = "/srv/finished";

/** An SLS file of these parts. */
export const sls = (...parts: string[]) => parts.map(dedent).join("\n");

/** A change that a restart can react to. */
export const CONFIG = `
  minion-config:
    file.managed:
      - name: /etc/salt/minion.d/keepalive.conf
      - contents: "tcp_keepalive_idle: 120"`;

/** Leaves a mark that the run got this far. */
export const FINISH = `
  finish:
    file.directory:
      - name: ${FINISHED}`;

const workFor = (seconds: number) =>
  sls(`later-work:\n  cmd.run:\n    - name: sleep ${seconds}\n    - creates: ${FINISHED}`, FINISH);

/** The rest of a run: work that outlasts the 5 s that a stopping minion grants its jobs. */
export const LATER_WORK = workFor(12);

/** The same after a detached restart, which on a busy machine is slow to begin. */
export const LONG_WORK = workFor(35);

/** A restart in the form that is safe anywhere in a run. */
export const restartAfterJob = (trigger: string) => `
  restart-minion:
    cmd.run:
      - name: systemd-run --collect sh -c "timeout 3600 tail --pid=$PPID -f /dev/null; systemctl restart salt-minion"
      - order: last
      - onchanges:
        - ${trigger}`;

/** An upgrade in the form that is safe anywhere in a run. */
export const upgradeAfterJob = (version: string, packages = ["salt-common", "salt-minion"]) => `
  upgrade-salt:
    cmd.run:
      - name: >-
          systemd-run --collect sh -c "timeout 3600 tail --pid=$PPID -f /dev/null;
          apt-get install -y ${packages.map((name) => `${name}=${version}`).join(" ")}"
      - order: last
      - unless: salt-call --version | grep -qF ${version}`;
