import { itemsOf, textOf, type YamlNode } from "../../yaml/node.ts";
import type { Argument } from "../compile/model.ts";
import { isTrue, triggersOf } from "../effects/arguments.ts";
import { type ListedPackage, packagesOf } from "../effects/packages.ts";
import type { Fault } from "../rules/step-rule.ts";
import { recastAsCommand } from "./defer.ts";
import type { Patch } from "./patch.ts";
import type { Daemon, PackageManager } from "./remedies.ts";
import { argumentFor, folded } from "./scalars.ts";
import { need } from "./source.ts";
import { derivedId, typedId } from "./states.ts";
import { inUnit, SALT_PACKAGE } from "./unit.ts";

/** Arguments that change what is installed in ways that the commands here don't follow. */
const UNSUPPORTED = [
  "sources",
  "skip_verify",
  "enablerepo",
  "disablerepo",
  "saltenv",
  "reinstall",
  "allow_updates",
  "prereq",
  "prereq_in",
];
const GUARDS = /^(onlyif|unless|creates|onchanges(_any)?|onfail(_any|_all)?)$/;

/** A package and its version as they were typed, Jinja included. */
interface Wanted {
  readonly name: string;
  readonly version: string | undefined;
}

/** Leaves a `pkg` state to install what is missing and to upgrade other packages, and adds a state for Salt's upgrade. */
export function splitUpgrade(patch: Patch, fault: Fault, daemon: Daemon, managers: readonly PackageManager[]): void {
  const { step } = fault;
  const { state } = step;
  const { declaration } = state;
  need(
    [...state.arguments.values()].every(
      (argument) => argument.declaration === declaration && !UNSUPPORTED.includes(argument.name),
    ),
  );
  const guard = state.arguments.has("onlyif") ? "unless" : "onlyif";
  need(!state.arguments.has(guard));
  const upgrade = (wanted: readonly Wanted[]): string[] =>
    byHost(managers, (manager) => commandsFor(patch, fault, daemon, manager, wanted, guard));
  if (state.module !== "pkg") {
    recastAsCommand(patch, fault, upgrade(wantedByCall(patch, fault)));
    return;
  }
  need(triggersOf(state).every(({ reversed }) => !reversed));
  const all = step.all
    .filter((other) => other.state.declaration === declaration)
    .flatMap((other) => packagesOf(other.state));
  const own = all.filter(({ name }) => SALT_PACKAGE.test(name));
  need(own.length > 0);
  const source = patch.source(step.document);
  const wanted = own.map((listed) => {
    const version = state.fun === "installed" ? versionNodeOf(listed, state.arguments.get("version")) : undefined;
    need(!version || /^(\d[\w.+:~-]*|latest)$/.test(textOf(version) ?? ""));
    return {
      name: source.valueOf(listed.node),
      version: version && textOf(version) !== "latest" ? source.valueOf(version) : undefined,
    };
  });
  const installer = stopUpgrading(patch, fault, own, own.length < all.length);
  const guards = declaration.arguments
    .filter(({ name }) => GUARDS.test(name))
    .flatMap((argument) => patch.copyOf(argument));
  patch.addState(declaration, {
    id: derivedId(patch, fault, "upgrade").typed,
    fun: "cmd.run",
    arguments: [...upgrade(wanted), ...guards, "- order: last", "- require:", `  - pkg: ${installer}`],
  });
}

function versionNodeOf({ item, node }: ListedPackage, shared: Argument | undefined): YamlNode | undefined {
  const value = item?.kind === "map" ? item.entries.find(({ key }) => key === node)?.value : undefined;
  need(value?.kind !== "list");
  const version = value ?? shared?.value;
  return textOf(version) ? version : undefined;
}

