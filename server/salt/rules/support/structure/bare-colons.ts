import type { Problem } from "../../../../model/finding.ts";
import { nodesAt } from "../../../../syntax/jinja/syntax/walk.ts";
import type { Declaration } from "../../../compile/model.ts";
import { templateOf } from "../../../render/template.ts";
import type { Subject } from "../file-rule.ts";
import { holdsStates } from "./certain-problems.ts";
import { isBlank, REFUSED } from "./shapes.ts";

/**
 * The functions whose only arguments stand in one `if` with no `else`. Its author expects the condition to fail somewhere.
 * A chain of branches is another matter: it lists the hosts that the file is meant for.
 */
export function bareColons(subject: Subject): Problem[] {
  return subject.documents
    .filter(holdsStates)
    .flatMap(({ declarations }) => declarations.flatMap((declaration) => problemOf(declaration, subject) ?? []));
}

function problemOf({ document, moduleEntry, module, fun }: Declaration, { workspace }: Subject): Problem | undefined {
  if (moduleEntry?.key.kind !== "scalar" || !isBlank(moduleEntry.value)) return undefined;
  const { key } = moduleEntry;
  const at = key.text === `${module}.${fun}` ? document.rendering.map.exact(key) : undefined;
  if (at?.path !== document.path) return undefined;
  const { text, body } = templateOf(workspace, at.path);
  const next = at.end + (/^:\s*/.exec(text.slice(at.end))?.[0].length ?? 0);
  const branching = nodesAt(body, next + 1).findLast(({ kind, start }) => kind === "if" && start === next);
  if (branching?.kind !== "if" || branching.branches.length > 1 || !branching.close) return undefined;
  const { open, close, branches } = branching;
  const [, indent] = /^\s*\n( +)- /.exec(text.slice(open.end)) ?? [];
  // More arguments may follow in branches of their own, or from a macro.
  const goesOn = /^(\s|#.*|\{[%#].*?[%#]\})*?(\n +[-[]|\{\{.*\}\}[ \t]*(\n|$))/.test(text.slice(close.end));
  const isTaken = document.rendering.map.segments.some(
    ({ source }) => source.path === at.path && open.end <= source.start && source.end <= close.start,
  );
  if (indent === undefined || goesOn || isTaken) return undefined;
  const test = branches[0]?.test;
  const condition = text.slice(test?.start, test?.end).replace(/\s+/g, " ");
  const closer = text.slice(close.start, close.end);
  const lead = /[ \t]*$/.exec(text.slice(open.end, close.start))?.[0] ?? "";
  const edit = {
    at: { ...at, start: close.start, end: close.start },
    text: `${closer.replace("endif", "else")}\n${indent}[]\n${lead}`,
  };
  return {
    at,
    severity: "warning",
    message: `Where "${condition}" doesn't hold, "${key.text}" ends in a colon with no arguments, ${REFUSED}. Add an "else" with "[]", or move the whole state into the branch.`,
    fixes: [{ title: "Run it with no arguments elsewhere", edits: [edit], mends: true, isGuess: true }],
  };
}
