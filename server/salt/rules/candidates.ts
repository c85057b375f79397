import { getOrAdd } from "../../base/collections.ts";
import type { Declaration, SlsDocument } from "../compile/model.ts";
import { hasUnseenTarget, needsRealRuns, standInsOf } from "../effects/isolation.ts";
import { placeOfDeclaration, type Step, type StepCache } from "../effects/step.ts";
import { documentsOf } from "../tree/documents.ts";
import { STEP_RULES } from "./registry.ts";
import type { StepRule } from "./support/step-rule.ts";

/**
 * The written states of a file that some rule could mind. Most states never touch Salt or the host, and judging one
 * means compiling every run that reaches it, so each rule first sees the file alone and says what concerns it.
 */
export class Candidates {
  /** By the state's module and the place of its id in the source, which is the same in every rendering. */
  private readonly rules = new Map<string, Set<StepRule>>();
  private readonly places = new Map<Declaration, string>();

  constructor(
    stepCache: StepCache,
    private readonly path: string,
  ) {
    const { workspace } = stepCache;
    for (const { declarations, extensions } of documentsOf(workspace, path)) {
      const unseen = workspace.options.exhaustive
        ? [...declarations, ...extensions]
        : extensions.filter((extension) => hasUnseenTarget(workspace, extension));
      for (const declaration of unseen) this.add(declaration, STEP_RULES);
    }
    if (workspace.options.exhaustive) return;
    for (const step of standInsOf(workspace, path).flatMap((run) => stepCache.stepsOf(run))) {
      if (step.document.path !== path) continue;
      const rules = mayDoMoreInRuns(step) ? STEP_RULES : STEP_RULES.filter((rule) => rule.concerns(step));
      if (rules.length > 0) this.add(step.state.declaration, rules);
    }
  }

  get rulesConcerned(): StepRule[] {
    return [...this.rules.values()].flatMap((rules) => [...rules]);
  }

  has(declaration: Declaration): boolean {
    return declaration.document.path === this.path && this.rules.has(this.placeOf(declaration));
  }

  liesIn({ declarations, extensions }: SlsDocument): boolean {
    return [...declarations, ...extensions].some((declaration) => this.has(declaration));
  }

  /** In the order of the registry. */
  rulesFor(declaration: Declaration): StepRule[] {
    const rules = this.rules.get(this.placeOf(declaration));
    return STEP_RULES.filter((rule) => rules?.has(rule));
  }

  private add(declaration: Declaration, rules: readonly StepRule[]): void {
    const known = getOrAdd(this.rules, this.placeOf(declaration), () => new Set());
    for (const rule of rules) known.add(rule);
  }

  private placeOf(declaration: Declaration): string {
    return getOrAdd(this.places, declaration, () => `${placeOfDeclaration(declaration).start} ${declaration.module}`);
  }
}

/** Where its own file doesn't show all that a step does, no rule can tell whether it is concerned. */
function mayDoMoreInRuns({ workspace, state, commands }: Step): boolean {
  // Another file may create the task that it starts.
  const startsTask = commands.some(({ program }) => /^(schtasks|start-scheduledtask|task\.run)/.test(program));
  return startsTask || needsRealRuns(workspace, state);
}
