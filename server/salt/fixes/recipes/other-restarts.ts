import { append } from "../../../base/collections.ts";
import type { Effect } from "../../../model/effect.ts";
import { itemsOf } from "../../../syntax/yaml/node.ts";
import type { Requisite } from "../../compile/model.ts";
import { triggersOf, watchesOf } from "../../effects/arguments.ts";
import { placeOfState, type Step } from "../../effects/step.ts";
import type { Patch } from "../edit/patch.ts";
import { requisitesNaming } from "../edit/requisites.ts";
import type { FixTarget } from "../edit/target.ts";
import { isReplaceable } from "./replaceable.ts";
import { keepAsRequire } from "./triggers.ts";

/** The formula restarts Salt's services itself, so a restart that only followed the upgrade goes. */
export function absorbRestarts(patch: Patch, { everywhere: upgrades }: FixTarget): void {
  const isUpgrade = ({ targets, reversed }: Requisite): boolean =>
    !reversed && targets.length > 0 && targets.every((target) => upgrades.some(({ state }) => state === target));
  const restarts = new Map<string, Step[]>();
  const isRestart = ({ lifeline, action }: Effect): boolean => lifeline.startsWith("salt-") && action === "restart";
  const restartsBeside = (upgrade: Step): Step[] =>
    upgrade.all.filter((each) => each !== upgrade && each.effects.some(isRestart));
  for (const other of upgrades.flatMap(restartsBeside)) {
    const { path, start } = placeOfState(other.state);
    append(restarts, `${path}:${start}:${other.state.module}`, other);
  }
  for (const everywhere of restarts.values()) {
    const [step] = everywhere as [Step];
    const { state } = step;
    const followsUpgradeOnly = everywhere.every(
      (each) => triggersOf(each.state).length > 0 && triggersOf(each.state).every(isUpgrade),
    );
    if (state.module === "service") {
      const watches = new Set(watchesOf(state).map(({ argument }) => argument));
      if (followsUpgradeOnly && itemsOf(state.arguments.get("names")?.value).length < 2) {
        for (const argument of watches) keepAsRequire(patch, argument);
      }
    } else if (followsUpgradeOnly && isDispensable(patch, step, everywhere, upgrades))
      patch.removeState(state.declaration);
  }
}

function isDispensable(patch: Patch, step: Step, everywhere: readonly Step[], upgrades: readonly Step[]): boolean {
  const { document, idEntry } = step.state.declaration;
  const source = patch.source(document);
  const { start, end } = source.rangeOf(idEntry.value);
  // Hosts that the upgrade doesn't reach, or a branch that was not rendered, may still need it.
  const isWhole =
    !source.text.slice(start, end).includes("{%") &&
    document.rendering.hosts.every((host) => upgrades.some(({ run }) => run.hosts.includes(host)));
  const isAlone = idEntry.value.kind !== "map" || idEntry.value.entries.length === 1;
  return (
    isWhole && isAlone && step.effects.length === 1 && isReplaceable(step) && requisitesNaming(everywhere).length === 0
  );
}
