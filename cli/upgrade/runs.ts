// `belay runs`: what the journals say.

import { printable, someOf } from "../../server/base/text/words.ts";
import { SECOND } from "../../upgrade/base/clock.ts";
import { localTime, spokenDuration, spokenTime } from "../../upgrade/base/time.ts";
import { listRuns, readRun } from "../../upgrade/index.ts";
import type { HostState } from "../../upgrade/model/events.ts";
import { commandFor } from "../../upgrade/model/plan.ts";
import { outcomeWord, tally } from "../../upgrade/model/report.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";
import { print, printJson } from "../shared/terminal.ts";
import { fitted, widthOf } from "../shared/wrap.ts";
import { failing } from "./failure.ts";
import { markdownTable, markdownText } from "./markdown.ts";
import { aligned, goalOf, hostTable, remarksOn, tintOf, typedOptions, waveName } from "./text.ts";

type Format = "text" | "json" | "markdown";

interface Span {
  readonly startedAt?: number;
  readonly endedAt?: number;
}

export function printRuns(id: string | undefined, { format }: { readonly format: Format }): Promise<number> {
  return failing(() => {
    if (id === undefined) printList(listRuns(), format);
    else printRun(readRun(id), format);
    return 0;
  });
}

function printList(runs: readonly RunSummary[], format: Format): void {
  const header = ["Run", "Started", "What", "Target", "Connection", "State", "Hosts"];
  const rows = runs.map((run) => [
    run.plan.run,
    spokenTime(run.startedAt),
    goalOf(run.plan.request),
    targetOf(run, 3),
    run.plan.connection.name,
    stateOf(run),
    tally(run.report.hosts),
  ]);
  if (format === "json") printJson({ runs: runs.map(headOf) });
  else if (format === "markdown") print(markdownTable(header, rows));
  else if (runs.length === 0) print("Belay has made no run on this machine.\n");
  else {
    const table = aligned([header.map((name) => name.toUpperCase()), ...rows.map((row) => row.map(printable))]);
    print(table.map((row) => `${row.join("  ")}\n`).join(""));
  }
}

function printRun(run: RunSummary, format: Format): void {
  const { plan, report, waves } = run;
  const states = new Map(run.hosts.map((host) => [host.id, host]));
  const spans = waves.map(({ hosts }) => spanOf(hosts.flatMap((id) => states.get(id) ?? [])));
  if (format === "json") {
    printJson({
      ...headOf(run),
      ...report,
      waves: waves.map((wave, index) => ({ ...wave, ...timesOf(spans[index]) })),
      hosts: report.hosts.map((host) => ({ ...host, ...timesOf(states.get(host.id)) })),
    });
    return;
  }
  const facts = [
    ["Operator", plan.operator ?? "not recorded"],
    ["Target", targetOf(run, Number.POSITIVE_INFINITY)],
    ["Connection", plan.connection.name],
    ...(plan.request.retryOf === undefined ? [] : [["Retry of", plan.request.retryOf]]),
    ["Options", typedOptions(report.options) || "the defaults"],
    ["Started", spokenTime(run.startedAt)],
    [isOver(run) ? "Ended" : "Last entry", spokenTime(run.lastAt)],
    ["State", `${stateOf(run)}: ${tally(report.hosts)}`],
  ];
  const waveRows = waves.map(({ hosts }, index) => {
    const span = spans[index];
    return [
      waveName(waves, index),
      span?.startedAt ? spokenTime(span.startedAt) : "-",
      lengthOf(span),
      hosts.join(", "),
    ];
  });
  const hostHeader = ["Host", "From", "Running", "Outcome", "Took", "Reason"];
  const hostRows = report.hosts.map((host) => [
    host.id,
    host.from ?? "-",
    host.running ?? "-",
    outcomeWord(host),
    lengthOf(states.get(host.id)),
    host.reason ?? "",
  ]);
  const title = `Run ${plan.run}: ${goalOf(plan.request)}`;
  const isCutOff = stateOf(run) === "interrupted" && report.afterOwed.length === 0;
  const remarks = [...remarksOn(report), ...(isCutOff ? [`To go on: ${commandFor("resume", plan)}`] : [])];
  if (format === "markdown") {
    const blocks = [
      `## ${markdownText(title)}\n`,
      facts.map(([name, value = ""]) => `- **${name}:** ${markdownText(value)}\n`).join(""),
      ...remarks.map((remark) => `${markdownText(remark)}\n`),
      markdownTable(["Wave", "Started", "Took", "Hosts"], waveRows),
      markdownTable(hostHeader, hostRows),
    ];
    print(blocks.join("\n"));
    return;
  }
  const width = widthOf(process.stdout);
  const lines = (rows: readonly string[][]): string[] =>
    aligned(rows.map((row) => row.map(printable))).map((row) => `  ${row.join("  ")}`);
  const blocks = [
    fitted([printable(title), ...lines(facts)], width),
    fitted(lines(waveRows), width),
    hostTable(
      hostHeader.map((name) => name.toUpperCase()),
      hostRows,
      report.hosts.map(tintOf),
      width,
    ),
    ...(remarks.length > 0 ? [fitted(remarks.map(printable), width)] : []),
  ];
  print(blocks.join("\n"));
}

/** What the list has of a run, as JSON. */
function headOf(run: RunSummary): object {
  const { plan, report } = run;
  const {
    target,
    targetType = typeof target === "string" ? "glob" : "list",
    retryOf = null,
    rollbackOf = null,
  } = plan.request;
  const outcomes: Record<string, number> = {};
  for (const { outcome } of report.hosts) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  return {
    run: plan.run,
    action: report.action,
    to: report.to,
    operator: plan.operator ?? null,
    connection: plan.connection.name,
    target,
    targetType,
    retryOf,
    rollbackOf,
    ...timesOf({ startedAt: run.startedAt, endedAt: isOver(run) ? run.lastAt : undefined }),
    state: stateOf(run),
    outcomes,
  };
}

function stateOf({ state, hasEnded, halted }: RunSummary): "running" | "interrupted" | "halted" | "finished" {
  if (state === "running") return state;
  if (!hasEnded) return "interrupted";
  return halted === null ? "finished" : "halted";
}

function isOver({ state, hasEnded }: RunSummary): boolean {
  return hasEnded && state !== "running";
}

function targetOf({ plan: { request } }: RunSummary, most: number): string {
  const { target, targetType = "glob" } = request;
  if (typeof target !== "string") return someOf(target, most);
  return targetType === "glob" ? target : `${target} (${targetType})`;
}

function spanOf(hosts: readonly HostState[]): Span {
  const started = hosts.filter(({ startedAt }) => startedAt !== undefined);
  if (started.length === 0) return {};
  const endedAt = started.reduce((last, { endedAt = Number.NaN }) => Math.max(last, endedAt), 0);
  return {
    startedAt: started.reduce((first, { startedAt = first }) => Math.min(first, startedAt), Infinity),
    endedAt: endedAt || undefined,
  };
}

function timesOf({ startedAt, endedAt }: Span = {}): object {
  return { startedAt: startedAt ? localTime(startedAt) : null, endedAt: endedAt ? localTime(endedAt) : null };
}

function lengthOf({ startedAt, endedAt }: Span = {}): string {
  return startedAt && endedAt ? spokenDuration((endedAt - startedAt) / SECOND) : "-";
}
