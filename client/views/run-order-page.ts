import { counted, someOf } from "../../server/base/text/words.ts";
import type { Outage, RunPicture, Step } from "../../server/salt/editor/views/run-picture.ts";
import type { TreeSummary } from "../../server/salt/editor/views/tree-summary.ts";
import { arrows, familyOf } from "./arrows.ts";
import { type Html, html, type Regions } from "./html.ts";

type Picture = RunPicture<unknown>;

/** The Problems panel has them all. */
const SHOWN_OBSTACLES = 3;

/** How each kind of outage looks, and what it means for the steps after it. */
const OUTAGES: Record<Outage["when"], { readonly tone: string; readonly fate?: string }> = {
  now: { tone: "bad", fate: "cut off" },
  soon: { tone: "warning", fate: "at risk" },
  "after-job": { tone: "good" },
};

/** For a file that Salt doesn't apply. One that is gone has no `tree`. */
export function noRunPage(name: string, tree: TreeSummary | null): Regions {
  const reason = !tree
    ? "is gone: it was moved, renamed or deleted"
    : tree.isPillar
      ? "is pillar, so it has no run"
      : "has no run: it holds no states, or is written for a renderer that Belay doesn't read";
  return { summary: html`<p class="notice">${name} ${reason}.</p>` };
}

export function runOrderPage(picture: Picture): Regions {
  return { switches: switches(picture), summary: summary(picture), steps: stepList(picture) };
}

function switches({ entry, entries, host, hosts, series, variant, variants }: Picture): Html {
  const select = (label: string, action: string, chosen: string, options: readonly (readonly string[])[]): Html =>
    html`<label>${label} <select data-action="${action}">${options.map(
      ([value, text = value]) => html`<option value="${value}" ${value === chosen && "selected"}>${text}</option>`,
    )}</select></label>`;
  const runs = entries.map((name) => [name, name === "top" ? "highstate" : name]);
  const kinds = hosts.map((name) => [name]);
  const cases = Array.from({ length: variants }, (_, index) => [String(index), `${index + 1} of ${variants}`]);
  return html`<div class="controls">
    ${select("Run", "entry", entry, runs)}
    ${select("Host", "host", host, kinds)}
    ${select("Salt", "series", series, [["3006"], ["3008"]])}
    ${variants > 1 && select("Case", "variant", String(variant), cases)}
  </div>`;
}

function summary({ steps, obstacles }: Picture): Html {
  const fates = fatesOf(steps);
  const losses = Object.values(OUTAGES).flatMap(({ fate }) => {
    const count = fates.filter((each) => fate && each?.fate === fate).length;
    return count > 0 ? `${count} ${fate}` : [];
  });
  const kinds = new Set(steps.flatMap(({ requisites }) => requisites.map(({ kind }) => kind)));
  return html`
    <p class="legend quiet">
      <span role="status">${[counted(steps.length, "state"), ...losses].join(", ")}</span>
      ${[...kinds].sort().map((kind) => html`<span class="${familyOf(kind)}">${kind}</span>`)}
    </p>
    ${obstacles
      .slice(0, SHOWN_OBSTACLES)
      .map(
        ({ message, refuses }) =>
          html`<p class="notice ${refuses ? "bad" : "warning"}">${refuses && "Salt refuses this run. "}${message}</p>`,
      )}`;
}

function fatesOf(steps: readonly Step<unknown>[]): ((typeof OUTAGES)[Outage["when"]] | undefined)[] {
  const [now, soon] = ["now", "soon"].map((when) => steps.findIndex(({ outage }) => outage?.when === when));
  const isAfter = (index: number, first = -1): boolean => first >= 0 && index > first;
  return steps.map((_, index) => (isAfter(index, now) ? OUTAGES.now : isAfter(index, soon) ? OUTAGES.soon : undefined));
}

function stepList({ steps, sls }: Picture): Html {
  const fates = fatesOf(steps);
  const rows: Html[] = [];
  const rowOf = steps.map((step, index) => {
    const { tone, fate } = fates[index] ?? {};
    const details = detailsOf(step, sls);
    const row = rows.length;
    rows.push(html`
      <button class="row step ${tone}" data-action="source" data-value="${index}" data-row="${index}"
        tabindex="${index === 0 ? 0 : -1}" title="${step.id}: ${step.function}, ${details}">
        <span class="number">${index + 1}</span>
        <span class="id">${step.id}</span>
        <span class="fate">${fate}</span>
        <span class="details"><code>${step.function}</code> ${details}</span>
      </button>`);
    const { outage } = step;
    if (outage)
      rows.push(html`<div class="row outage ${OUTAGES[outage.when].tone}"><span>${outage.sentence}</span></div>`);
    return row;
  });
  return html`<div class="picture">${arrows(steps, rowOf)}<div class="rows">${rows}</div></div>`;
}

/** Also says in words what the arrows show. */
function detailsOf({ id, name, sls, requisites, pulledBy, isListener }: Step<unknown>, ownSls: string): string {
  const numbersOf = (kind: string): string[] =>
    requisites.filter((each) => each.kind === kind).map(({ step }) => String(step + 1));
  const facts = [
    sls !== ownSls && `in ${sls}`,
    isListener && "added at the end",
    ...[...new Set(requisites.map(({ kind }) => kind))].map((kind) => `${kind} ${someOf(numbersOf(kind))}`),
    pulledBy !== undefined && `pulled forward by ${pulledBy + 1}`,
    name !== id && name,
  ];
  return facts.filter(Boolean).join(" · ");
}
