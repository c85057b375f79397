import type { Related } from "../../model/finding.ts";
import type { Resource } from "../evaluate/catalog.ts";
import type { Step, StepEffect } from "./step.ts";

/** The agent's upgrades in a step, but for those of the `puppet_agent` module, which takes its own care. */
export function agentUpgrades(step: Step): StepEffect[] {
  const upgrades = step.effectsOn("puppet-agent", "upgrade");
  const isCareful = ({ type, title }: Resource): boolean => type === "class" && /^puppet_agent(::|$)/.test(title);
  return upgrades.length > 0 && step.resource.ancestors.some(isCareful) ? [] : upgrades;
}

/** Where the class or defined type that holds a resource is given its parameters. */
export function declarationsOf(resource: Resource): Related[] {
  return resource.ancestors
    .filter(({ body, settings }) => body !== undefined || settings.size > 0)
    .map(({ at, label }) => ({ at, message: `${label} is declared here.` }));
}
