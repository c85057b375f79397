import type { Fix } from "../../model/finding.ts";
import type { Fault } from "../rules/step-rule.ts";
import { attempt } from "./patch.ts";
import { PACKAGE_MANAGERS } from "./remedies.ts";
import { need } from "./source.ts";
import { derivedId, hostsToServe, typedId } from "./states.ts";

/** Salt's other packages need exactly the minion's version, so holding it holds them. */
export function holdSalt(fault: Fault): Fix | undefined {
  const { step } = fault;
  return attempt(step.workspace, "Hold the minion's package before the upgrade", (patch) => {
    need(step.document.role === "state" && PACKAGE_MANAGERS.some(({ host }) => hostsToServe(fault).includes(host)));
    const lines = ["- name: salt-minion", "- require_in:", `  - ${step.state.module}: ${typedId(patch, step)}`];
    const { declaration } = step.state;
    const conditions = patch.conditionsOf(declaration, need(declaration.funNode));
    patch.addState(
      declaration,
      { id: derivedId(patch, fault, "hold-salt").typed, fun: "pkg.held", arguments: lines, conditions },
      "before",
    );
  });
}
