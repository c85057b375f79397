import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { compareVersions } from "../../server/base/versions/version.ts";
import { shellWord } from "../../upgrade/host/quote.ts";
import { leftOutByCause, type Plan, type Wave } from "../../upgrade/model/plan.ts";
import { isFailure, isSuccess, outcomeWord, type Report, tally } from "../../upgrade/model/report.ts";
import { flagOf, type Options, optionsOf } from "../../upgrade/model/request.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import { deadlineOf } from "../../upgrade/rollout/options.ts";
import { colors } from "../shared/terminal.ts";
import { fitted, wrap } from "../shared/wrap.ts";

const WAVES_SHOWN = 12;
const WIDEST_COLUMN = 48;
const NARROWEST_REASON = 30;

export function waveName(waves: readonly Wave[], index: number): string {
  const kind = waves[index]?.kind;
  return `Wave ${index + 1} of ${waves.length}${kind === "batch" ? "" : ` (${kind})`}`;
}

/** Pads each column but the last. Cells must be printable already. */
export function aligned(rows: readonly (readonly string[])[]): string[][] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, Math.min(row[column]?.length ?? 0, WIDEST_COLUMN)), 0),
  );
  return rows.map((row) =>
    row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell)),
  );
}

export function planText(plan: Plan, width: number): string {
  const { request, waves, steps } = plan;
  const own = request.orchestration ?? request.playbook;
  const what = own === undefined ? "Upgrade" : `Run ${own}`;
  const master = plan.masterVersion === null ? "" : `, whose master runs ${plan.masterVersion}`;
  const lines = [
    `${what}${request.to ? ` to ${request.to}` : ""} over ${plan.connection.name}${master}: ${tally(plan.hosts)}.`,
    `  ${optionsLine(optionsOf(request))}`,
  ];
  const from = new Map(plan.hosts.map((host) => [host.id, host.from]));
  for (const [index, { hosts }] of waves.slice(0, WAVES_SHOWN).entries())
    lines.push(
      `  ${waveName(waves, index)}: ${someOf(
        hosts.map((id) => `${id} (${from.get(id)})`),
        8,
      )}`,
    );
  if (waves.length > WAVES_SHOWN) lines.push(`  and ${counted(waves.length - WAVES_SHOWN, "more wave")}`);
  for (const step of steps)
    lines.push(`  Step ${step.id}: ${step.function}${step.target === undefined ? "" : ` on ${step.target}`}`);
  const newer = plan.hosts.filter(
    ({ outcome, from }) => outcome === "planned" && compareVersions(request.to ?? "", from ?? "") < 0,
  );
  if (newer.length > 0) lines.push(`  This is a downgrade for ${someOf(newer.map(({ id }) => id))}.`);
  for (const { outcome, ids, sentence } of leftOutByCause(plan))
    lines.push(`  Left out, ${outcome}: ${someOf(ids)}. ${sentence}`);
  if (own === undefined && request.rollback !== false && waves.length > 0)
    lines.push(
      `  A host whose new version doesn't work within ${deadlineOf(request)} s puts the old one back by itself.`,
    );
  lines.push(
    ...plan.notes.map((note) => `  Note: ${note}`),
    ...(plan.warnings ?? []).map((warning) => `  Warning: ${warning}`),
    ...plan.objections.map((objection) => `  Needs --force: ${objection}`),
  );
  return fitted(lines.map(printable), width);
}

/** As they would be typed. */
function optionsLine(options: Options): string {
  const words = Object.entries(options).map(([key, value]) => {
    if (typeof value !== "boolean")
      return [value]
        .flat()
        .map((each) => `${flagOf(key)} ${shellWord(String(each))}`)
        .join(" ");
    return value ? flagOf(key) : flagOf(`no-${key}`);
  });
  return `Options: ${words.join(" ") || "the defaults."}`;
}

export function reportText({ run, options, halted, incomplete, hosts }: Report, width: number): string {
  const rows = hosts.map((host) => [
    host.id,
    host.from ?? "-",
    host.running ?? "-",
    outcomeWord(host),
    host.reason ?? "",
  ]);
  const tints = hosts.map(({ outcome }) =>
    isSuccess(outcome) ? colors.green : isFailure(outcome) ? colors.red : colors.yellow,
  );
  const end = [
    optionsLine(options),
    `Run ${run}: ${tally(hosts)}.`,
    ...(halted ? [`Halted: ${halted}`] : []),
    ...(incomplete ? [`The target may hold more hosts. ${incomplete.reason}`] : []),
  ];
  return `${hostTable(["HOST", "FROM", "RUNNING", "OUTCOME", "REASON"], rows, tints, width)}\n${fitted(end.map(printable), width)}`;
}

export function rescueText(hosts: readonly RescuedHost[], width: number): string {
  const rows = hosts.map(({ id, running, outcome, reason }) => [id, running ?? "-", outcome, reason]);
  const tints = hosts.map(({ outcome }) => (outcome === "rescued" ? colors.green : colors.red));
  return hostTable(["HOST", "RUNNING", "OUTCOME", "REASON"], rows, tints, width);
}

/** `tints` gives each row's outcome its colour. The reason wraps in its column, or below the row if that is narrow. */
function hostTable(
  header: readonly string[],
  rows: readonly string[][],
  tints: readonly ((text: string) => string)[],
  width: number,
): string {
  const outcome = header.indexOf("OUTCOME");
  const [head = [], ...body] = aligned([header, ...rows.map((row) => row.map(printable))]);
  const margin = head.slice(0, -1).reduce((sum, cell) => sum + cell.length + 2, 0);
  const lines = body.flatMap((row, index) => {
    const cells = row.slice(0, -1).map((cell, column) => (column === outcome ? tints[index]?.(cell) : cell));
    const reason = row.at(-1) ?? "";
    const longest = reason.split(" ").reduce((most, word) => Math.max(most, word.length), NARROWEST_REASON);
    if (margin + Math.min(longest, reason.length) > width)
      return [cells.join("  ").trimEnd(), ...(reason ? wrap(`  ${reason}`, width, "  ") : [])];
    const [first, ...others] = wrap(reason, width - margin, "");
    return [[...cells, first].join("  ").trimEnd(), ...others.map((line) => " ".repeat(margin) + line)];
  });
  return `${[colors.bold(head.join("  ")), ...lines].join("\n")}\n`;
}
