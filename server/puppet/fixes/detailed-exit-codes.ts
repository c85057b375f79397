import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, insertion } from "../../base/text/span.ts";
import type { Plan } from "../../model/fix.ts";
import { type Command, readScript } from "../../syntax/commands/read.ts";
import type { Resource } from "../evaluate/catalog.ts";
import type { Run } from "../run/run.ts";
import { type Addition, editExec, placeBeside } from "./command-text.ts";
import { addAttributes, type NewAttribute, replacement } from "./edits.ts";
import { COMMAND_UNEDITABLE, COMMAND_VARIES } from "./refusals.ts";
import { settledCommand } from "./shared-text.ts";

const TITLE = 'Make "puppet apply" fail when a resource fails';
const STATUS_UNCLEAR = { reason: "A wrapper, a here-document or a later test of the status could undo the edit." };
const OWN_RETURNS = { reason: 'The exec sets "returns" in a way that Belay can\'t add to.' };
const FLAG = "--detailed-exitcodes";
const SUCCESSES = "[0, 2]";
const CHANGES_ARE_FINE = " || test $? -eq 2";
/** Past any other wrapper the status that follows the command line may not be that of `puppet apply`. */
const PLAIN_WRAPPERS = ["sudo", "env", "time", "timeout", "nice", "ionice", "command", "bundle"];

export function detailedInScript(file: SourceFile, command: Command): Plan[] {
  const edits = inShell(file.text, command)?.map(({ offset, text }) => insertion(file.path, offset, text));
  return edits ? [{ title: TITLE, edits }] : [STATUS_UNCLEAR];
}

export function detailedInExec(run: Run, resource: Resource, commands: readonly Command[]): Plan[] {
  const file = run.project.workspace.file(resource.at.path);
  const [command] = commands;
  if (!file || !command || !/\bapply\b/.test(settledCommand(run, resource))) return [COMMAND_VARIES];
  const line = resource.subject;
  const standsAlone = readScript(line, { dialect: command.dialect }).commands.length === 1;
  const each = standsAlone ? [] : commands.map((it) => inShell(line, it));
  const edits = standsAlone
    ? withReturns(file, resource, command)
    : each.every((it) => it !== undefined) && editExec(file, resource, each.flat());
  return edits
    ? [{ title: TITLE, edits }]
    : [standsAlone && resource.settings.has("returns") ? OWN_RETURNS : COMMAND_UNEDITABLE];
}

function withReturns(file: SourceFile, resource: Resource, command: Command): Edit[] | undefined {
  const accepted = resource.texts("returns");
  // PowerShell turns every failure into 1.
  if (command.dialect === "powershell" || !accepted.every((code) => code === "0" || code === "2")) return undefined;
  const own = resource.ownAttribute("returns");
  if (own && !["array", "literal", "string"].includes(own.value.kind)) return undefined;
  const isSet = accepted.includes("0") && accepted.includes("2");
  const edits = addFlag(file, resource, command, own || isSet ? [] : [["returns", SUCCESSES]]);
  return edits && own && !isSet ? [...edits, replacement(file, own.value, SUCCESSES)] : edits;
}

function addFlag(file: SourceFile, resource: Resource, command: Command, added: NewAttribute[]): Edit[] | undefined {
  const written = resource.ownAttribute("command")?.value;
  if (written?.kind === "array" && resource.body) {
    const apply = written.items.find(({ start, end }) => /^["']?apply["']?$/.test(file.text.slice(start, end)));
    return apply && [insertion(file.path, apply.end, `, '${FLAG}'`), ...addAttributes(file, resource.body, added)];
  }
  const line = resource.subject;
  const afterApply = flagFor(line, command);
  const edits = afterApply && editExec(file, resource, [afterApply], added);
  // Where "apply" comes out of a variable, the flag goes at the end.
  const endsLine = afterApply && isPlain(command) && command.range.end === line.length && !line.includes("<<");
  return edits ?? (endsLine ? editExec(file, resource, [{ offset: line.length, text: ` ${FLAG}` }], added) : undefined);
}

function isPlain({ wrappers }: Command): boolean {
  return wrappers.every((it) => PLAIN_WRAPPERS.includes(it));
}

function inShell(line: string, command: Command): Addition[] | undefined {
  const { start, end } = command.range;
  const flag = flagFor(line, command);
  if (!flag || command.dialect !== "sh" || !isPlain(command) || line.slice(start, end).includes("<<")) return undefined;
  if (seeksDetail(line.slice(end))) return undefined;
  const before = line.slice(0, start).replaceAll("\\\n", "").trimEnd();
  const bindsTighter = /(&&|[|!])$/.test(before) || /^[ \t]*\|(?!\|)/.test(line.slice(end));
  if (!bindsTighter) return [flag, { offset: end, text: CHANGES_ARE_FINE }];
  return [{ offset: start, text: "{ " }, flag, { offset: end, text: `${CHANGES_ARE_FINE}; }` }];
}

/** Whether what follows compares the status with a detailed one, which `|| test` would take away. */
function seeksDetail(rest: string): boolean {
  const [next = ""] = rest.replace(/^[;\s]+/, "").split("\n");
  const kept = /^(?:local +)?(\w+)=\$\?/.exec(next)?.[1];
  const status = `"?\\$\\{?${kept ?? "\\?"}\\}?"?`;
  return new RegExp(`${status} +(-eq|-ne|[=!]?=) +"?[246]\\b|case +${status} `).test(kept ? rest : next);
}

function flagFor(line: string, command: Command): Addition | undefined {
  return placeBeside(
    line,
    command,
    { word: "apply", side: "after", text: ` ${FLAG}` },
    command.words.toSpliced(2, 0, FLAG),
  );
}
