import type { Rule } from "../../model/rule.ts";
import { namesOf } from "../../syntax/commands/words/names.ts";
import type { Run } from "./run.ts";
import type { Step } from "./step.ts";

/**
 * Every name that the command reader knows for the agent and the server. The products' own names count within any word,
 * since code can put a name together, and so does `grep [p]uppet`.
 */
export const PUPPET = new RegExp(`p]?uppet|openvox|${namesOf("puppet-agent", "puppet-server").source}`, "i");

/** A rule about what a catalog does. Beside its check, it says what concerns it, since other code is not compiled. */
export interface RunRule extends Rule<Run> {
  /** A word that the code of any step that concerns it holds, or is given. */
  readonly clue: RegExp;
  /** Whether a step could get a finding, whatever its unknown values turn out to be. */
  concerns(step: Step): boolean;
  /**
   * For a rule that judges a step by what surrounds it: whether other code could earn this step a finding. The whole
   * catalog is then checked on every branch. `steps` are all that the screening has seen.
   */
  needsCatalog?(step: Step, steps: readonly Step[]): boolean;
  /** Whether other code matters only for the order that it gives these steps, so that its branches need no trying. */
  needsOnlyOrder?(steps: readonly Step[]): boolean;
}
