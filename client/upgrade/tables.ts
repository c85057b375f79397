import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { groupBy } from "../../upgrade/base/collections.ts";
import type { HostState, StepResult } from "../../upgrade/model/events.ts";
import type { Wave } from "../../upgrade/model/plan.ts";
import { isFailure, type Outcome, outcomeWord } from "../../upgrade/model/report.ts";
import { actionOf } from "../../upgrade/model/request.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import { type Html, html, type Regions } from "../views/html.ts";
import { isAtRest, type RunState } from "./run-state.ts";
import { inEditorWords } from "./wording.ts";

/** With more hosts than this, what needs a look comes first, and hosts that are alike share a row. */
const SMALL_FLEET = 30;
const LEAST_FOLD = 4;
/** In `unfolded`: every table. */
const ALL = "all";

const TONES: Partial<Record<Outcome | StepResult["state"] | RescuedHost["outcome"], string>> = {
  upgraded: "good",
  restarted: "good",
  rebooted: "good",
  current: "good",
  ok: "good",
  rescued: "good",
  unreachable: "bad",
  offline: "warning",
  blocked: "warning",
  "rolled-back": "warning",
  failed: "bad",
  lost: "bad",
};

const WAVE_NAMES: Record<Wave["kind"], string> = { master: "master", canary: "canaries", batch: "batch" };

/** A column's class, which places it, and its heading. */
type Columns = Readonly<Record<string, string>>;
/** Cells by their column's class, and the colour of the state. */
type Row = { readonly tone?: string | false } & Readonly<Record<string, Html | string | false | undefined>>;

const HOST_COLUMNS = { name: "Host", version: "Version", state: "State", time: "Time", details: "Details", log: "" };

/** A sentence of the upgrader or of a host. */
export function said(text: string | null | undefined): string {
  return printable(inEditorWords(text ?? ""));
}

export function rescueTable({ rescue = [] }: RunState): Html {
  if (rescue === "running") return html`<p class="notice busy">A rescue is running.</p>`;
  const rows = rescue.map(({ id, running, outcome, reason }) => ({
    name: printable(id),
    version: printable(running ?? ""),
    state: outcome,
    tone: TONES[outcome],
    details: said(reason),
  }));
  return table(html`Rescue`, { name: "Host", version: "Version", state: "State", details: "Details" }, rows);
}

export function stepTable({ plan, steps }: RunState): Html {
  const ids = new Set([...plan.steps.map(({ id }) => id), ...steps.map(({ step }) => step)]);
  const rows = [...ids].map((id) => {
    const planned = plan.steps.find((step) => step.id === id);
    const results = steps.filter(({ step }) => step === id);
    const { state, comment } = results.find((each) => each.state === "failed") ?? results[0] ?? {};
    const call = [planned?.function, planned?.target].filter(Boolean).join(" on ");
    return { name: printable(id), call: printable(call), state, tone: state && TONES[state], details: said(comment) };
  });
  return table(html`Steps`, { name: "Step", call: "Does", state: "State", details: "Details" }, rows);
}

export function hostTables(state: RunState): Regions {
  const { waves, hosts, unfolded } = state;
  const inWaves = new Set(waves.flatMap((wave) => wave.hosts));
  const region = (key: string, title: string, ids: readonly string[]): Regions => ({
    [key]: hostTable(state, key, title, ids),
  });
  const others = region(
    "others",
    "Left alone",
    [...hosts.keys()].filter((id) => !inWaves.has(id)),
  );
  const waveTables: Regions = Object.assign(
    {},
    ...waves.map((wave, index) => region(`wave-${index}`, `Wave ${index + 1}: ${WAVE_NAMES[wave.kind]}`, wave.hosts)),
  );
  if (hosts.size <= SMALL_FLEET) return { ...waveTables, ...others };
  const idsWhere = (fits: (host: HostState) => boolean): string[] =>
    [...hosts.values()].filter(fits).map(({ id }) => id);
  const failed = idsWhere(({ outcome }) => isFailure(outcome));
  const inFlight = idsWhere(({ phase }) => phase !== "queued" && phase !== "done");
  return {
    folding: html`<p>${foldButton(ALL, unfolded?.has(ALL) ? "Group hosts that are alike" : "List every host")}</p>`,
    ...region(
      "failures",
      state.plan.request.action === "reboot" ? "Failed" : `Did not ${actionOf(state.plan.request)}`,
      failed,
    ),
    ...region("in-flight", "Under way", inFlight),
    ...others,
    ...waveTables,
  };
}

