import type { Range } from "../../text/span.ts";
import { hasUnknown } from "../../text/unknown.ts";
import type { Requisite, State } from "../compile/model.ts";
import { platformsOf } from "../effects/platforms.ts";
import type { Step } from "../effects/step.ts";
import type { Host } from "../render/rendering.ts";
import type { Fault } from "../rules/step-rule.ts";
import type { Patch } from "./patch.ts";
import { argumentFor, escapedFor, scalarFor } from "./scalars.ts";
import { NO_FIX, need } from "./source.ts";

/** The arguments that say when a state runs, and not what it does. */
const CONTROL =
  /^(order|onlyif|unless|creates|failhard|parallel|retry|check_cmd|fire_event|(require|watch|onchanges|onfail|listen|prereq|use)(_in|_any|_all)?)$/;

/** The hosts that a fix has to serve. */
export function hostsToServe({ everywhere, hosts }: Fault): Host[] {
  const meant = new Set(everywhere.flatMap(platformsOf));
  const served = hosts.filter((host) => meant.has(host));
  return served.length > 0 ? served : [...hosts];
}

/** A loop or a macro may write other states from the same text, and a fix must not change those. */
export function needsOwnSource({ step, everywhere }: Fault): void {
  const doings = ({ effects }: Step): string => effects.map(({ lifeline }) => lifeline).join();
  const alike = everywhere.filter((other) => other.state.namesIndex === step.state.namesIndex);
  need(
    alike.every((other) => other.place.start !== step.place.start || doings(other) === doings(step) || isVague(other)),
  );
  const fromMacro = step.document.rendering.map.segmentAt(step.state.declaration.idEntry.key.start)?.via;
  need(!fromMacro || new Set(alike.map(({ state }) => state.name)).size === 1);
}

/** It may be the same thing under a name that pillar gives, or one that nothing triggers in that run. */
function isVague({ state, effects }: Step): boolean {
  return hasUnknown(state.name) || (state.fun.startsWith("wa") && effects.length === 0);
}

/** An id for a state that goes with this one: as typed beside it, and as rendered. */
export function derivedId(
  patch: Patch,
  { step, everywhere }: Fault,
  suffix: string,
): { typed: string; rendered: string } {
  const taken = new Set(everywhere.flatMap(({ run }) => run.states.map(({ id }) => id)));
  let ending = `-${suffix}`;
  for (let count = 2; taken.has(step.state.id + ending); count++) ending = `-${suffix}-${count}`;
  const typed = patch.source(step.document).valueOf(step.state.declaration.idEntry.key);
  return { typed: scalarFor(typed + ending), rendered: step.state.id + ending };
}

export function typedId(patch: Patch, { document, state }: Step): string {
  return scalarFor(patch.source(document).valueOf(state.declaration.idEntry.key));
}

/** Every requisite that names the state, in any run. Its own `_in` entries name others. */
export function requisitesNaming(everywhere: readonly Step[]): Requisite[] {
  return everywhere.flatMap(({ run, state }) =>
    run.states.flatMap((other) =>
      other.requisites.filter(
        ({ reversed, targets, module }) => module !== "sls" && (reversed ? other === state : targets.includes(state)),
      ),
    ),
  );
}

