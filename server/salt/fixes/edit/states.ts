import type { Declaration } from "../../compile/model.ts";
import { CONTROL } from "../../effects/arguments.ts";
import { platformsOf } from "../../effects/platforms.ts";
import type { Step } from "../../effects/step.ts";
import type { Host } from "../../render/rendering.ts";
import { refuseIfArgumentsVary, sameCommand } from "./branches.ts";
import type { Patch } from "./patch.ts";
import { refuseUnless } from "./refusal.ts";
import { keepRequisites } from "./requisites.ts";
import { scalarFor } from "./scalars.ts";
import type { FixTarget, WrittenState } from "./target.ts";

/** The hosts that a fix has to serve: those that reach the state, less any that the settings or its runs rule out. */
export function hostsToServe({ step, everywhere, hosts }: FixTarget): Host[] {
  const narrowed = (all: readonly Host[], kept: readonly string[]): Host[] =>
    all.some((host) => kept.includes(host)) ? all.filter((host) => kept.includes(host)) : [...all];
  return narrowed(narrowed(hosts, step.settings.platforms ?? []), platformsOf(everywhere));
}

/** An id for a state that goes with this one: as typed beside it, as rendered, and what it adds to this one's. */
export function derivedId(
  patch: Patch,
  { step, everywhere }: FixTarget,
  suffix: string,
): { typed: string; rendered: string; ending: string } {
  const isTaken = (wanted: string): boolean => everywhere.some(({ run }) => run.states.some(({ id }) => id === wanted));
  const joint = /-|^\//.test(step.state.id) ? "-" : (/[ _]/.exec(step.state.id)?.[0] ?? "-");
  const base = `-${suffix}`.replaceAll("-", joint);
  let ending = base;
  for (let count = 2; isTaken(step.state.id + ending); count++) ending = base + joint + count;
  const typed = patch.source(step.document).valueOf(step.state.declaration.idEntry.key);
  return { typed: scalarFor(typed + ending), rendered: step.state.id + ending, ending };
}

export function typedId(patch: Patch, { document, state }: Step): string {
  return scalarFor(patch.source(document).valueOf(state.declaration.idEntry.key));
}

/** Makes a state another function, keeping its id, its guards and its requisites. */
export function recast(patch: Patch, target: WrittenState, fun: string, lines: readonly string[]): void {
  const { state, run } = target.step;
  const { declaration } = state;
  const [module = ""] = fun.split(".");
  refuseUnless(
    state.namesIndex === 0 && [...state.arguments.values()].every((argument) => argument.declaration === declaration),
    `The state has "names", or takes arguments from an "extend" or a "use", so it can't become ${fun}.`,
  );
  refuseUnless(
    module === state.module || !run.states.some((other) => other.id === state.id && other.module === module),
    `The state would become ${fun}, and its id has a function of "${module}" already.`,
  );
  const changes = fun !== `${state.module}.${state.fun}`;
  refuseIfArgumentsVary(changes ? target.everywhere : sameCommand(target), (name) => !CONTROL.test(name));
  if (changes) changeFunction(patch, target, fun);
  const dropped = declaration.arguments.filter(({ name }) => !CONTROL.test(name));
  refuseUnless(
    !dropped.some(({ item }) => patch.source(declaration.document).hasTagsIn(item)),
    "Jinja branches inside an argument that the fix would replace.",
  );
  const [first, ...others] = dropped;
  for (const argument of others) patch.removeArgument(argument);
  const comments = dropped.flatMap(({ item }) => patch.source(declaration.document).commentsIn(item));
  if (first) patch.replaceArgument(first, [...comments, ...lines]);
  else patch.addArguments(declaration, lines);
  keepRequisites(patch, target, module);
}

/** `fun` is dotted. An `extend` that names the old function, or a module that is given up, would bring it back. */
export function changeFunction(patch: Patch, { step: { state }, everywhere }: WrittenState, fun: string): void {
  const keepsModule = fun.startsWith(`${state.module}.`);
  const undoes = (extension: Declaration): boolean =>
    extension.module === state.module &&
    [state.id, state.name].includes(extension.id) &&
    (extension.fun !== "" || !keepsModule);
  refuseUnless(
    !everywhere.some(({ run }) => run.documents.some(({ extensions }) => extensions.some(undoes))),
    'An "extend" would bring back the function that the fix replaces.',
  );
  patch.setFunction(state.declaration, fun);
}