function hostTable(state: RunState, key: string, title: string, ids: readonly string[]): Html {
  const hosts = ids.flatMap((id) => state.hosts.get(id) ?? []);
  const mayFold = state.hosts.size > SMALL_FLEET && !state.unfolded?.has(ALL);
  const groups = mayFold ? [...groupBy(hosts, likenessOf).values()] : [];
  const canFold = groups.some((group) => group.length >= LEAST_FOLD);
  const isFolded = canFold && !state.unfolded?.has(key);
  const rowOf = (host: HostState): Row => hostRow(host, state);
  const rows = isFolded
    ? groups.flatMap((group) => (group.length < LEAST_FOLD ? group.map(rowOf) : sharedRow(group)))
    : hosts.map(rowOf);
  const toggle = canFold && foldButton(key, isFolded ? "List each" : "Group");
  return table(html`${title} <span class="quiet">${counted(ids.length, "host")}</span> ${toggle}`, HOST_COLUMNS, rows);
}

function foldButton(key: string, label: string): Html {
  return html`<button class="link" data-action="fold" data-value="${key}">${label}</button>`;
}

function likenessOf({ from, running, phase, outcome, reason }: HostState): string {
  return JSON.stringify([from, running, outcome ?? phase, reason]);
}

function standingOf({ from, running, phase, outcome, reason }: HostState): Row {
  return {
    version: printable(running !== null && running !== from ? `${from ?? "?"} → ${running}` : (from ?? "")),
    state: outcomeWord({ from, running, outcome }) || phase,
    tone: outcome ? TONES[outcome] : phase !== "queued" && "busy",
    details: said(reason),
  };
}

function hostRow(host: HostState, state: RunState): Row {
  const { id, startedAt, endedAt } = host;
  const hasTime = startedAt !== undefined && (!isAtRest(state) || endedAt !== undefined);
  const log = html`<button class="link" data-action="log" data-value="${id}" aria-label="Log of ${printable(id)}">Log</button>`;
  return {
    ...standingOf(host),
    name: printable(id),
    time: hasTime && html`<span data-since="${startedAt}" data-until="${endedAt}"></span>`,
    // An orchestration runs nothing of Belay's on a host.
    log: startedAt !== undefined && state.plan.request.orchestration === undefined && log,
  };
}

function sharedRow(hosts: readonly HostState[]): Row[] {
  const names = html`<span class="quiet">${printable(
    someOf(
      hosts.map(({ id }) => id),
      3,
    ),
  )}</span>`;
  return hosts.slice(0, 1).map((first) => ({
    ...standingOf(first),
    name: html`<b>${counted(hosts.length, "host")}</b>`,
    details: html`${first.reason && html`${said(first.reason)}<br>`}${names}`,
  }));
}

function table(title: Html, columns: Columns, rows: readonly Row[]): Html {
  if (rows.length === 0) return html``;
  const head = Object.entries(columns).map(([kind, heading]) => html`<th class="${kind}">${heading}</th>`);
  const body = rows.map(
    (row) =>
      html`<tr class="${row.tone}">${Object.keys(columns).map((kind) => html`<td class="${kind}">${row[kind]}</td>`)}</tr>`,
  );
  return html`<section><h2>${title}</h2><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></section>`;
}
