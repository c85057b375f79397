import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, insertion } from "../../base/text/span.ts";
import type { Plan } from "../../model/fix.ts";
import { type Command, readScript } from "../../syntax/commands/read.ts";
import { fileName } from "../../syntax/commands/words/paths.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { manifestAt } from "../project/outline.ts";
import type { Run } from "../run/run.ts";
import type { StepEffect } from "../run/step.ts";
import { type Block, type Expression, walk } from "../syntax/ast.ts";
import { type Addition, editExec, placeBeside } from "./command-text.ts";
import { addReference, indentAt } from "./edits.ts";
import { HOLD_SCRIPT } from "./hold-script.ts";
import { COMMAND_UNEDITABLE, COMMAND_VARIES } from "./refusals.ts";
import { settledCommand } from "./shared-text.ts";

const HOLD = "/usr/local/sbin/puppet-hold";
const SCRIPT_CALL = /(?<![\w/.-])(?:(?:[\w/]*\/)?(?:ba|da)?sh +)?(\/[\w./-]+)/g;
const REFERENCE = `File['${HOLD}']`;

/** Runs an exec's detached upgrades through a script that holds the agent's locks, and declares that script. */
export function holdRuns(run: Run, resource: Resource, upgrades: readonly StepEffect[]): Plan[] {
  const { workspace } = run.project;
  const file = workspace.file(resource.at.path);
  const additions = upgrades.map((upgrade) => prefixFor(run, resource.subject, upgrade));
  if (!file || resource.type !== "exec" || !additions.every((it) => it !== undefined))
    return [{ reason: "Only a Unix shell command that an exec detaches can be put under the lock." }];
  const settled = settledCommand(run, resource);
  if (!additions.every(({ offset }) => isWrittenOut(resource.subject.slice(offset), settled))) return [COMMAND_VARIES];
  const distinct = additions.filter(({ offset }, index) => offset !== additions[index - 1]?.offset);
  const requires = resource.ownAttribute("require");
  // Where `require` can't be added to, it is enough that the script is declared first.
  const command = editExec(file, resource, distinct, resource.settings.has("require") ? [] : [["require", REFERENCE]]);
  const reference = (requires && addReference(file, requires, REFERENCE)) ?? [];
  const declaration = declareScript(file, manifestAt(workspace, file.path).body, resource);
  if (!command || !declaration) return [COMMAND_UNEDITABLE];
  return [{ title: "Keep runs out while the agent is upgraded", edits: [declaration, ...reference, ...command] }];
}

/** What a caller hands in as a whole may as well be a run of Puppet, which the script would keep out. */
function isWrittenOut(held: string, settled: string): boolean {
  const program = /^(?:\S*\b(?:ba|da)?sh +)?([^\s'";&|]+)/.exec(held)?.[1] ?? "";
  return settled.includes(fileName(program)) || /\b(install|update|upgrade)\b/.test(settled);
}

function prefixFor(run: Run, line: string, upgrade: StepEffect): Addition | undefined {
  const { command, attribute, platform } = upgrade;
  if (command?.dialect !== "sh" || attribute !== "command" || platform === "windows") return undefined;
  const place = { word: command.words[0] ?? "", side: "before", text: `${HOLD} ` } as const;
  return placeBeside(line, command, place, [HOLD, ...command.words]) ?? prefixOfScript(run, line, command);
}

/** An upgrade in a script is held with the whole script, if the exec detaches that and the script waits for it. */
function prefixOfScript({ files }: Run, line: string, { wrappers }: Command): Addition | undefined {
  for (const { index, 1: path = "" } of line.matchAll(SCRIPT_CALL)) {
    const script = files.scriptAt(path);
    if (!script || !wrappers.includes(fileName(path).toLowerCase())) continue;
    const held = readScript(`${line.slice(0, index)}${HOLD} ${line.slice(index)}`, { dialect: "sh" });
    const isDetached = held.commands.some(({ words, timing }) => words[0] === HOLD && timing.attachment !== "inline");
    const own = readScript(script.text, { dialect: "sh" }).effects.filter(({ action }) => action === "upgrade");
    if (isDetached && own.length > 0 && own.every(({ attachment }) => attachment === "inline"))
      return { offset: index, text: `${HOLD} ` };
  }
  return undefined;
}

/** It goes above the exec's statement and that statement's comments, and is guarded, as other execs may need it too. */
function declareScript(file: SourceFile, manifest: Block, { at }: Resource): Edit | undefined {
  let statement: Expression | undefined;
  walk(manifest, (node, parent) => {
    const isStatement = parent === undefined || ["definition", "if", "case", "call"].includes(parent.kind);
    if (isStatement && node.start < at.start && at.end <= node.end) statement = node;
  });
  const indent = statement && indentAt(file, statement.start);
  if (!statement || indent === undefined) return undefined;
  let { line } = file.position(statement.start);
  while (line > 0 && file.line(line - 1).startsWith(`${indent}#`) && !file.line(line - 1).startsWith("#!")) line--;
  const step = indent.includes("\t") ? "\t" : "  ";
  const indented = (depth: number, text: string): string => (text ? `${indent}${step.repeat(depth)}${text}\n` : "\n");
  const lines = [
    indented(0, `unless defined(${REFERENCE}) {`),
    indented(1, `file { '${HOLD}':`),
    indented(2, "ensure  => file,"),
    indented(2, "owner   => 'root',"),
    indented(2, "mode    => '0755',"),
    indented(2, "content => @(SCRIPT),"),
    ...HOLD_SCRIPT.split("\n").map((text) => indented(3, text)),
    indented(3, "| SCRIPT"),
    indented(1, "}"),
    indented(0, "}"),
  ];
  return insertion(file.path, file.offset({ line, character: 0 }), `${lines.join("")}\n`);
}
