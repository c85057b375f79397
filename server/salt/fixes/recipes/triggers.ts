import { itemsOf } from "../../../syntax/yaml/node.ts";
import type { Argument, Requisite } from "../../compile/model.ts";
import { GUARDS, watchesOf } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import {
  argumentsIn,
  liesWithItsFunction,
  onePerPlace,
  placeOfArgument,
  refuseIfArgumentsVary,
  sourceKeyOf,
} from "../edit/branches.ts";
import type { NewState, Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { idSeenFrom, retarget } from "../edit/requisites.ts";
import { scalarFor } from "../edit/scalars.ts";
import { derivedId, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";
import { backgroundCall } from "./commands.ts";
import { GUARD_HAS_SETTINGS, guardSettingsOf } from "./guards.ts";
import { isLastPlaceFree } from "./platforms.ts";
import { testForRunning } from "./printed-function.ts";

const SHARES_STATE = 'Give the daemon a state of its own first, apart from the other "names".';

/**
 * Leaves a service state to keep its service running, and adds a `module.wait` that runs a command in the background
 * and takes over all that the service watched, wherever that was written. Unlike `onchanges`, a `module.wait` with no
 * trigger in some run does nothing there.
 */
export function moveTriggers(patch: Patch, target: FixTarget, comment: string, command: readonly string[]): void {
  const { state } = target.step;
  refuseInUnknownLoop(patch, target);
  const steps = target.everywhere.filter((step) => step.state.namesIndex === state.namesIndex);
  const { own, extending, reversed } = watchesToMove(patch, steps);
  const isRunning = testForRunning(patch, steps);
  const id = derivedId(patch, target, "restart");
  const restart: NewState = {
    id: id.typed,
    fun: "module.wait",
    comment,
    arguments: [
      // The state stays where the service is dead, since other files may name it.
      ...backgroundCall(
        isRunning ? [`{% if ${isRunning} %}`, ...command, "{% else %}", "- cmd: exit 0", "{% endif %}"] : command,
      ),
      ...(isLastPlaceFree(target.everywhere) ? ["- order: last"] : []),
      ...guardsOf(patch, target.step, steps),
      ...own.flatMap((argument) => patch.copyOf(argument)),
    ],
  };
  if (itemsOf(state.arguments.get("names")?.value).length > 1) {
    refuseUnless(!isRunning && extending.length === 0 && reversed.length === 0, SHARES_STATE);
    splitOff(patch, target);
    patch.addState(state.declaration, restart);
    return;
  }
  patch.addState(state.declaration, restart);
  for (const argument of own) keepAsRequire(patch, argument);
  for (const argument of extending) {
    keepAsRequire(patch, argument);
    const extended = idSeenFrom(patch, target.step, argument.declaration.document, argument.declaration.idEntry.key);
    patch.addState(argument.declaration, {
      id: scalarFor(extended + id.ending),
      fun: "module",
      arguments: patch.copyOf(argument),
    });
  }
  for (const requisite of reversed) redirect(patch, target.step, requisite, id.ending);
}

/** What a service watches in any run, once for each place in the source. */
interface Watches {
  /** Its own `watch` and `listen` arguments. */
  readonly own: readonly Argument[];
  /** Those that an `extend` gives it. */
  readonly extending: readonly Argument[];
  /** The entries of other states' `watch_in` and `listen_in`. */
  readonly reversed: readonly Requisite[];
}

function watchesToMove(patch: Patch, steps: readonly Step[]): Watches {
  const all = steps.flatMap(({ state }) => watchesOf(state));
  const lists = onePerPlace(
    all.filter(({ reversed }) => !reversed).map(({ argument }) => argument),
    placeOfArgument,
  );
  const own = lists.filter((argument) => isWrittenIn(steps, argument));
  const extending = lists.filter((argument) => !own.includes(argument));
  const reversed = onePerPlace(
    all.filter((each) => each.reversed),
    ({ argument, entry }) => sourceKeyOf(argument.declaration, entry),
  );
  refuseUnless(all.length > 0, "Nothing triggers the restart, so there is no trigger to move.");
  refuseUnless(
    all.every((each) => !each.reversed || each.module !== "sls"),
    'A "watch_in" of its whole SLS triggers it, and that would trigger the new state as well.',
  );
  refuseUnless(
    steps.every(({ state }) => state.fun !== "dead" || watchesOf(state).length === 0) &&
      own.every((argument) => liesWithItsFunction(patch, argument)),
    "In another branch, the same watch serves a function that doesn't restart.",
  );
  return { own, extending, reversed };
}

function isWrittenIn(steps: readonly Step[], { declaration }: Argument): boolean {
  return steps.some(({ state }) => state.declaration === declaration);
}

/** The lines by which whatever held the restart back, such as a failed check of the new config, still does. */
function guardsOf(patch: Patch, step: Step, own: readonly Step[]): string[] {
  const isOwn = (argument: Argument): boolean => isWrittenIn(own, argument);
  const requisites = own.flatMap(({ state }) => state.requisites);
  const guards = argumentsIn(own, (name) => GUARDS.test(name));
  refuseUnless(
    requisites.every(({ kind }) => kind !== "prereq"),
    'Its "prereq" counts on the restart coming before another state.',
  );
  refuseUnless(
    guards.every(isOwn) &&
      requisites.every(({ kind, reversed, argument }) => !GUARDS.test(kind) || (!reversed && isOwn(argument))),
    "Another state gives it a condition, which the new restart would not get.",
  );
  refuseUnless(
    own.every(({ state }) => guardSettingsOf(state).length === 0),
    GUARD_HAS_SETTINGS,
  );
  const lines = guards.flatMap((argument) => patch.copyOf(argument));
  if (!requisites.some(({ kind }) => kind.startsWith("require"))) return lines;
  const declarations = own.map(({ state }) => state.declaration);
  for (const declaration of onePerPlace(declarations, (each) => sourceKeyOf(each, orRefuse(each.funNode)))) {
    const { open, close } = patch.conditionsOf(declaration, orRefuse(declaration.funNode));
    lines.push(...open, "- require:", `  - service: ${typedId(patch, step)}`, ...close);
  }
  return lines;
}

/** A `watch` also orders, and that part of it stays with the service. */
export function keepAsRequire(patch: Patch, argument: Argument): void {
  const { declaration, name, key, value } = argument;
  const source = patch.source(declaration.document);
  const kind = name.replace("watch", "require");
  const present = declaration.arguments.find((other) => other.name === kind);
  const typed = source.rangeOf(declaration.idEntry.value);
  const { key: fun, value: list } = orRefuse(declaration.moduleEntry);
  const own = list.kind === "list" && !list.flow ? source.block(fun, list) : typed;
  const isElsewhere = new RegExp(`- +${kind}:`).test(source.text.slice(own.start, own.end));
  if (name !== "listen" && !present && !isElsewhere) {
    patch.replace(declaration.document, key, kind);
    return;
  }
  patch.removeArgument(argument);
  const { start, end } = source.rangeOf(value);
  const isPlain =
    !source.text.slice(source.rangeOf(key).start, end).includes("{%") &&
    source.enclosing(start).length === source.enclosing(typed.start).length;
  if (name === "listen" || !present || !isPlain) return;
  const { text } = declaration.document.rendering;
  const required = itemsOf(present.value).map((item) => text.slice(item.start, item.end));
  const fresh = itemsOf(value).filter((item) => !required.includes(text.slice(item.start, item.end)));
  if (fresh.length > 0)
    patch.addItems(
      present,
      fresh.map((item) => source.written(item)),
    );
}

/** Points a `watch_in` at the restart, and keeps its state ahead of the service. */
function redirect(patch: Patch, step: Step, requisite: Requisite, ending: string): void {
  const { argument, entry, kind } = requisite;
  const { declaration } = argument;
  const source = patch.source(declaration.document);
  retarget(patch, step, requisite, "module", ending);
  const isConditional =
    source.enclosing(source.rangeOf(entry).start).length >
    source.enclosing(source.rangeOf(declaration.idEntry.key).start).length;
  const list = declaration.moduleEntry?.value;
  if (kind === "listen" || isConditional || (list?.kind === "list" && list.flow)) return;
  const present = declaration.arguments.find(({ name }) => name === "require_in");
  if (present) patch.addItems(present, [source.written(entry)]);
  else patch.addArguments(declaration, ["- require_in:", `  - ${source.written(entry)}`]);
}

/** Takes the daemon out of a state's `names`, whose other services keep their watch, and gives it a state of its own. */
function splitOff(patch: Patch, target: FixTarget): void {
  const { declaration, nameNode, arguments: given } = target.step.state;
  refuseUnless(patch.conditionsOf(declaration, nameNode).open.length === 0, SHARES_STATE);
  refuseIfArgumentsVary(target.everywhere, (name) => name === "enable" || name === "require" || GUARDS.test(name));
  patch.removeItem(
    declaration,
    orRefuse(given.get("names")).value,
    orRefuse(itemsOf(given.get("names")?.value).find((item) => item === nameNode)),
  );
  const kept = declaration.arguments.filter(({ name }) => ["enable", "require", "onlyif", "unless"].includes(name));
  const source = patch.source(declaration.document);
  const name = [`- name: ${source.written(nameNode)}`, ...source.commentsIn(nameNode)].join("  ");
  patch.addState(declaration, {
    id: derivedId(patch, target, "salt").typed,
    fun: "service.running",
    arguments: [name, ...kept.flatMap((argument) => patch.copyOf(argument))],
  });
}
