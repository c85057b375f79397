import { hasUnknown } from "../../base/text/unknown.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Fix } from "../../model/finding.ts";
import { valueAt, type YamlEntry } from "../../syntax/yaml/node.ts";
import type { SlsDocument } from "../compile/model.ts";
import { textArgument } from "../effects/arguments.ts";
import { isWindowsInstaller } from "../effects/effects.ts";
import type { Fault } from "../rules/step-rule.ts";
import { needsOwnSource } from "./bystanders.ts";
import { recastAsCommand } from "./defer.ts";
import { isFollowedWhenLast } from "./forms.ts";
import { attempt } from "./patch.ts";
import { upgradeUnit } from "./remedies.ts";
import { isReplaceable } from "./replaceable.ts";
import { folded, outsideTags } from "./scalars.ts";
import { need } from "./source.ts";
import { spliceCommand } from "./splice.ts";

/** schtasks refuses a longer command. */
const MAX_TASK_LENGTH = 261;

/** Runs Salt's installer from a task, as SYSTEM, after a pause in which the job returns. */
export function installThroughTask(fault: Fault): Fix | undefined {
  const { step, everywhere } = fault;
  const { state } = step;
  return attempt(step.workspace, "Run the installer from a SYSTEM task, as the last state", (patch) => {
    needsOwnSource(patch, fault);
    const command = need(step.effects.find(isWindowsInstaller)?.command);
    need(state.module === "cmd" && isReplaceable(step) && step.effects.length === 1 && !isFollowedWhenLast(everywhere));
    const typed = patch.source(state.nameDocument).valueOf(state.nameNode).trim();
    // A line for cmd goes into the task as it was typed; one for PowerShell is rebuilt from its words.
    const isCmdLine = command.dialect === "cmd" && step.commands.length === 1 && command.wrappers.length === 0;
    need(isCmdLine || (typed === state.name.trim() && !command.words.some(hasUnknown)));
    const line = isCmdLine ? typed : command.words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
    const directory = state.arguments.get("cwd");
    const enter = directory ? `cd /d "${patch.source(step.document).valueOf(directory.value)}" & ` : "";
    need(!/['\n]/.test((enter + line).replace(/\{\{.*?\}\}/g, "")));
    // schtasks turns single quotes into double ones.
    const task = `cmd /c ping -n 16 127.0.0.1 >nul & ${outsideTags(enter + line, (piece) => piece.replaceAll('"', "'"))}`;
    need(command.words.join(" ").length + (textArgument(state, "cwd")?.length ?? 0) + 50 <= MAX_TASK_LENGTH);
    const name = upgradeUnit("salt-minion");
    const create = `schtasks /create /f /tn ${name} /ru SYSTEM /sc once /st 00:00`;
    recastAsCommand(patch, fault, folded("name", [create, `/tr "${task}"`, `&& schtasks /run /tn ${name}`]));
  });
}

export function addSystemAccount(fault: Fault): Fix | undefined {
  const { step } = fault;
  return attempt(step.workspace, "Run the task as SYSTEM", (patch) => {
    const { range, script } = need(step.effects.find(({ lacksAccount }) => lacksAccount)?.command);
    const text = script ? need(step.workspace.file(script.path)).text : step.state.name;
    const { start, end } = script?.range ?? range;
    const create = need(/[/-]create\b/i.exec(text.slice(start, end)));
    const at = start + create.index + create[0].length;
    if (script) patch.edit(script.path, { start: at, end: at }, " /ru SYSTEM");
    else spliceCommand(patch, fault, [{ start: at, end: at, text: " /ru SYSTEM" }]);
  });
}

export function useScheduler(workspace: Workspace, document: SlsDocument, { key, value }: YamlEntry): Fix | undefined {
  return attempt(workspace, "Install through the task scheduler", (patch) => {
    const present = valueAt(value, "use_scheduler");
    const source = patch.source(document);
    if (present) patch.replace(document, need(present.end > present.start && present), "True");
    else {
      const first = need(value.kind === "map" && !value.flow && value.entries[0]);
      const { end } = source.block(key, value);
      patch.edit(
        source.path,
        { start: end, end },
        `\n${" ".repeat(source.block(first.key, first.value).indent)}use_scheduler: True`,
      );
    }
  });
}
