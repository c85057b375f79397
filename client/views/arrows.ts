import type { Step } from "../../server/salt/editor/views/run-picture.ts";
import { type Html, html } from "./html.ts";

/** In pixels. `media/run-order.css` gives every row this height. */
const ROW = 44;
const LANE = 10;
const HEAD = 6;
/** Past this, arrows share the outermost lane, and are told apart by pointing at a row. */
const MAX_LANES = 8;

interface Arrow {
  readonly kind: string;
  /** Steps: the one that is waited for, and the one that waits. */
  readonly from: number;
  readonly to: number;
}

/** The requisites as arrows, to stand left of the rows. `rowOf` gives each step's row. */
export function arrows(steps: readonly Step<unknown>[], rowOf: readonly number[]): Html {
  const all = steps.flatMap(({ requisites }, to) => requisites.map(({ kind, step }) => ({ kind, from: step, to })));
  const lanes = assignLanes(all);
  const width = ([...lanes.values()].reduce((a, b) => Math.max(a, b), -1) + 2) * LANE + HEAD;
  const middleOf = (step: number): number => ((rowOf[step] ?? 0) + 0.5) * ROW;
  const drawn = [...lanes].map(([{ kind, from, to }, lane]) => {
    const x = width - HEAD - (lane + 1) * LANE;
    const [start, end] = [middleOf(from) + HEAD, middleOf(to) - HEAD];
    const bend = Math.sign(end - start) * HEAD;
    const line = `M${width} ${start}H${x + HEAD}Q${x} ${start} ${x} ${start + bend}V${end - bend}Q${x} ${end} ${x + HEAD} ${end}H${width - HEAD}`;
    return html`<g class="${familyOf(kind)}" data-rows="${from} ${to}">
      <path class="line" d="${line}"/><path class="head" d="M${width} ${end}l-${HEAD} -4v8z"/>
    </g>`;
  });
  return html`<svg width="${width}" height="${((rowOf.at(-1) ?? 0) + 1) * ROW}" aria-hidden="true">${drawn}</svg>`;
}

/** How an arrow is drawn: it only orders, it fires on a change, or it fires on a failure. */
export function familyOf(kind: string): "orders" | "triggers" | "rescues" {
  if (kind.startsWith("require")) return "orders";
  return kind.startsWith("onfail") ? "rescues" : "triggers";
}

/** Short arrows take the inner lanes, so that few cross. */
function assignLanes(all: readonly Arrow[]): Map<Arrow, number> {
  const taken = Array.from({ length: MAX_LANES - 1 }, () => new Set<number>());
  const lanes = new Map<Arrow, number>();
  const lengthOf = ({ from, to }: Arrow): number => Math.abs(to - from);
  for (const arrow of all.toSorted((a, b) => lengthOf(a) - lengthOf(b))) {
    const gaps = Array.from({ length: lengthOf(arrow) }, (_, index) => Math.min(arrow.from, arrow.to) + index);
    const free = taken.findIndex((lane) => gaps.every((gap) => !lane.has(gap)));
    for (const gap of gaps) taken[free]?.add(gap);
    lanes.set(arrow, free < 0 ? MAX_LANES - 1 : free);
  }
  return lanes;
}
