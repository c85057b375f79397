import type { Fix } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import type { Edit } from "../../text/span.ts";
import { valueAt } from "../../yaml/node.ts";
import { readingsOf } from "../effects/commands.ts";
import { delayFor, type Reboot, rebootsIn } from "../effects/reboots.ts";
import { MapEditor } from "../fixes/map-editor.ts";
import { alwaysReboots } from "../fixes/own-text.ts";
import { addWait, moduleName, OWN_ADDRESS, waitForConnection } from "../fixes/waits.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { entryAt } from "../run/task.ts";
import { isTrue, mayBeTrue } from "../run/templating.ts";

export const rebootInRun: Rule<Run> = {
  id: "ansible/reboot-in-run",
  severity: "error",
  summary: "A command reboots the host before its task has returned.",
  explanation: `
    A reboot through \`shell\`, \`command\` or \`raw\` takes down the connection that the task's result would travel on.
    The host is reported unreachable or the task hangs, and the rest of the play never runs there. \`ignore_errors\` does
    not help, and neither does \`poll: 0\` without \`async\`.

    It is quiet for the \`reboot\` module, for a reboot that is delayed in the background, and for a task with
    \`ignore_unreachable\` that is followed by a wait.

    The fix uses the \`reboot\` module, which waits until the host has booted again. Where the task does more than a plain
    reboot, or the host may have no Python, it keeps the command, expects to lose the host and adds a wait.`,
  fixable: true,
  bad: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Boot the new kernel
            ansible.builtin.shell: shutdown -r now

          - name: Show the running kernel
            ansible.builtin.command: uname -r`,
  },
  good: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Boot the new kernel
            ansible.builtin.reboot:

          - name: Show the running kernel
            ansible.builtin.command: uname -r`,
  },

  *check(run) {
    for (const reboot of rebootsIn(run)) {
      const { step, next, sequel, pause } = reboot;
      if (!reboot.isImmediate) continue;
      if (step.isOnController) {
        if (!next) continue;
        const message = `${step.subject} reboots the machine that runs Ansible, so ${next.title} never runs. Reboot last, with a delay such as "shutdown -r +1".`;
        yield { at: step.at, message };
        continue;
      }
      if (mayBeTrue(step.keyword("ignore_unreachable")) && (sequel !== "task" || pause > 0)) continue;
      const loss = next && !next.unread ? `${next.title} never runs` : "the play fails there";
      yield {
        at: step.at,
        message: `${step.subject} reboots the host before the task has returned, so the host is unreachable and ${loss}. Use the ${rebootModule(reboot)} module, which waits for the host.`,
        fixes: alwaysReboots(step) ? fixesFor(reboot, run) : [],
      };
    }
  },
};

function rebootModule({ effect }: Reboot): string {
  return effect.platform === "windows" ? "win_reboot" : "reboot";
}

function fixesFor(reboot: Reboot, run: Run): Fix[] {
  // Every module but `raw` and `script` needs Python on the host.
  const onHost = run.steps.filter((step) => step.play === reboot.step.play && step.runsOn === "host");
  const hasPython = onHost.some(({ module }) => module !== "raw" && module !== "script");
  const replaced = hasPython ? useModule(reboot) : undefined;
  if (replaced)
    return [{ title: `Reboot with the ${rebootModule(reboot)} module, and wait for the host`, edits: replaced }];
  const edit = expectLoss(reboot, hasPython);
  return edit ? [{ title: "Expect to lose the host, and wait for it", edits: [edit] }] : [];
}

/** Ways to reboot that the module would turn into a plain one. */
const SPECIAL_REBOOT = /^(kexec$|soft-reboot$|-[a-z]*f|--(force|firmware|boot-loader|reboot-argument))/i;

function useModule(reboot: Reboot): Edit[] | undefined {
  const { step } = reboot;
  const { node, entry, args } = step.task;
  const editor = MapEditor.ofTask(step);
  const commands = readingsOf(step).flatMap((reading) => reading.commands);
  const [command, ...others] = commands.filter(({ program }) => !/^(sleep|sync|start-sleep)$/.test(program));
  const usesResult = ["register", "until", "failed_when"].some((key) => valueAt(node, key));
  const guarded = args.creates ?? args.removes;
  if (!editor || !command || others.length > 0 || command.conditional || usesResult || guarded || step.loops)
    return undefined;
  const isWindows = reboot.effect.platform === "windows";
  const lines = [`${moduleName(step, rebootModule(reboot), isWindows ? "ansible.windows" : undefined)}:`];
  const written = editor.text(entry.value);
  if (/\{[{%]/.test(written) || step.module === "script") {
    const isWhole = /^(["'])\{\{[^{}]*\}\}\1$/.test(written) && commands.length === 1 && command.wrappers.length === 0;
    if (!isWhole || isWindows) return undefined;
    lines.push(`  reboot_command: ${written}`);
  } else if (!isWindows && command.words.some((word) => SPECIAL_REBOOT.test(word))) {
    return undefined;
  } else if (entry.value.kind !== "scalar" || entry.value.style === "block") {
    if (written.includes("#")) return undefined;
  }
  const needsRoot = command.wrappers.some((name) => /^(sudo|doas|su)$/.test(name)) && !isTrue(step.keyword("become"));
  const hasBecome = entryAt(node, "become") !== undefined;
  if (needsRoot && !hasBecome) lines.push("become: true");
  const unwanted = ["args", "async", "poll"].flatMap((key) => entryAt(node, key) ?? []);
  return [
    editor.replace(entry, lines),
    ...unwanted.map((each) => editor.remove(each)),
    ...(needsRoot && hasBecome ? [editor.set("become", "true")] : []),
  ];
}

function expectLoss(reboot: Reboot, hasPython: boolean): Edit | undefined {
  const { step, sequel } = reboot;
  const own = valueAt(step.task.node, "ignore_unreachable");
  if ((own && !isTrue(step.keyword("ignore_unreachable"))) || step.runsOn !== "host") return undefined;
  const keywords = own ? [] : ["ignore_unreachable: true"];
  if (sequel.startsWith("wait")) return MapEditor.ofTask(step)?.add(keywords);
  return addWait(
    step,
    hasPython ? waitForConnection(step, delayFor(reboot)) : waitForPort(step, delayFor(reboot)),
    keywords,
  );
}

function waitForPort(beside: Step, delay: number): string[] {
  const port = '"{{ hostvars[inventory_hostname].ansible_port | default(22) }}"';
  const args = [`host: ${OWN_ADDRESS}`, `port: ${port}`, `delay: ${delay}`].map((line) => `  ${line}`);
  return [`${moduleName(beside, "wait_for")}:`, ...args, "delegate_to: localhost", "become: false"];
}
