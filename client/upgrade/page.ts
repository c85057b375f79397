import { isDeepStrictEqual } from "node:util";
import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { groupBy } from "../../upgrade/base/collections.ts";
import { hostsLeft } from "../../upgrade/history/again.ts";
import type { HostState } from "../../upgrade/model/events.ts";
import { describePinChange } from "../../upgrade/model/pin.ts";
import { leftOutByCause, type Plan, pinnedHosts, safeguardOf } from "../../upgrade/model/plan.ts";
import { tally } from "../../upgrade/model/report.ts";
import { actionOf, optionsOf, VERBS } from "../../upgrade/model/request.ts";
import { timetableOf } from "../../upgrade/model/timetable.ts";
import { type Html, html, type Regions } from "../views/html.ts";
import { optionsFor, shownValue } from "./option-table.ts";
import { addressOf, hostsToRescue, progressOf, type RunState, type Stage, titleOf } from "./run-state.ts";
import { hostTables, rescueTable, said, stepTable } from "./tables.ts";

const LEAST_SHARED = 3;

export function upgradePage(state: RunState): Regions {
  return {
    heading: heading(state.plan),
    status: status(state),
    notices: html`${notices(state)}`,
    controls: html`<div class="controls">${controls(state)}</div>`,
    rescue: rescueTable(state),
    steps: stepTable(state),
    ...hostTables(state),
  };
}

function heading(plan: Plan): Html {
  const { connection, masterVersion, run, request } = plan;
  const facts = [`${connection.name} (${addressOf(connection)})`, masterVersion && `master ${masterVersion}`];
  const given = optionsOf(request);
  // A default is shown where it decides how the run goes. A switch that is off does nothing.
  const options = optionsFor(request)
    .filter(({ key, unset, isOnByDefault }) => key in given || unset !== undefined || isOnByDefault)
    .filter(({ key }) => key !== "canary" || given.canaryTarget === undefined)
    .map(
      (option) =>
        html`<div class="${option.key in given && "given"}"><dt>${option.label}</dt> <dd>${printable(shownValue(given, option))}</dd></div>`,
    );
  return html`<h1>${titleOf(plan)}</h1>
    <p class="quiet">${printable(facts.filter(Boolean).join(" · "))} · <span class="whole">run ${printable(run)}</span></p>
    <dl class="options" aria-label="Options">${options}</dl>`;
}

function status(state: RunState): Html {
  const { stage, plan, activity = "", step, hook } = state;
  const { done, total } = progressOf(state);
  const outcomes = tally([...state.hosts.values()]);
  const started = state.waves.flatMap((wave) => wave.hosts.flatMap((id) => state.hosts.get(id) ?? []));
  const ends = tally(started.filter(({ outcome }) => outcome !== "not-started"));
  const progress = `${done} of ${counted(total, "host")} done${ends && `: ${ends}`}.`;
  const sentences: Record<Stage, string> = {
    plan: `${outcomes}. Nothing has been changed.`,
    running: progress,
    // What Stop can do to an orchestration is for its master to say.
    stopping: plan.request.orchestration
      ? progress
      : `${progress} Stopping: hosts that have started are followed to their end.`,
    elsewhere: `${progress} Another window or a terminal drives this run.`,
    resumable: `Not finished. ${progress} Resume looks at the hosts, and carries on.`,
    halted: `Halted: ${outcomes}.`,
    finished: `Finished: ${outcomes}.`,
  };
  const hasBar = stage !== "plan" && stage !== "halted" && stage !== "finished";
  return html`
    <p role="status">${said([sentences[stage], activity, step && `Step: ${step}.`, hook && `Last command: --${hook.hook} for ${hook.host}.`].filter(Boolean).join(" "))}</p>
    ${hasBar && html`<progress max="${total}" value="${done}"></progress>`}`;
}

