import { counted, printable } from "../../server/base/text/words.ts";
import type { HostState } from "../../upgrade/model/events.ts";
import type { Plan, Wave } from "../../upgrade/model/plan.ts";
import { type Outcome, tally } from "../../upgrade/model/report.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import { type Html, html, type Regions } from "../views/html.ts";
import {
  addressOf,
  failedHosts,
  hostsToRescue,
  progressOf,
  type RunState,
  type Stage,
  type StepEvent,
  titleOf,
} from "./run-state.ts";
import { inEditorWords } from "./wording.ts";

const TONES: Partial<Record<Outcome | StepEvent["state"] | RescuedHost["outcome"], string>> = {
  upgraded: "good",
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

export function upgradePage(state: RunState): Regions {
  const { plan, waves, hosts } = state;
  const inWaves = new Set(waves.flatMap((wave) => wave.hosts));
  const others = [...hosts.keys()].filter((id) => !inWaves.has(id));
  const waveTables = waves.map((wave, index): [string, Html] => [
    `wave-${index}`,
    hostTable(state, `Wave ${index + 1}: ${WAVE_NAMES[wave.kind]}`, wave.hosts),
  ]);
  return {
    heading: heading(plan),
    status: status(state),
    controls: html`<div class="controls">${controls(state)}</div>`,
    rescue: rescueTable(state),
    steps: stepTable(state),
    ...Object.fromEntries(waveTables),
    others: hostTable(state, "Left alone", others),
  };
}

function heading(plan: Plan): Html {
  const { connection, masterVersion, run } = plan;
  const facts = [
    `${connection.name} (${addressOf(connection)})`,
    masterVersion && `master ${masterVersion}`,
    `run ${run}`,
  ];
  return html`<h1>${titleOf(plan)}</h1><p class="quiet">${printable(facts.filter(Boolean).join(" · "))}</p>`;
}

function status(state: RunState): Html {
  const { stage, plan, activity, halted } = state;
  const { done, total } = progressOf(state);
  const outcomes = tally([...state.hosts.values()]);
  const sentences: Record<Stage, string> = {
    plan: `${outcomes}. Nothing has been changed.`,
    running: `${done} of ${counted(total, "host")} done. ${activity ?? ""}`,
    stopping: "Stopping. Hosts that have started are followed to their end.",
    elsewhere: `${done} of ${counted(total, "host")} done. Another window or a terminal drives this run.`,
    resumable: `Not finished: ${done} of ${counted(total, "host")} done. Resume looks at the hosts, and carries on.`,
    finished: `Finished: ${outcomes}.`,
  };
  const notice = (tone: string, text: string): Html =>
    html`<p class="notice ${tone}">${printable(inEditorWords(text))}</p>`;
  return html`
    <p role="status">${printable(sentences[stage])}</p>
    ${stage !== "plan" && stage !== "finished" && html`<progress max="${total}" value="${done}"></progress>`}
    ${halted && notice("bad", halted)}
    ${stage === "plan" && [plan.objections.map((text) => notice("bad", text)), plan.notes.map((text) => notice("busy", text))]}`;
}

function controls(state: RunState): Html {
  const { stage, plan } = state;
  const button = (action: string, label: string, kind = ""): Html =>
    html`<button class="${kind}" data-action="${action}">${label}</button>`;
  if (state.rescue === "running") return html``;
  const lifeless = hostsToRescue(state).length;
  const rescue = lifeless > 0 && button("rescue", `Rescue ${counted(lifeless, "host")}…`);
  if (stage === "plan") {
    const { total } = progressOf(state);
    const label = `${plan.request.orchestration ? "Run on" : "Upgrade"} ${counted(total, "host")}`;
    return html`${total > 0 && button("start", label, "primary")}${button("options", "Options…")}${rescue}${button("cancel", "Cancel")}`;
  }
  if (stage === "running") return button("stop", "Stop");
  const isOver = stage === "resumable" || stage === "finished";
  return html`
    ${stage === "resumable" && button("resume", "Resume", "primary")}
    ${isOver && failedHosts(state).length > 0 && button("retry", "Retry failed")}
    ${rescue}`;
}

function rescueTable({ rescue = [] }: RunState): Html {
  if (rescue === "running") return html`<p class="notice busy">A rescue is running.</p>`;
  const rows = rescue.map(
    ({ id, running, outcome, reason }) => html`<tr>
      <td>${printable(id)}</td>
      <td>${printable(running ?? "")}</td>
      <td class="state ${TONES[outcome]}">${outcome}</td>
      <td>${printable(reason)}</td>
    </tr>`,
  );
  return table(
    html`Rescue`,
    html`<th class="host">Host<th class="version">Version<th class="state">State<th>Details`,
    rows,
  );
}

function stepTable({ plan, steps }: RunState): Html {
  const ids = new Set([...plan.steps.map(({ id }) => id), ...steps.keys()]);
  const rows = [...ids].map((id) => {
    const planned = plan.steps.find((step) => step.id === id);
    const { state, comment = "" }: { state?: StepEvent["state"]; comment?: string } = steps.get(id) ?? {};
    const cells = [id, planned?.function ?? "", planned?.target ?? ""].map((text) => html`<td>${printable(text)}</td>`);
    return html`<tr>${cells}<td class="state ${state && TONES[state]}">${state}</td><td>${printable(comment)}</td></tr>`;
  });
  const head = html`<th class="host">Step<th class="version">Function<th class="host">Target<th class="state">State<th>Details`;
  return table(html`Steps`, head, rows);
}

function hostTable({ stage, hosts }: RunState, title: string, ids: readonly string[]): Html {
  const isLive = stage !== "resumable" && stage !== "finished";
  const rows = ids.flatMap((id) => hosts.get(id) ?? []).map((host) => hostRow(host, isLive));
  const head = html`<th class="host">Host<th class="version">Version<th class="state">State<th class="time">Time<th>Details<th class="log">`;
  return table(html`${title}<span class="quiet">${counted(ids.length, "host")}</span>`, head, rows);
}

function hostRow({ id, from, running, phase, outcome, reason, startedAt, endedAt }: HostState, isLive: boolean): Html {
  const version = running !== null && running !== from ? `${from ?? "?"} → ${running}` : (from ?? "");
  const tone = outcome ? TONES[outcome] : phase !== "queued" && "busy";
  const hasTime = startedAt !== undefined && (isLive || endedAt !== undefined);
  const log = html`<button data-action="log" data-value="${id}" aria-label="Log of ${printable(id)}">Log</button>`;
  return html`<tr>
    <td>${printable(id)}</td>
    <td>${printable(version)}</td>
    <td class="state ${tone}">${outcome ?? phase}</td>
    <td class="time">${hasTime && html`<span data-since="${startedAt}" data-until="${endedAt}"></span>`}</td>
    <td>${printable(inEditorWords(reason ?? ""))}</td>
    <td class="log">${startedAt !== undefined && log}</td>
  </tr>`;
}

function table(title: Html, head: Html, rows: readonly Html[]): Html {
  if (rows.length === 0) return html``;
  return html`<section><h2>${title}</h2><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></section>`;
}
