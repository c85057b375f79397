import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../../base/collections.ts";
import { textOf, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Argument } from "../../compile/model.ts";
import { GUARDS, triggersOf } from "../../effects/arguments.ts";
import type { ListedPackage } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import type { Host } from "../../render/rendering.ts";
import { argumentsIn, refuseIfArgumentsVary } from "../edit/branches.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { withoutTags } from "../edit/scalars.ts";
import { areExclusive, type Conditions, liesWithin } from "../edit/source.ts";
import { derivedId, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import type { Daemon, PackageManager } from "./commands.ts";
import { recastAsCommand } from "./defer.ts";
import { guardSettingsOf } from "./guards.ts";
import { packagesBeside, stopUpgrading } from "./install-only.ts";
import { SALT_PACKAGE } from "./systemd-unit.ts";
import { upgradeArguments, type Wanted } from "./upgrade-arguments.ts";

/** Arguments that change what is installed in ways that the commands here don't follow. */
const UNSUPPORTED = [
  "sources",
  "skip_verify",
  "enablerepo",
  "disablerepo",
  "disableexcludes",
  "saltenv",
  "reinstall",
  "allow_updates",
  "prereq",
  "prereq_in",
];

/** Leaves a `pkg` state to install what is missing and to upgrade other packages, and adds a state for Salt's upgrade. */
export function splitUpgrade(patch: Patch, target: FixTarget, daemon: Daemon, only?: PackageManager): void {
  const { declaration, module, arguments: given } = target.step.state;
  refuseUnless([...given.values()].every((argument) => argument.declaration === declaration));
  refuseUnless(argumentsIn(target.everywhere, (name) => UNSUPPORTED.includes(name)).length === 0);
  if (module !== "pkg") {
    recastAsCommand(patch, target, upgradeArguments(patch, target, daemon, wantedByCall(patch, target), only));
    return;
  }
  refuseUnless(triggersOf(target.step.state).every(({ reversed }) => !reversed));
  const branches = branchesOf(patch, target, daemon);
  for (const { steps, hosts, wanted, conditions } of branches) {
    refuseIfArgumentsVary(steps, (name) => GUARDS.test(name) || ["fromrepo", "hold", "update_holds"].includes(name));
    refuseUnless(steps.every((step) => guardSettingsOf(step.state).length === 0));
    const own = { ...target, step: orRefuse(steps[0]), hosts: [...hosts] };
    const guards = argumentsIn(steps, (name) => GUARDS.test(name)).flatMap((argument) => patch.copyOf(argument));
    const [installer] = steps.map((step) => stopUpgrading(patch, { ...target, step }, conditions));
    // Another state's `require_in` stays with the old id.
    const isGated = steps.some(({ state }) => state.requisites.some(({ reversed }) => reversed));
    const gates = isGated ? [typedId(patch, own.step)] : [];
    patch.addState(declaration, {
      id: derivedId(patch, target, "upgrade").typed,
      fun: "cmd.run",
      arguments: [
        ...upgradeArguments(patch, own, daemon, wanted, only),
        ...guards,
        "- order: last",
        "- require:",
        ...[...new Set([installer, ...gates])].map((id) => `  - pkg: ${id}`),
      ],
      conditions,
    });
  }
}

/** What a state asks for under some Jinja conditions of its own. */
interface Branch {
  /** One for each way in which the state comes out, however many runs it is in. */
  readonly steps: Step[];
  readonly hosts: Set<Host>;
  readonly wanted: readonly Wanted[];
  readonly conditions: Conditions;
}

/** Each gets an upgrade of its own under one id, so they must be the branches of one `if`. */
function branchesOf(patch: Patch, { everywhere }: FixTarget, daemon: Daemon): Branch[] {
  const branches = new Map<string, Branch>();
  const byArguments = new Map<unknown, Branch>();
  for (const step of everywhere) {
    if (!step.effects.some(({ lifeline, action }) => lifeline === daemon && action === "upgrade")) continue;
    const { hosts } = getOrAdd(byArguments, step.state.arguments, () => {
      const { wanted, conditions } = wantedBy(patch, step);
      const branch = getOrAdd(
        branches,
        conditions.open.join(),
        (): Branch => ({ steps: [], hosts: new Set(), wanted, conditions }),
      );
      refuseUnless(isDeepStrictEqual(leading(branch.wanted), leading(wanted)));
      branch.steps.push(step);
      return branch;
    });
    for (const host of step.run.hosts) hosts.add(host);
  }
  const all = [...branches.values()];
  refuseUnless(areExclusive(all.map(({ conditions }) => conditions)));
  return all;
}

/** `salt-common` follows Salt's other packages, on the hosts that have it. */
function leading<T extends { readonly name: string }>(packages: readonly T[]): readonly T[] {
  const others = packages.filter(({ name }) => name !== "salt-common");
  return others.length > 0 ? others : packages;
}

function wantedBy(patch: Patch, step: Step): Pick<Branch, "wanted" | "conditions"> {
  const { state, document } = step;
  const source = patch.source(document);
  const own = packagesBeside(step)
    .filter(({ name }) => SALT_PACKAGE.test(name))
    .map((listed) => {
      const version = state.fun === "installed" ? versionNodeOf(listed, state.arguments.get("version")) : undefined;
      refuseUnless(!version || /^(\d[\w.+:~-]*|latest)$/.test(textOf(version) ?? ""));
      // Other data may pin what reads "latest" here.
      refuseUnless(!version || textOf(version) !== "latest" || source.valueOf(version) === "latest");
      return { ...listed, version };
    });
  const nodes = leading(own).flatMap(({ node, version }) => (version ? [node, version] : [node]));
  const [conditions, ...others] = [...nodes, orRefuse(state.declaration.funNode)]
    .map((node) => patch.conditionsOf(state.declaration, node))
    .sort((a, b) => b.open.length - a.open.length);
  refuseUnless(others.every((other) => liesWithin(orRefuse(conditions), other)));
  const wanted = own.map(({ node, version }) => ({
    name: source.valueOf(node),
    version: version && textOf(version) !== "latest" ? source.valueOf(version) : undefined,
  }));
  return { wanted, conditions: orRefuse(conditions) };
}

function versionNodeOf({ item, node }: ListedPackage, shared: Argument | undefined): YamlNode | undefined {
  const value = item?.kind === "map" ? item.entries.find(({ key }) => key === node)?.value : undefined;
  refuseUnless(value?.kind !== "list");
  const version = value ?? shared?.value;
  return textOf(version) ? version : undefined;
}

/** The packages of a `module.run`, which must all be Salt's and be spelt out. */
function wantedByCall(patch: Patch, { step }: FixTarget): Wanted[] {
  const typed = withoutTags(patch.source(step.document).written(orRefuse(step.state.declaration.moduleEntry).value));
  const packages = orRefuse(step.effects[0]?.packages);
  const isSpeltOut = ({ name, version = "" }: (typeof packages)[number]): boolean =>
    SALT_PACKAGE.test(name) && /^[\w.+:~-]*$/.test(version) && typed.includes(version);
  refuseUnless(packages.every(isSpeltOut) && !/fromrepo|sources|repo:/.test(typed));
  return packages.map(({ name, version }) => ({ name, version }));
}