function notices({ stage, plan, halted, outage, changed, owed = [] }: RunState): Html[] {
  const all = (tone: string, texts: readonly (string | null | undefined)[]): Html[] =>
    texts.flatMap((text) => (text ? html`<p class="notice ${tone}">${said(text)}</p>` : []));
  if (stage !== "plan") {
    const doubt = plan.incomplete && `The target may hold more hosts. ${plan.incomplete.reason}`;
    const debts = stage === "running" || stage === "stopping" || stage === "elsewhere" ? [] : owed;
    const sentences = [...groupBy(debts, ({ reason }) => reason)].map(
      ([reason, hosts]) =>
        `The --after command is still owed to ${someOf(hosts.map(({ id }) => id))}. ${reason} Resume runs it.`,
    );
    return [...all("bad", [halted, ...sentences]), ...all("warning", [outage && `${outage} Trying again.`, doubt])];
  }
  const changes = optionsFor(plan.request)
    .filter(({ key }) => changed && !isDeepStrictEqual(changed[key], plan.request[key]))
    .map((option) => `${option.label}: ${shownValue(changed ?? {}, option)}`);
  const timetable = timetableOf(plan, Date.now());
  return [
    ...all("warning", [changed && `This plan was made before you set ${changes.join(", ")}, so it can't be started.`]),
    ...all("bad", plan.objections),
    ...all("warning", [...(plan.warnings ?? []), timetable.warning]),
    ...all("warning", sharedCauses(plan)),
    ...all("warning", pinOffers(plan)),
    ...all("busy", plan.notes),
    ...all(plan.request.action === "reboot" ? "warning" : "busy", [safeguardOf(plan)]),
    ...all("busy", [timetable.sentences.join(" ")]),
  ];
}

/** The tables give each host's whole reason, in which a cause that many share is hard to see. */
function sharedCauses(plan: Plan): string[] {
  return leftOutByCause(plan)
    .filter(({ outcome, ids }) => outcome === "blocked" && ids.length >= LEAST_SHARED)
    .map(({ ids, sentence }) => `${counted(ids.length, "host")} are blocked (${someOf(ids, 3)}). ${sentence}`);
}

/** What the button for pins would change. Once it is pressed, the new plan's notes say so. */
function pinOffers(plan: Plan): string[] {
  return [...groupBy(pinnedHosts(plan), ({ pins = [] }) => pins.map(describePinChange).join(" "))].map(
    ([changes, hosts]) =>
      `A pin keeps ${plan.request.to ?? "the earlier version"} off ${someOf(
        hosts.map(({ id }) => id),
        3,
      )}. It can move with the packages. ${changes}`,
  );
}

function controls(state: RunState): Html {
  const { stage, plan, hosts, isBusy } = state;
  const button = (action: string, label: string, isMain = false): Html =>
    html`<button class="${isMain && "primary"}" data-action="${action}" ${isBusy && html`disabled`}>${label}</button>`;
  if (state.rescue === "running") return html``;
  const lifeless = hostsToRescue(state).length;
  const rescue = lifeless > 0 && button("rescue", `Rescue ${counted(lifeless, "host")}…`);
  const left = hostsLeft({ ...state, hosts: [...hosts.values()] }).length;
  const retry = (isMain: boolean): Html | false =>
    left > 0 && button("retry", `Retry ${counted(left, "host")}…`, isMain);
  const isAny = (fits: (host: HostState) => boolean): boolean => [...hosts.values()].some(fits);
  switch (stage) {
    case "plan": {
      const options = button("options", "Options…");
      if (state.changed)
        return html`${button("replan", "Plan again", true)}${options}${button("discard", "Discard the change")}`;
      const { total } = progressOf(state);
      const label = `${plan.request.orchestration ? "Run on" : plan.request.rollbackOf ? "Roll back" : VERBS[actionOf(plan.request)]} ${counted(total, "host")}`;
      const pinned = pinnedHosts(plan).length;
      const movePin =
        pinned > 0 && button("movePin", `Plan with the pin moved on ${counted(pinned, "host")}`, total === 0);
      return html`${total > 0 && button("start", label, true)}${movePin}${options}${rescue}${button("cancel", "Cancel")}`;
    }
    case "running":
    case "stopping":
      if (plan.request.orchestration && isAny(({ phase }) => phase === "proving"))
        return button("stop", "Stop waiting");
      return html`${stage === "running" && button("stop", "Stop")}`;
    case "elsewhere":
      return html``;
    case "resumable":
      // A host may stay lost however often Resume looks, so there has to be a way past it.
      return html`${button("resume", "Resume", true)}${isAny(({ outcome }) => outcome === "lost") && retry(false)}${rescue}`;
    case "halted":
    case "finished":
      return html`${retry(true)}${rescue}`;
  }
}