/** Points an entry of a requisite list at another state. */
export function retarget(patch: Patch, { argument, entry }: Requisite, module: string, id: string): void {
  const { document } = argument.declaration;
  const source = patch.source(document);
  need(!hasUnknown(id) && !(source.written(entry).includes("{{") && source.isRepeated(source.rangeOf(entry).start)));
  const inFlow = argument.value.kind === "list" && argument.value.flow;
  const pair = `${module}: ${scalarFor(id, inFlow)}`;
  patch.replace(
    document,
    entry,
    source.written(entry).startsWith("{ ") || /^\{\w/.test(source.written(entry)) ? `{${pair}}` : pair,
  );
}

/** Keeps every requisite on a state pointing at it once its name, or its module, is another. */
export function keepRequisites(
  patch: Patch,
  { step, everywhere }: Pick<Fault, "step" | "everywhere">,
  module = step.state.module,
): void {
  for (const requisite of requisitesNaming(everywhere)) {
    const isById = everywhere.some(({ state }) => state.id === requisite.target);
    if (isById && (requisite.module === "id" || requisite.module === module)) continue;
    const [pair] = requisite.entry.kind === "map" ? requisite.entry.entries : [];
    if (isById && pair) patch.replace(requisite.argument.declaration.document, pair.key, module);
    else {
      need(requisite.reversed || requisite.targets.every(({ id }) => everywhere.some(({ state }) => state.id === id)));
      need(everywhere.every(({ state }) => state.id === step.state.id));
      retarget(patch, requisite, module, step.state.id);
    }
  }
}

/** Makes a state another function, keeping its id, its guards and its requisites. */
export function recast(
  patch: Patch,
  fault: Pick<Fault, "step" | "everywhere">,
  fun: string,
  lines: readonly string[],
): void {
  const { state, run } = fault.step;
  const { declaration } = state;
  const [module = ""] = fun.split(".");
  need(
    state.namesIndex === 0 && [...state.arguments.values()].every((argument) => argument.declaration === declaration),
  );
  need(module === state.module || !run.states.some((other) => other.id === state.id && other.module === module));
  if (fun !== `${state.module}.${state.fun}`) patch.setFunction(declaration, fun);
  const [first, ...others] = declaration.arguments.filter(({ name }) => !CONTROL.test(name));
  for (const argument of others) patch.removeArgument(argument);
  if (first) patch.replaceArgument(first, lines);
  else patch.addArguments(declaration, lines);
  keepRequisites(patch, fault, module);
}

/** Changes parts of a `cmd` state's command, given as ranges of its name, and leaves the rest as it was typed. */
export function spliceCommand(
  patch: Patch,
  fault: Pick<Fault, "step" | "everywhere">,
  splices: readonly (Range & { text: string })[],
): void {
  const { state } = fault.step;
  const { nameNode: node, nameDocument: document, name } = state;
  if (node.kind !== "scalar" || state.module !== "cmd" || state.fun.endsWith("script")) throw NO_FIX;
  keepRequisites(patch, fault);
  const source = patch.source(document);
  if (node === state.declaration.idEntry.key) {
    const typed = source.valueOf(node);
    const shift = (offset: number): number =>
      offset === name.length ? typed.length : need((offset === 0 || typed === name) && offset);
    const command = splices.reduceRight(
      (text, each) => text.slice(0, shift(each.start)) + each.text + text.slice(shift(each.end)),
      typed,
    );
    patch.addArguments(state.declaration, argumentFor("name", command));
    return;
  }
  for (const { start, end, text } of splices) {
    need(node.style !== "plain" || !/: | #/.test(text));
    const from = source.offsetOf(rawOffset(state, start), start === name.trimEnd().length ? "end" : "start");
    const to = start === end ? from : source.offsetOf(rawOffset(state, end), "end");
    patch.edit(source.path, { start: from, end: to }, escapedFor(node.style, text));
  }
}

/** Where a character of a state's name stands in the rendered YAML, past its quotes, escapes and folded lines. */
function rawOffset({ name, nameNode, nameDocument }: State, offset: number): number {
  const { text } = nameDocument.rendering;
  const style = nameNode.kind === "scalar" ? nameNode.style : "plain";
  let raw = {
    plain: nameNode.start,
    single: nameNode.start + 1,
    double: nameNode.start + 1,
    block: text.indexOf("\n", nameNode.start),
  }[style];
  const skipBlanks = (): void => {
    while (/\s/.test(text.charAt(raw))) raw++;
  };
  for (const character of name.slice(0, offset).replace(/\s/g, "").split("")) {
    skipBlanks();
    if (style === "double" && text[raw] === "\\") raw++;
    need(text[raw] === character);
    raw += style === "single" && character === "'" ? 2 : 1;
  }
  if (/\S/.test(name.charAt(offset)) && (offset === 0 || /\s/.test(name.charAt(offset - 1)))) skipBlanks();
  return raw;
}