/** Gives the id of the state that still installs Salt's packages where they are missing. */
function stopUpgrading(patch: Patch, fault: Fault, own: readonly ListedPackage[], hasOthers: boolean): string {
  const { state, document } = fault.step;
  const { declaration } = state;
  const source = patch.source(document);
  const list = state.arguments.get("pkgs") ?? state.arguments.get("names");
  const version = state.arguments.has("pkgs") ? undefined : state.arguments.get("version");
  // Jinja may add packages to the list that this rendering lacks.
  const mayGrow =
    list !== undefined &&
    source.text.slice(source.block(list.item, list.item).start, source.block(list.item, list.item).end).includes("{%");
  if (!(hasOthers || mayGrow) || (state.fun === "installed" && !version)) {
    if (state.fun === "latest") patch.setFunction(declaration, "pkg.installed");
    if (version) patch.removeArgument(version);
    for (const { item, node } of own) {
      if (item?.kind === "map") patch.replace(document, need(item.entries.length === 1 && item), source.written(node));
    }
    return typedId(patch, fault.step);
  }
  need(hasOthers);
  for (const { item } of own) patch.removeItem(declaration, need(list).value, need(item));
  const id = derivedId(patch, fault, "salt").typed;
  const kept = declaration.arguments.filter(
    ({ name }) => GUARDS.test(name) || ["require", "fromrepo", "require_in"].includes(name),
  );
  const names = own.map(({ node }) => `  - ${source.written(node)}`);
  const lines = [`- ${need(list).name}:`, ...names, ...kept.flatMap((argument) => patch.copyOf(argument))];
  patch.addState(declaration, { id, fun: "pkg.installed", arguments: lines }, "before");
  return id;
}

/** The packages of a `module.run`, which must all be Salt's and be spelt out. */
function wantedByCall(patch: Patch, { step }: Fault): Wanted[] {
  const typed = patch.source(step.document).written(need(step.state.declaration.moduleEntry).value);
  const packages = need(step.effects[0]?.packages);
  const isSpeltOut = ({ name, version = "" }: (typeof packages)[number]): boolean =>
    SALT_PACKAGE.test(name) && /^[\w.+:~-]*$/.test(version) && typed.includes(version);
  need(packages.every(isSpeltOut) && !/fromrepo|sources|repo:/.test(typed));
  return packages.map(({ name, version }) => ({ name, version }));
}

function commandsFor(
  patch: Patch,
  { step }: Fault,
  daemon: Daemon,
  manager: PackageManager,
  given: readonly Wanted[],
  guard: string,
): string[] {
  const { state, document } = step;
  const isDebian = manager.host === "Debian";
  const pinned = given.find(({ version }) => version)?.version;
  // apt would take the newest salt-common, and only Debian has a package of that name.
  const needsCommon =
    isDebian && pinned && !given.some(({ name }) => name === "salt-common" || name.startsWith("venv-"));
  const wanted = [
    ...given.filter(({ name }) => isDebian || name !== "salt-common"),
    ...(needsCommon ? [{ name: "salt-common", version: pinned }] : []),
  ];
  const specs = wanted.map(({ name, version = pinned }) => (version ? manager.pin(name, version) : name));
  const [repository] = itemsOf(state.arguments.get("fromrepo")?.value);
  const options = repository ? `${manager.fromRepository(patch.source(document).valueOf(repository))} ` : "";
  const keepsHold = isTrue(state, "hold") || isTrue(state, "update_holds");
  const names = wanted.map(({ name }) => name).join(" ");
  const [lift, restore] = keepsHold ? manager.holds.map((command) => `${command} ${names}`) : [];
  const install = `${manager.install} ${options}`.trimEnd();
  const script = [
    `${manager.refresh};`,
    ...(lift ? [`${lift};`] : []),
    install,
    specs.join(" ") + (restore ? ` && ${restore}` : ""),
  ];
  const due = manager.isDue(options, specs, pinned !== undefined);
  return [...folded("name", inUnit(daemon, script)), ...argumentFor(guard, guard === "onlyif" ? due : `! (${due})`)];
}

/** The last manager also serves every host that no other names. */
function byHost(managers: readonly PackageManager[], linesFor: (manager: PackageManager) => string[]): string[] {
  if (managers.length === 1) return managers.flatMap(linesFor);
  const branches = managers.flatMap((manager, index) => {
    const test = `${index === 0 ? "if" : "elif"} grains['os_family'] == '${manager.host}'`;
    return [`{%- ${index === managers.length - 1 ? "else" : test} %}`, ...linesFor(manager)];
  });
  return [...branches, "{%- endif %}"];
}
