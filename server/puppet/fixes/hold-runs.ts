import type { Fix } from "../../model/finding.ts";
import type { SourceFile } from "../../text/source-file.ts";
import { type Edit, insertion } from "../../text/span.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { manifestAt } from "../project/outline.ts";
import type { Run } from "../run/run.ts";
import type { StepEffect } from "../run/step.ts";
import { type Block, type Expression, walk } from "../syntax/ast.ts";
import { type Addition, editExec, placeBeside } from "./command-text.ts";
import { addReference, indentAt } from "./edits.ts";
import { HOLD_SCRIPT } from "./hold-script.ts";

const HOLD = "/usr/local/sbin/puppet-hold";
const REFERENCE = `File['${HOLD}']`;

/** Runs an exec's detached upgrades through a script that holds the agent's locks, and declares that script. */
export function holdRuns(run: Run, resource: Resource, upgrades: readonly StepEffect[]): Fix[] {
  const { workspace } = run.project;
  const file = workspace.file(resource.at.path);
  const additions = upgrades.map((upgrade) => prefixFor(resource.subject, upgrade));
  if (!file || resource.type !== "exec" || !additions.every((it) => it !== undefined)) return [];
  const requires = resource.ownAttribute("require");
  // Where `require` can't be added to, it is enough that the script is declared first.
  const command = editExec(file, resource, additions, resource.settings.has("require") ? [] : [["require", REFERENCE]]);
  const reference = (requires && addReference(file, requires, REFERENCE)) ?? [];
  const declaration = declareScript(file, manifestAt(workspace, file.path).body, resource);
  if (!command || !declaration) return [];
  return [{ title: "Keep runs out while the agent is upgraded", edits: [declaration, ...reference, ...command] }];
}

function prefixFor(line: string, { command, attribute, platform }: StepEffect): Addition | undefined {
  if (command?.dialect !== "sh" || attribute !== "command" || platform === "windows") return undefined;
  return placeBeside(line, command, { word: command.words[0] ?? "", side: "before", text: `${HOLD} ` }, [
    HOLD,
    ...command.words,
  ]);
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
