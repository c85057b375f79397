import type { Problem } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import { addArguments, replaceNumber } from "../fixes/arguments.ts";
import { refusalFor } from "../fixes/map-editor.ts";
import { alwaysReboots, NOT_ALWAYS } from "../fixes/own-text.ts";
import { addWait, waitForConnection, whyNoWait } from "../fixes/waits.ts";
import { delayFor, hasTimeForDelay, type Reboot, rebootsIn } from "../run/reboots.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";

/** A reboot that is this many seconds away may, or may not, come during the next tasks. */
const SOON = 60;
/** From here on it is a planned reboot, which the play is not meant to wait for. */
const PLANNED = 300;

export const noWaitAfterReboot: Rule<Run> = {
  id: "ansible/no-wait-after-reboot",
  severity: "error",
  summary: "Tasks follow a background reboot, and nothing waits for the host to go down and come back.",
  explanation: `
    An \`async\` reboot returns at once. The next tasks still reach the old boot, and the first one after the host goes
    down fails. A wait with no \`delay\` is little better, since it succeeds before the host has gone: that is a warning.

    It is quiet when the reboot is the last thing that the host does, when it is five minutes or more away or is
    cancelled later, when a pause comes first, and when the play waits for the port to close and then to open.

    The fix adds \`wait_for_connection\`, or gives the wait a delay that outlasts the reboot's own, if its timeout has room
    for that. The \`reboot\` module does all of this in one task.`,
  fixable: true,
  bad: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Reboot in the background
            ansible.builtin.shell: sleep 2 && shutdown -r now
            async: 60
            poll: 0

          - name: Warm the cache
            ansible.builtin.command: /usr/local/bin/warm-cache`,
  },
  good: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Reboot in the background
            ansible.builtin.shell: sleep 2 && shutdown -r now
            async: 60
            poll: 0

          - name: Wait for the host to come back
            ansible.builtin.wait_for_connection:
              delay: 32

          - name: Warm the cache
            ansible.builtin.command: /usr/local/bin/warm-cache`,
  },

  *check(run) {
    for (const reboot of rebootsIn(run)) {
      const { step, effect, next, sequel, pause } = reboot;
      if (reboot.isImmediate || !next || !step.isOverConnection) continue;
      const delay = effect.delay ?? (effect.attachment === "scheduled" ? Infinity : 0);
      if (reboot.seenDown ? pause > 0 || sequel !== "task" : pause > 0 && pause >= delay) continue;
      if (sequel === "task" && delay < PLANNED) yield missingWait(reboot, next, delay < SOON);
      else if (sequel === "wait" && delay < PLANNED) yield earlyWait(reboot, next);
    }
  },
};

function missingWait(reboot: Reboot, next: Step, isSoon: boolean): Problem {
  const { step } = reboot;
  const edit = addWait(reboot.seenDown ?? step, waitForConnection(step, delayFor(reboot)));
  return {
    at: step.at,
    severity: isSoon ? "error" : "warning",
    message: `${step.subject} reboots the host in the background, and ${next.label} goes on without waiting: it runs on the old boot, or loses the host. Add wait_for_connection with "delay: ${delayFor(reboot)}", or use the reboot module.`,
    related: [{ at: next.at, message: "This needs the host." }],
    fixes: [
      !edit
        ? whyNoWait(reboot.seenDown ?? step)
        : alwaysReboots(step)
          ? { title: "Wait for the host to come back", edits: [edit] }
          : NOT_ALWAYS,
    ],
  };
}

function earlyWait(reboot: Reboot, wait: Step): Problem {
  const delay = String(delayFor(reboot));
  const edit = wait.task.args.delay === undefined ? addArguments(wait, { delay }) : replaceNumber(wait, "delay", delay);
  return {
    at: reboot.step.at,
    severity: "warning",
    message: `${reboot.step.subject} reboots the host in the background, and ${wait.label} can succeed before the host has gone down. Give the wait "delay: ${delay}".`,
    related: [{ at: wait.at, message: "This looks for the host too early." }],
    fixes:
      edit && hasTimeForDelay(reboot, wait)
        ? [{ title: "Let the host go down before waiting for it", edits: [edit] }]
        : [
            refusalFor(
              wait.context.workspace,
              [wait.task],
              edit ? "The wait's timeout leaves no time for the delay." : "The wait's delay is no plain number.",
            ),
          ],
  };
}
