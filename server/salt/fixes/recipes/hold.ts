import type { Plan } from "../../../model/fix.ts";
import { triggersOf } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import { attempt } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { derivedId, hostsToServe, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { LINUX } from "./formula.ts";

/** What the states of the whole tree do to packages. */
export interface Patching {
  /** How many upgrade every package. */
  readonly count: number;
  /** The label of one that upgrades Salt with the package manager, which a hold would stop. */
  readonly saltUpgrade: string | undefined;
}

/** Salt's other packages need exactly the minion's version, so holding it holds them. */
export function holdSalt(target: FixTarget, { count, saltUpgrade }: Patching): Plan {
  const { step } = target;
  const hosts = hostsToServe(target);
  return attempt(step.workspace, "Hold the minion's package before the upgrade", (patch) => {
    refuseUnless(step.document.role === "state", "The hold belongs in a state that the minions apply.");
    refuseUnless(
      hosts.some((host) => LINUX.includes(host)),
      "Belay writes a hold only for apt, dnf, yum and zypper.",
    );
    refuseUnless(!saltUpgrade, `A hold would also stop ${saltUpgrade}, which upgrades Salt on purpose.`);
    refuseUnless(
      !target.everywhere.some(isMeantForSalt),
      "The state seems to be how Salt is upgraded, which a hold would stop.",
    );
    refuseUnless(
      count <= 1,
      `${count} states upgrade every package, and one hold serves them all: put the snippet salt-hold where every host applies it.`,
    );
    // dnf and yum can hold only with a plugin, and its lack must not stop all patching.
    const mayFail = hosts.includes("RedHat");
    const lines = [
      "- name: salt-minion",
      ...(hosts.every((host) => LINUX.includes(host)) ? [] : ["- onlyif: dpkg -s salt-minion || rpm -q salt-minion"]),
      ...(mayFail
        ? ["- order: first", "- failhard: False"]
        : ["- require_in:", `  - ${step.state.module}: ${typedId(patch, step)}`]),
    ];
    const comment = `Keeps the upgrade below from restarting the minion in mid-run.${mayFail ? " dnf and yum need their versionlock plugin for it." : ""}`;
    const { declaration } = step.state;
    const conditions = patch.conditionsOf(declaration, orRefuse(declaration.funNode));
    patch.addState(
      declaration,
      { id: derivedId(patch, target, "hold-salt").typed, fun: "pkg.held", comment, arguments: lines, conditions },
      "before",
    );
  });
}

/** It is named for Salt, or its changes restart the minion. */
function isMeantForSalt({ state, document, all }: Step): boolean {
  const follows = (other: Step): boolean => triggersOf(other.state).some(({ targets }) => targets.includes(state));
  return (
    /(^|[\s._-])(salt|minions?)($|[\s._-])/i.test(`${state.id} ${document.sls.split(".").at(-1)}`) ||
    /^salt[._-]?(minion|upgrade|update)/.test(document.sls) ||
    all.some((other) => follows(other) && other.effectsOn("salt-minion", "restart").length > 0)
  );
}
