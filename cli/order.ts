import type { Span } from "../server/base/text/span.ts";
import { counted, printable } from "../server/base/text/words.ts";
import type { Workspace } from "../server/base/workspace/workspace.ts";
import type { Obstacle } from "../server/salt/report/obstacles.ts";
import { type OrderReport, reasonOf, reportOrder, type Step } from "../server/salt/report/order.ts";
import { Failure } from "./shared/failure.ts";
import { shownPath } from "./shared/session.ts";
import { colors, printJson } from "./shared/terminal.ts";

/** A longer id or name pushes the rest of its own line aside, and no other. */
const WIDEST_COLUMN = 48;

/** Prints the order in which Salt runs these SLS names. As for `state.apply`, commas separate names too. */
export function order(workspace: Workspace, names: string[], options: { format: "text" | "json" }): number {
  const report = reportOrder(
    workspace,
    names.flatMap((name) => name.split(",")),
  );
  if (typeof report === "string") throw new Failure(report);
  const placeOf = ({ path, start }: Span): { path: string; line: number } => ({
    path: shownPath(path),
    line: (workspace.file(path)?.position(start).line ?? 0) + 1,
  });
  const described = ({ at, message }: Obstacle): string => `${placeOf(at).path}:${placeOf(at).line}: ${message}`;
  const refusal = report.obstacles.find(({ refuses }) => refuses);
  if (refusal) throw new Failure(`Salt ${report.series} would not run this: ${described(refusal)}`);
  const notes = [...new Set(report.obstacles.map(described))];
  for (const note of [...notes, ...assumptionsOf(report)]) process.stderr.write(`${printable(note)}\n`);
  if (options.format === "text") process.stdout.write(textOf(report));
  else {
    const plain = ({ at, ...step }: Step): object => ({ ...step, ...placeOf(at) });
    const { states, listeners, series, hosts, guessed } = report;
    printJson({ states: states.map(plain), listeners: listeners.map(plain), series, hosts, guessed, notes });
  }
  return 0;
}

function assumptionsOf({ otherHosts, guessed }: OrderReport): string[] {
  return [
    ...(otherHosts.length > 0
      ? [`The run differs on ${otherHosts.join(", ")} hosts; choose a host with --grains.`]
      : []),
    ...(guessed ? ["Some data is not known, so defaults were taken; give it with --pillar and --grains."] : []),
  ];
}

function textOf({ states, listeners, series, hosts, otherHosts }: OrderReport): string {
  const steps = [...states, ...listeners];
  const cellsOf = ({ id, name, function: fun, sls }: Step): string[] =>
    [name === id ? id : `${id}: ${name}`, fun, sls].map(oneLine);
  const rows = steps.map(cellsOf);
  const widths = [0, 1].map((column) =>
    Math.min(
      WIDEST_COLUMN,
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ),
  );
  const digits = String(steps.length).length;
  const lines = steps.flatMap((step, index) => {
    const [label = "", fun = "", sls = ""] = rows[index] ?? [];
    const heading = index === states.length ? ["Then, if what they listen to changed:"] : [];
    const reason = step.pulledBy ? [`${" ".repeat(digits + 4)}${colors.yellow(printable(reasonOf(step)))}`] : [];
    const number = String(index + 1).padStart(digits);
    return [
      ...heading,
      `${colors.dim(number)}  ${label.padEnd(widths[0] ?? 0)}  ${fun.padEnd(widths[1] ?? 0)}  ${colors.dim(sls)}`,
      ...reason,
    ];
  });
  const where = otherHosts.length > 0 ? ` on ${hosts.join(", ")} hosts` : "";
  return `${[...lines, `${counted(states.length, "state")}, in the order of Salt ${series}${where}.`].join("\n")}\n`;
}

/** The first line of a name that is a whole script. */
function oneLine(text: string): string {
  return printable(text.trim().replace(/\n.*/s, " …"));
}
