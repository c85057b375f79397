import { stringify } from "yaml";
import { Dice } from "../../support/dice.ts";

const STATE_FUNCTIONS = `
def change(name, **kwargs):
    return {"name": name, "result": None if __opts__["test"] else True, "changes": {"a": 1}, "comment": ""}

def alter(name, **kwargs):
    return change(name)
`;

/** State modules that always change something, and touch nothing. Only `svc` has `mod_watch`. */
export const CUSTOM_STATES = {
  "_states/svc.py": `${STATE_FUNCTIONS}\ndef mod_watch(name, **kwargs):\n    return change(name)\n`,
  "_states/cfg.py": STATE_FUNCTIONS,
};

const KINDS =
  "require require require watch watch onchanges onfail require_any watch_any onchanges_any onfail_any".split(" ");
const ORDERS = ["first", "last", "last", "last", 1, 5, 5, -1, -2, 2.5, 10001, 20000, "latest", "1"];

/**
 * A seeded tree of one to four files under `g<seed>`, with includes, `names`, `order`, `extend`, `exclude`, `use`,
 * `listen` and every requisite in every spelling. Every third graph also has `prereq`. Requisites mostly follow a
 * hidden ranking, so that only a few graphs have a cycle.
 */
export function graphOf(seed: number) {
  const dice = new Dice(seed);
  const [next, below, pick] = [dice.fraction, dice.below, dice.pick].map((roll) => roll.bind(dice));
  const chance = (odds: number) => next() < odds;
  const usesPrereq = seed % 3 === 0;
  const files = Array.from({ length: 1 + below(4) }, (_, index) => ({ sls: `g${seed}.f${index}`, data: {} }));
  const states = [];
  for (let index = 0, count = 3 + below(10); index < count; index++) {
    const previous = states.at(-1);
    const shares = previous && previous.id === `id${index - 1}` && chance(0.15);
    const state = {
      id: shares ? previous.id : `id${index}`,
      module: shares ? { svc: "cfg", cfg: "svc" }[previous.module] : pick(["svc", "cfg"]),
      file: shares ? previous.file : pick(files),
      rank: shares ? previous.rank + 1e-9 : next(),
      args: [],
      name: chance(0.3) ? `${pick([..."azM"])}-name${index}` : undefined,
      names: undefined,
    };
    if (state.name) state.args.push({ name: state.name });
    else if (chance(0.2)) {
      state.names = ["x", "b", "k"].slice(below(2)).map((letter) => `${letter}-item${index}`);
      state.args.push({
        names: state.names.map((name) => (chance(0.15) ? { [name]: [{ order: pick(ORDERS) }] } : name)),
      });
    }
    if (chance(0.35)) state.args.push({ order: pick(ORDERS) });
    states.push(state);
  }

  const add = (state, kind: string, entry: unknown) => {
    const extend = chance(0.1) ? pick(files).data : undefined;
    if (extend) extend.extend ??= {};
    if (extend) extend.extend[state.id] ??= {};
    if (extend) extend.extend[state.id][state.module] ??= [];
    const args = extend ? extend.extend[state.id][state.module] : state.args;
    const list = args.find((argument) => kind in argument)?.[kind];
    if (list && chance(0.9)) list.push(entry);
    else args.push({ [kind]: [entry] });
  };
  const exactly = (state) => ({ [state.module]: state.name && chance(0.5) ? state.name : state.id });
  const loosely = (state) => {
    const roll = next();
    if (roll < 0.1) return state.id;
    if (roll < 0.15) return { id: state.name ?? state.id };
    if (roll < 0.25) return { [state.module]: `${state.id.slice(0, -1)}[${state.id.at(-1)}]` };
    return roll < 0.5 && state.names ? { [state.module]: pick(state.names) } : exactly(state);
  };
  for (let count = below(Math.ceil(states.length * 1.3)); count > 0; count--) {
    const [early, late] = [pick(states), pick(states)].sort((a, b) => a.rank - b.rank);
    const kind = pick(KINDS);
    const roll = next();
    if (early === late) continue;
    if (roll < 0.06) add(late.module === "svc" ? late : early, "listen", exactly(early));
    else if (roll < 0.12) late.module === "svc" && add(early, "listen_in", exactly(late));
    else if (roll < 0.16) add(late, pick(["use", "use_in"]), exactly(early));
    else if (roll < 0.35 && !kind.endsWith("_any")) add(early, `${kind}_in`, chance(0.2) ? late.id : exactly(late));
    else if (roll < 0.42 && early.file !== late.file) add(late, kind, { sls: early.file.sls });
    else add(late, kind, loosely(early));
  }
  for (let count = usesPrereq ? 1 + below(2) : 0; count > 0; count--) {
    const [early, late] = [pick(states), pick(states)].sort((a, b) => a.rank - b.rank);
    if (early === late) continue;
    if (chance(0.3)) add(late, "prereq_in", exactly(early));
    else add(early, "prereq", exactly(late));
  }

  const applied = [files[0].sls];
  for (const [index, file] of files.entries()) {
    const includer = index > 0 && chance(0.7) ? files[below(index)] : undefined;
    if (includer) includer.data.include = [...(includer.data.include ?? []), chance(0.5) ? file.sls : `.f${index}`];
    else if (index > 0) applied.splice(below(applied.length + 1), 0, file.sls);
    if (chance(0.1)) file.data.include = [...(file.data.include ?? []), chance(0.5) ? `g${seed}.f*` : pick(files).sls];
  }
  if (chance(0.08)) pick(files).data.exclude = [chance(0.7) ? { id: pick(states).id } : { sls: pick(files).sls }];
  for (const { id, module, file, args } of states) {
    const fun = pick(["change", "alter"]);
    file.data[id] = {
      ...file.data[id],
      ...(chance(0.7) ? { [`${module}.${fun}`]: args } : { [module]: [fun, ...args] }),
    };
  }
  const texts = files.map(({ sls, data }) => [`${sls.replace(".", "/")}.sls`, stringify(data, { version: "1.1" })]);
  return {
    seed,
    applied,
    files: Object.fromEntries(texts),
    usesPrereq: texts.some(([, text]) => text.includes("prereq")),
  };
}
