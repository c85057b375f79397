import { getOrAdd } from "../../../base/collections.ts";
import { textOf, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Argument, State } from "../../compile/model.ts";
import { GUARDS, isFalse, triggersOf } from "../../effects/arguments.ts";
import type { StateEffect } from "../../effects/effects.ts";
import type { ListedPackage } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import { argumentsIn, refuseIfArgumentsVary } from "../edit/branches.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { areExclusive, type Conditions, liesWithin } from "../edit/source.ts";
import { derivedId, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { COMMENT, callOf, expressionOf, IMPORT, SALT_PACKAGE, type Version } from "./formula.ts";
import { guardSettingsOf } from "./guards.ts";
import { packagesBeside, stopUpgrading } from "./install-only.ts";

/** Arguments that change what is installed in ways that the formula doesn't follow. */
const UNSUPPORTED = /^(sources|skip_verify|(en|dis)ablerepo|disableexcludes|saltenv|reinstall|allow_updates|prereq)$/;

const BRANCHES =
  "Jinja gives this state packages or versions in a way that one call of the upgrade formula can't follow.";

/** A step's upgrade of the minion or the master, if no other parent runs it. */
export function upgradeOf({ effects }: Step): StateEffect | undefined {
  return effects.find(
    ({ lifeline, action, attachment }) =>
      lifeline.startsWith("salt-") && action === "upgrade" && attachment !== "scheduled",
  );
}

/** Leaves a `pkg` state to install what is missing and to upgrade other packages, and adds a call of the formula. */
export function splitUpgrade(patch: Patch, target: FixTarget): void {
  const { state } = target.step;
  const { declaration } = state;
  refuseUnless(
    [...state.arguments.values()].every((argument) => argument.declaration === declaration) &&
      triggersOf(state).every(({ reversed }) => !reversed),
    "Another state adds to this one's arguments or triggers, and would not reach the upgrade any more.",
  );
  const [unsupported] = argumentsIn(target.everywhere, (name) => UNSUPPORTED.test(name));
  refuseUnless(!unsupported, `The upgrade formula has nothing like "${unsupported?.name}".`);
  for (const { steps, version, conditions } of branchesOf(patch, target)) {
    const [step] = steps as [Step];
    refuseIfArgumentsVary(steps, (name) => GUARDS.test(name) || name === "fromrepo" || name === "hold");
    refuseUnless(
      steps.every((each) => guardSettingsOf(each.state).length === 0),
      "The state's guard runs under a user, a shell or an environment of its own, which the upgrade formula would lose.",
    );
    const guards = argumentsIn(steps, (name) => GUARDS.test(name)).flatMap((argument) => patch.copyOf(argument));
    const [beside] = steps.map((each) => stopUpgrading(patch, { ...target, step: each }, version !== undefined));
    const call = {
      fun: "cmd.run",
      arguments: [
        callOf(declaration, version, version ? [] : keywordsOf(patch, step.state)),
        ...guards,
        "- require:",
        `  - pkg: ${typedId(patch, step)}`,
      ],
    };
    patch.addState(
      declaration,
      {
        id: derivedId(patch, target, beside?.fun === "pkg.installed" ? "salt" : "upgrade").typed,
        ...(beside ? { ...beside, also: call } : call),
        comment: COMMENT,
        conditions: { open: [...conditions.open, IMPORT], close: conditions.close },
      },
      // What needs Salt's packages may have counted on the order of the file.
      beside?.fun === "pkg.installed" ? "before" : "after",
    );
  }
}

/** What `latest` means depends on these. */
function keywordsOf(patch: Patch, state: State): string[] {
  const repository = state.arguments.get("fromrepo")?.value;
  return [
    ...(repository ? [`fromrepo=${expressionOf(patch.source(state.declaration.document).valueOf(repository))}`] : []),
    ...(isFalse(state, "refresh") ? ["refresh=False"] : []),
  ];
}

/** What a state asks for under some Jinja conditions of its own. */
interface Branch {
  /** One for each way in which the state comes out, however many runs it is in. */
  readonly steps: Step[];
  readonly version: Version | undefined;
  readonly conditions: Conditions;
}

/** Each gets a call of its own under one id, so they must be the branches of one `if`. */
function branchesOf(patch: Patch, { everywhere }: FixTarget): Branch[] {
  const branches = new Map<string, Branch>();
  const ways = new Map(everywhere.filter(upgradeOf).map((step) => [step.state.arguments, step]));
  for (const step of ways.values()) {
    const { version, conditions } = wantedBy(patch, step);
    const branch = getOrAdd(branches, conditions.open.join(), (): Branch => ({ steps: [], version, conditions }));
    refuseUnless(branch.version?.typed === version?.typed, BRANCHES);
    branch.steps.push(step);
  }
  const all = [...branches.values()];
  refuseUnless(areExclusive(all.map(({ conditions }) => conditions)), BRANCHES);
  return all;
}

function wantedBy(patch: Patch, step: Step): Omit<Branch, "steps"> {
  const { state, document } = step;
  const own = packagesBeside(step)
    .filter(({ name }) => SALT_PACKAGE.test(name))
    .map((listed) => ({
      listed,
      pin: state.fun === "installed" ? versionNodeOf(listed, state.arguments.get("version")) : undefined,
    }));
  const pins = new Set(own.flatMap(({ pin }) => textOf(pin) ?? []));
  refuseUnless(pins.size <= 1, "Salt's packages move together, and this state gives them different versions.");
  const moved = own.filter(({ pin }) => pin || pins.size === 0);
  // `salt-common` follows Salt's other packages, on the hosts that have it.
  const { listed, pin } = orRefuse(moved.find((each) => each.listed.name !== "salt-common") ?? moved[0]);
  const [conditions, ...others] = [listed.node, ...(pin ? [pin] : []), orRefuse(state.declaration.funNode)]
    .map((node) => patch.conditionsOf(state.declaration, node))
    .sort((a, b) => b.open.length - a.open.length);
  refuseUnless(conditions !== undefined && others.every((other) => liesWithin(conditions, other)), BRANCHES);
  const typed = pin ? patch.source(document).valueOf(pin) : "latest";
  return { version: typed === "latest" ? undefined : { typed, rendered: textOf(pin) ?? "" }, conditions };
}

function versionNodeOf({ item, node }: ListedPackage, shared: Argument | undefined): YamlNode | undefined {
  const value = item?.kind === "map" ? item.entries.find(({ key }) => key === node)?.value : undefined;
  refuseUnless(value?.kind !== "list", "The package has arguments of its own, which the upgrade formula would lose.");
  const version = value ?? shared?.value;
  return textOf(version) ? version : undefined;
}
