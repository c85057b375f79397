import type { Plan } from "../../../model/fix.ts";
import type { Host } from "../../render/rendering.ts";
import { attempt } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { derivedId, hostsToServe, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { PACKAGE_MANAGERS } from "./commands.ts";

/** Salt's other packages need exactly the minion's version, so holding it holds them. */
export function holdSalt(target: FixTarget): Plan | undefined {
  const { step } = target;
  const hosts = hostsToServe(target);
  const canHold = (host: Host): boolean => PACKAGE_MANAGERS.some((manager) => manager.host === host);
  const comment = hosts.includes("RedHat")
    ? "With dnf or yum this fails until the versionlock plugin is installed."
    : undefined;
  return attempt(step.workspace, "Hold the minion's package before the upgrade", (patch) => {
    refuseUnless(step.document.role === "state" && hosts.some(canHold));
    const lines = [
      "- name: salt-minion",
      // Anywhere else the hold would fail, and stop the upgrade with it.
      ...(hosts.every(canHold) ? [] : ["- onlyif: dpkg -s salt-minion || rpm -q salt-minion"]),
      "- require_in:",
      `  - ${step.state.module}: ${typedId(patch, step)}`,
    ];
    const { declaration } = step.state;
    const conditions = patch.conditionsOf(declaration, orRefuse(declaration.funNode));
    patch.addState(
      declaration,
      { id: derivedId(patch, target, "hold-salt").typed, fun: "pkg.held", comment, arguments: lines, conditions },
      "before",
    );
  });
}
