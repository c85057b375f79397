import { itemsOf } from "../../../syntax/yaml/node.ts";
import { isTrue } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { argumentFor, folded } from "../edit/scalars.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { type Daemon, PACKAGE_MANAGERS, type PackageManager } from "./commands.ts";
import { inUnit } from "./systemd-unit.ts";

/** A package and its version as they were typed, Jinja included. */
export interface Wanted {
  readonly name: string;
  readonly version: string | undefined;
}

/** The arguments of a `cmd.run` that upgrades packages in a unit: through `only`, or as each host at fault needs. */
export function upgradeArguments(
  patch: Patch,
  target: FixTarget,
  daemon: Daemon,
  wanted: readonly Wanted[],
  only?: PackageManager,
): string[] {
  const { step } = target;
  const guard = step.state.arguments.has("onlyif") ? "unless" : "onlyif";
  refuseUnless(!step.state.arguments.has(guard));
  const hosts = only ? [only.host] : hostsToServe(target);
  const branches = PACKAGE_MANAGERS.filter(({ host }) => hosts.includes(host)).map((manager) => ({
    test: `grains['os_family'] == '${manager.host}'`,
    lines: commandsFor(patch, step, daemon, manager, wanted, guard),
  }));
  // A host with no systemd keeps its version, and each of its runs says so.
  if (branches.length < hosts.length)
    branches.push({ test: "", lines: ["- name: echo This state does not upgrade Salt on {{ grains['os'] }}."] });
  if (hosts.length === 1 || branches.length === 1) return orRefuse(branches[0]).lines;
  refuseUnless(patch.source(step.document).hasJinja);
  const tagged = branches.flatMap(({ test, lines }, index) => [
    `{%- ${index === branches.length - 1 ? "else" : `${index === 0 ? "if" : "elif"} ${test}`} %}`,
    ...lines,
  ]);
  return [...tagged, "{%- endif %}"];
}

function commandsFor(
  patch: Patch,
  step: Step,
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
  const keepsHold = isTrue(state, "hold");
  // Salt puts back only the holds that it found.
  refuseUnless(keepsHold || !isTrue(state, "update_holds"));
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
  return [
    ...folded("name", inUnit(step, daemon, script)),
    ...argumentFor(guard, guard === "onlyif" ? due : `! (${due})`),
  ];
}
