import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { compareVersions } from "../../server/base/versions/version.ts";
import { groupBy } from "../../upgrade/base/collections.ts";
import { shellWord } from "../../upgrade/host/quote.ts";
import {
  commandFor,
  leftOutByCause,
  type Plan,
  type PlannedHost,
  safeguardOf,
  type Wave,
} from "../../upgrade/model/plan.ts";
import { type HostReport, isFailure, isSuccess, outcomeWord, type Report, tally } from "../../upgrade/model/report.ts";
import { actionOf, flagOf, type Options, optionsOf, VERBS } from "../../upgrade/model/request.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import { timetableOf } from "../../upgrade/model/timetable.ts";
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
  const master = plan.masterVersion === null ? "" : `, whose master runs ${plan.masterVersion}`;
  const lines = [
    `${goalOf(request)} over ${plan.connection.name}${master}: ${tally(plan.hosts)}.`,
    `  ${optionsLine(optionsOf(request))}`,
  ];
  const labels = new Map(plan.hosts.map((host) => [host.id, labelOf(host)]));
  for (const [index, { hosts }] of waves.slice(0, WAVES_SHOWN).entries())
    lines.push(
      `  ${waveName(waves, index)}: ${someOf(
        hosts.map((id) => labels.get(id) ?? id),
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
  const timetable = timetableOf(plan, Date.now());
  lines.push(
    ...[safeguardOf(plan), ...timetable.sentences].flatMap((sentence) => (sentence ? `  ${sentence}` : [])),
    ...plan.notes.map((note) => `  Note: ${note}`),
    ...[...(plan.warnings ?? []), timetable.warning].flatMap((warning) => (warning ? `  Warning: ${warning}` : [])),
    ...plan.objections.map((objection) => `  Needs --force: ${objection}`),
  );
  return fitted(lines.map(printable), width);
}

/** Such as "Upgrade to 3008.4". */
export function goalOf(request: Plan["request"]): string {
  const own = request.orchestration ?? request.playbook;
  if (request.rollbackOf !== undefined) return `Roll back run ${request.rollbackOf}`;
  const what = own === undefined ? VERBS[actionOf(request)] : `Run ${own}`;
  return request.to ? `${what} to ${request.to}` : what;
}

function labelOf({ id, from, own, newId }: PlannedHost): string {
  return `${id} (${from}${own ? ` to ${own.to}` : ""}${newId === undefined ? "" : `, as ${newId}`})`;
}

function optionsLine(options: Options): string {
  return `Options: ${typedOptions(options) || "the defaults."}`;
}

/** As they would be typed. */
export function typedOptions(options: Options): string {
  const words = Object.entries(options).map(([key, value]) => {
    if (typeof value !== "boolean")
      return [value]
        .flat()
        .map((each) => `${flagOf(key)} ${shellWord(String(each))}`)
        .join(" ");
    return value ? flagOf(key) : flagOf(`no-${key}`);
  });
  return words.join(" ");
}

export function reportText(report: Report, width: number): string {
  const { run, options, hosts } = report;
  const rows = hosts.map((host) => [
    host.id,
    host.from ?? "-",
    host.running ?? "-",
    outcomeWord(host),
    host.reason ?? "",
  ]);
  const tints = hosts.map(tintOf);
  const end = [optionsLine(options), `Run ${run}: ${tally(hosts)}.`, ...remarksOn(report)];
  return `${hostTable(["HOST", "FROM", "RUNNING", "OUTCOME", "REASON"], rows, tints, width)}\n${fitted(end.map(printable), width)}`;
}

export function tintOf({ outcome }: HostReport): (text: string) => string {
  return isSuccess(outcome) ? colors.green : isFailure(outcome) ? colors.red : colors.yellow;
}

/** What a report says besides its hosts. */
export function remarksOn({ run, action, halted, incomplete, afterOwed }: Report): string[] {
  const debts = [...groupBy(afterOwed, ({ reason }) => reason)].map(
    ([reason, hosts]) => `--after is still owed to ${hosts.map(({ id }) => id).join(", ")}. ${reason}`,
  );
  return [
    ...(halted ? [`Halted: ${halted}`] : []),
    ...(incomplete ? [`The target may hold more hosts. ${incomplete.reason}`] : []),
    ...debts,
    ...(debts.length > 0 ? [`To run it: ${commandFor("resume", { run, request: { action } })}`] : []),
  ];
}

export function rescueText(hosts: readonly RescuedHost[], width: number): string {
  const rows = hosts.map(({ id, running, outcome, reason }) => [id, running ?? "-", outcome, reason]);
  const tints = hosts.map(({ outcome }) => (outcome === "rescued" ? colors.green : colors.red));
  return hostTable(["HOST", "RUNNING", "OUTCOME", "REASON"], rows, tints, width);
}

/** `tints` gives each row's outcome its colour. The reason wraps in its column, or below the row if that is narrow. */
export function hostTable(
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
