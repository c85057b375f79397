import type { Edit } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Plan } from "../../model/fix.ts";
import type { Command } from "../../syntax/commands/read.ts";
import { unixArguments, windowsArguments } from "../../syntax/commands/words/options.ts";
import { valueAt } from "../../syntax/yaml/node.ts";
import { readingsOf } from "../effects/commands.ts";
import { delayFor, type Reboot } from "../run/reboots.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { entryAt } from "../tasks/task.ts";
import { isTrue } from "../tasks/templating.ts";
import { MapEditor } from "./map-editor.ts";
import { addWait, moduleName, OWN_ADDRESS, waitForConnection, whyNoWait } from "./waits.ts";

export function rebootModule({ effect }: Reboot): string {
  return effect.platform === "windows" ? "win_reboot" : "reboot";
}

export function rebootFixes(reboot: Reboot, run: Run): Plan[] {
  // Every module but `raw` and `script` needs Python on the host.
  const onHost = run.steps.filter((step) => step.play === reboot.step.play && step.runsOn === "host");
  const hasPython = onHost.some(({ module }) => module !== "raw" && module !== "script");
  // The module returns once the host is back, and a wait for it to go down would then never end.
  const replaced = hasPython && !reboot.seenDown ? useModule(reboot) : undefined;
  if (replaced)
    return [{ title: `Reboot with the ${rebootModule(reboot)} module, and wait for the host`, edits: replaced }];
  const edit = expectLoss(reboot, hasPython);
  return edit ? [{ title: "Expect to lose the host, and wait for it", edits: [edit] }] : [whyNoWait(reboot.step)];
}

/** Ways to reboot that the module would turn into a plain one. */
const SPECIAL_REBOOT = /^(kexec$|soft-reboot$|-[a-z]*f|--(force|firmware|boot-loader|reboot-argument))/i;
const SPECIAL_ON_WINDOWS = /^[/-](fw|o|g|d)$/i;
/** A longer sleep is a grace period, and not just time for the task to return. */
const SHORT_SLEEP = 15;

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
  const sleeps = commands.filter(({ program }) => program.endsWith("sleep")).map(({ words }) => Number(words.at(-1)));
  if (!sleeps.every((seconds) => seconds <= SHORT_SLEEP)) return undefined;
  const isWindows = reboot.effect.platform === "windows";
  const lines = [`${moduleName(step, rebootModule(reboot), isWindows ? "ansible.windows" : undefined)}:`];
  const written = editor.text(entry.value);
  if (/\{[{%]/.test(written) || step.module === "script") {
    const isWhole = /^(["'])\{\{[^{}]*\}\}\1$/.test(written) && commands.length === 1 && command.wrappers.length === 0;
    if (!isWhole || isWindows) return undefined;
    lines.push(`  reboot_command: ${written}`);
  } else if (command.words.some((word) => (isWindows ? SPECIAL_ON_WINDOWS : SPECIAL_REBOOT).test(word))) {
    return undefined;
  } else if (entry.value.kind !== "scalar" || entry.value.style === "block") {
    if (written.includes("#")) return undefined;
  }
  const message = lines.length === 1 ? messageOf(command, isWindows) : "";
  if (hasUnknown(message)) return undefined;
  if (message) lines.push(`  msg: ${JSON.stringify(message)}`);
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

function messageOf({ program, words }: Command, isWindows: boolean): string {
  if (program !== "shutdown") return "";
  const args = words.slice(1);
  return isWindows
    ? (windowsArguments(args, "t c d m").value("c") ?? "")
    : unixArguments(args, "-t").operands.slice(1).join(" ");
}

function expectLoss(reboot: Reboot, hasPython: boolean): Edit | undefined {
  const { step, sequel } = reboot;
  const own = valueAt(step.task.node, "ignore_unreachable");
  if ((own && !isTrue(step.keyword("ignore_unreachable"))) || step.runsOn !== "host") return undefined;
  const keywords = own ? [] : ["ignore_unreachable: true"];
  if (sequel.startsWith("wait")) return MapEditor.ofTask(step)?.add(keywords);
  if (reboot.seenDown) return undefined;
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
