import type { Fix } from "../../model/finding.ts";
import type { Host } from "../render/rendering.ts";
import type { Fault } from "../rules/step-rule.ts";
import { attempt } from "./patch.ts";
import { PACKAGE_MANAGERS } from "./remedies.ts";
import { need } from "./source.ts";
import { derivedId, hostsToServe, typedId } from "./states.ts";

/** Salt's other packages need exactly the minion's version, so holding it holds them. */
export function holdSalt(fault: Fault): Fix | undefined {
  const { step } = fault;
  const hosts = hostsToServe(fault);
  const canHold = (host: Host): boolean => PACKAGE_MANAGERS.some((manager) => manager.host === host);
  const comment = hosts.includes("RedHat")
    ? "With dnf or yum this fails until the versionlock plugin is installed."
    : undefined;
  return attempt(step.workspace, "Hold the minion's package before the upgrade", (patch) => {
    need(step.document.role === "state" && hosts.some(canHold));
    const lines = [
      "- name: salt-minion",
      // Anywhere else the hold would fail, and stop the upgrade with it.
      ...(hosts.every(canHold) ? [] : ["- onlyif: dpkg -s salt-minion || rpm -q salt-minion"]),
      "- require_in:",
      `  - ${step.state.module}: ${typedId(patch, step)}`,
    ];
    const { declaration } = step.state;
    const conditions = patch.conditionsOf(declaration, need(declaration.funNode));
    patch.addState(
      declaration,
      { id: derivedId(patch, fault, "hold-salt").typed, fun: "pkg.held", comment, arguments: lines, conditions },
      "before",
    );
  });
}
