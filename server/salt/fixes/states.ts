import type { Declaration } from "../compile/model.ts";
import { CONTROL } from "../effects/arguments.ts";
import { platformsOf } from "../effects/platforms.ts";
import type { Step } from "../effects/step.ts";
import type { Host } from "../render/rendering.ts";
import type { Fault } from "../rules/step-rule.ts";
import { needsSameArguments, sameCommand } from "./branches.ts";
import { isExcludedSomewhere } from "./bystanders.ts";
import type { Patch } from "./patch.ts";
import { keepRequisites, type Target } from "./requisites.ts";
import { scalarFor } from "./scalars.ts";
import { need } from "./source.ts";

/** The hosts that a fix has to serve. */
export function hostsToServe({ everywhere, hosts }: Fault): Host[] {
  const meant = new Set(everywhere.flatMap(platformsOf));
  const served = hosts.filter((host) => meant.has(host));
  return served.length > 0 ? served : [...hosts];
}

/** An id for a state that goes with this one: as typed beside it, and as rendered. */
export function derivedId(
  patch: Patch,
  { step, everywhere }: Fault,
  suffix: string,
): { typed: string; rendered: string } {
  need(!isExcludedSomewhere(step));
  const isTaken = (wanted: string): boolean => everywhere.some(({ run }) => run.states.some(({ id }) => id === wanted));
  let ending = `-${suffix}`;
  for (let count = 2; isTaken(step.state.id + ending); count++) ending = `-${suffix}-${count}`;
  const typed = patch.source(step.document).valueOf(step.state.declaration.idEntry.key);
  return { typed: scalarFor(typed + ending), rendered: step.state.id + ending };
}

export function typedId(patch: Patch, { document, state }: Step): string {
  return scalarFor(patch.source(document).valueOf(state.declaration.idEntry.key));
}

/** Makes a state another function, keeping its id, its guards and its requisites. */
export function recast(patch: Patch, fault: Target, fun: string, lines: readonly string[]): void {
  const { state, run } = fault.step;
  const { declaration } = state;
  const [module = ""] = fun.split(".");
  need(
    state.namesIndex === 0 && [...state.arguments.values()].every((argument) => argument.declaration === declaration),
  );
  need(module === state.module || !run.states.some((other) => other.id === state.id && other.module === module));
  const changes = fun !== `${state.module}.${state.fun}`;
  needsSameArguments(changes ? fault.everywhere : sameCommand(fault), (name) => !CONTROL.test(name));
  if (changes) changeFunction(patch, fault, fun);
  const dropped = declaration.arguments.filter(({ name }) => !CONTROL.test(name));
  need(!dropped.some(({ item }) => patch.source(declaration.document).hasTagsIn(item)));
  const [first, ...others] = dropped;
  for (const argument of others) patch.removeArgument(argument);
  const comments = dropped.flatMap(({ item }) => patch.source(declaration.document).commentsIn(item));
  if (first) patch.replaceArgument(first, [...comments, ...lines]);
  else patch.addArguments(declaration, lines);
  keepRequisites(patch, fault, module);
}

/** `fun` is dotted. An `extend` that names the old function, or a module that is given up, would bring it back. */
export function changeFunction(patch: Patch, { step: { state }, everywhere }: Target, fun: string): void {
  const keepsModule = fun.startsWith(`${state.module}.`);
  const undoes = (extension: Declaration): boolean =>
    extension.module === state.module &&
    [state.id, state.name].includes(extension.id) &&
    (extension.fun !== "" || !keepsModule);
  need(!everywhere.some(({ run }) => run.documents.some(({ extensions }) => extensions.some(undoes))));
  patch.setFunction(state.declaration, fun);
}
