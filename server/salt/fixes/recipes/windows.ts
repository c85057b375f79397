import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Plan } from "../../../model/fix.ts";
import { valueAt, type YamlEntry } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { textArgument } from "../../effects/arguments.ts";
import { isWindowsInstaller } from "../../effects/effects.ts";
import { spliceCommand } from "../edit/command-text.ts";
import { attempt } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { folded, outsideTags } from "../edit/scalars.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import { recastAsCommand } from "./defer.ts";
import { isFollowedWhenLast, STILL_FOLLOWED } from "./platforms.ts";
import { DOES_MORE, isReplaceable } from "./replaceable.ts";

/** schtasks refuses a longer command. */
const MAX_TASK_LENGTH = 261;
const UNQUOTABLE = "The command can't be quoted safely for schtasks.";

/** Runs Salt's installer from a task, as SYSTEM, after a pause in which the job returns. */
export function installThroughTask(target: FixTarget): Plan {
  const { step, everywhere } = target;
  const { state } = step;
  return attempt(step.workspace, "Run the installer from a SYSTEM task, as the last state", (patch) => {
    refuseInUnknownLoop(patch, target);
    const command = orRefuse(
      state.module === "cmd" && step.effects.find(isWindowsInstaller)?.command,
      "Only a command of a cmd state can be handed to a task.",
    );
    refuseUnless(isReplaceable(step) && step.effects.length === 1, DOES_MORE);
    refuseUnless(!isFollowedWhenLast(everywhere), STILL_FOLLOWED);
    const typed = patch.source(state.nameDocument).valueOf(state.nameNode).trim();
    // A line for cmd goes into the task as it was typed; one for PowerShell is rebuilt from its words.
    const isCmdLine = command.dialect === "cmd" && step.commands.length === 1 && command.wrappers.length === 0;
    refuseUnless(isCmdLine || (typed === state.name.trim() && !command.words.some(hasUnknown)), UNQUOTABLE);
    const line = isCmdLine ? typed : command.words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
    const directory = state.arguments.get("cwd");
    const enter = directory ? `cd /d "${patch.source(step.document).valueOf(directory.value)}" & ` : "";
    refuseUnless(!/['\n]/.test((enter + line).replace(/\{\{.*?\}\}/g, "")), UNQUOTABLE);
    // schtasks turns single quotes into double ones.
    const task = `cmd /c ping -n 16 127.0.0.1 >nul & ${outsideTags(enter + line, (piece) => piece.replaceAll('"', "'"))}`;
    refuseUnless(
      command.words.join(" ").length + (textArgument(state, "cwd")?.length ?? 0) + 50 <= MAX_TASK_LENGTH,
      "The command is too long for a task of schtasks.",
    );
    const name = "salt-minion-upgrade";
    const create = `schtasks /create /f /tn ${name} /ru SYSTEM /sc once /st 00:00`;
    // Without /i, a task that schtasks made doesn't start on battery.
    recastAsCommand(patch, target, [
      "# The installer stops the minion and its children, so a task runs it.",
      ...folded("name", [create, `/tr "${task}"`, `&& schtasks /run /tn ${name} /i`]),
    ]);
  });
}

export function addSystemAccount(target: FixTarget): Plan {
  const { step } = target;
  return attempt(step.workspace, "Run the task as SYSTEM", (patch) => {
    const { range, script } = orRefuse(step.effects.find(({ lacksAccount }) => lacksAccount)?.command);
    const text = script ? orRefuse(step.workspace.file(script.path)).text : step.state.name;
    const { start, end } = script?.range ?? range;
    const create = orRefuse(/[/-]create\b/i.exec(text.slice(start, end)), "The task is not made by schtasks /create.");
    const at = start + create.index + create[0].length;
    if (script) patch.edit(script.path, { start: at, end: at }, " /ru SYSTEM");
    else spliceCommand(patch, target, [{ start: at, end: at, text: " /ru SYSTEM" }]);
  });
}

export function useScheduler(workspace: Workspace, document: SlsDocument, { key, value }: YamlEntry): Plan {
  return attempt(workspace, "Install through the task scheduler", (patch) => {
    const present = valueAt(value, "use_scheduler");
    const source = patch.source(document);
    if (present) patch.replace(document, orRefuse(present.end > present.start && present), "True");
    else {
      const first = orRefuse(value.kind === "map" && !value.flow && value.entries[0]);
      const { end } = source.block(key, value);
      patch.edit(
        source.path,
        { start: end, end },
        `\n${" ".repeat(source.block(first.key, first.value).indent)}use_scheduler: True`,
      );
    }
  });
}
