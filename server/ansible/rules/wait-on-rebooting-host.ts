import type { Edit } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Plan } from "../../model/fix.ts";
import type { Rule } from "../../model/rule.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import { addArguments } from "../fixes/arguments.ts";
import { MapEditor } from "../fixes/map-editor.ts";
import { alwaysReboots, NOT_ALWAYS } from "../fixes/own-text.ts";
import { addWait, OWN_ADDRESS, waitForConnection, whyNoWait } from "../fixes/waits.ts";
import { delayFor, hasTimeForDelay, type Reboot, rebootsIn } from "../run/reboots.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { isLocalhost } from "../tasks/play.ts";
import { entryAt } from "../tasks/task.ts";
import { isTrue, textFrom, textOfData } from "../tasks/templating.ts";

/** After a pause this long, the host is expected to be back. */
const LONG_PAUSE = 60;
/** Any other port may be closed to the controller. */
const LOGIN_PORTS = ["22", "2222", "5985", "5986"];

export const waitOnRebootingHost: Rule<Run> = {
  id: "ansible/wait-on-rebooting-host",
  severity: "error",
  summary: "`wait_for` follows a reboot, and runs on the very host that is going down.",
  explanation: `
    Like most modules, \`wait_for\` runs on the host. After a reboot it dies with that host, which is then reported
    unreachable.

    It is quiet when the task is delegated or local, and after \`wait_for_connection\` or the \`reboot\` module.

    The fix delegates the task to the controller, without \`become\`, and gives it the host's address and a delay where
    it has none. A wait for something that only the host may see, such as a file or a database, gets
    \`wait_for_connection\` before it. So does a wait for \`ansible_host\`, which delegation can turn into \`localhost\`.`,
  fixable: true,
  bad: {
    "site.yml": `
      - hosts: web
        tasks:
          - name: Reboot in the background
            ansible.builtin.shell: sleep 2 && shutdown -r now
            become: true
            async: 60
            poll: 0

          - name: Wait for SSH
            ansible.builtin.wait_for:
              host: "{{ inventory_hostname }}"
              port: 22
              delay: 30`,
  },
  good: {
    "site.yml": `
      - hosts: web
        tasks:
          - name: Reboot in the background
            ansible.builtin.shell: sleep 2 && shutdown -r now
            become: true
            async: 60
            poll: 0

          - name: Wait for SSH
            ansible.builtin.wait_for:
              host: "{{ inventory_hostname }}"
              port: 22
              delay: 30
            delegate_to: localhost`,
  },

  *check(run) {
    for (const reboot of rebootsIn(run)) {
      const { step, next: wait, effect } = reboot;
      if (reboot.sequel !== "wait on the host" || !wait || !step.isOverConnection) continue;
      const paused = reboot.pause - (Number(wait.calls[0]?.delay) || 0);
      const isPlanned = effect.attachment === "scheduled" && (effect.delay ?? Infinity) > 5 * LONG_PAUSE;
      if (isPlanned || (paused >= LONG_PAUSE && wait.task.args.delay === undefined)) continue;
      yield {
        at: wait.at,
        message: `${wait.subject} runs on the host that ${step.label} is taking down, and dies with it. Add "delegate_to: localhost", or use wait_for_connection.`,
        related: [{ at: step.at, message: "The host reboots here." }],
        fixes: fixesFor(reboot, wait),
      };
    }
  },
};

function fixesFor(reboot: Reboot, wait: Step): Plan[] {
  const delegated = delegate(reboot, wait);
  if (delegated) return [{ title: "Wait from the controller", edits: delegated }];
  const edit = addWait(reboot.seenDown ?? reboot.step, waitForConnection(reboot.step, delayFor(reboot)));
  if (!edit) return [whyNoWait(reboot.seenDown ?? reboot.step)];
  return [alwaysReboots(reboot.step) ? { title: "Wait for the host to come back first", edits: [edit] } : NOT_ALWAYS];
}

function delegate(reboot: Reboot, wait: Step): Edit[] | undefined {
  const editor = MapEditor.ofTask(wait);
  const [{ host, port, delay, state } = {}] = wait.calls;
  const address = textOfData(host);
  const isLogin = hasUnknown(String(port)) || [...LOGIN_PORTS, wait.port].includes(String(port));
  const seenFromOutside =
    address === undefined
      ? String(port) === "22"
      : isLogin && !isLocalhost(address) && !/^(0\.0\.0\.0|::)$/.test(address);
  if (!editor || !port || !seenFromOutside || wait.module !== "wait_for") return undefined;
  if (wait.task.path !== reboot.step.task.path && takesHostFromCaller(wait)) return undefined;
  if (becomesController(wait)) return undefined;
  const missing = {
    ...(host === undefined && { host: OWN_ADDRESS }),
    ...(delay === undefined && state !== "stopped" && { delay: String(delayFor(reboot)) }),
  };
  if (missing.delay && !hasTimeForDelay(reboot, wait)) return undefined;
  const becomes = isTrue(wait.keyword("become"));
  const ownBecome = entryAt(wait.task.node, "become");
  const keywords = editor.add(["delegate_to: localhost", ...(becomes && !ownBecome ? ["become: false"] : [])]);
  const edits = becomes && ownBecome ? [editor.set("become", "false")] : [];
  if (Object.keys(missing).length === 0) return [...edits, keywords];
  const added = addArguments(wait, missing);
  if (added?.at.start === keywords.at.start) return [...edits, { at: added.at, text: added.text + keywords.text }];
  return added && [...edits, added, keywords];
}

/** In a delegated task, these are the delegate's unless the inventory sets them for the host. */
function becomesController({ task, context }: Step): boolean {
  const delegated = context.variables.given({ ansible_host: "localhost", ansible_ssh_host: "localhost" });
  return textFrom(task.args.host, delegated) === "localhost";
}

/** Another caller may name a host that the controller can't see. */
function takesHostFromCaller({ task: { args } }: Step): boolean {
  const written = typeof args.host === "string" ? args.host : (textOf(args.host) ?? "");
  return written.includes("{{") && !/\b(inventory_hostname|ansible_)/.test(written);
}
