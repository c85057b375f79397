import { applyRules } from "../../model/rule.ts";
import { Compiler, type Focus } from "../evaluate/compiler.ts";
import { flatten, Type } from "../evaluate/values.ts";
import { everyWorld } from "../evaluate/world.ts";
import type { Unit } from "../project/outline.ts";
import type { Project } from "../project/project.ts";
import type { RunRule } from "../run/rule.ts";
import { Run } from "../run/run.ts";
import type { Sieve } from "./text.ts";
import { nameOf, type Trace } from "./traces.ts";

/** Past this, the unit counts as one that concerns a rule, which is never wrong. */
const MAX_STEPS = 50_000;

/**
 * Compiles a unit alone, on every branch and for any caller, and says what in it concerns a rule.
 * What it declares stays empty unless it is given a clue or reads one, since that has a probe of its own.
 */
export function probe(
  project: Project,
  unit: Unit,
  rules: readonly RunRule[],
  sieve: Sieve,
  followingFrom: (trace: Trace) => ReadonlySet<Trace>,
): Trace[] {
  const shows: Trace = `shows ${nameOf(unit)}`;
  const combines: Trace = `combines ${nameOf(unit)}`;
  const found = new Set<Trace>();
  const spreads = new Set<ReadonlySet<Trace>>();
  const focus: Focus = {
    wants(other, declared) {
      if (!sieve.isGivenTo(declared)) return other === unit || [...spreads].some((it) => it.has(`leads ${other.name}`));
      if (other.keyword === "class") spreads.add(followingFrom(`given ${other.name}`));
      return true;
    },
    keeps: (value) => sieve.keeps(value),
  };
  let steps = 0;
  for (const world of everyWorld({ perInstance: true })) {
    const compiler = new Compiler(project, world, unit, focus);
    compiler.compile();
    steps += world.budget.steps;
    if (steps > MAX_STEPS || world.budget.isPassed) return [...found.add(shows)];
    const run = new Run(compiler.catalog, project, world, [], true);
    if (!found.has(shows) && applyRules(rules, run).length > 0) found.add(shows);
    for (const step of run.steps) {
      const scripts = step.texts.flatMap((text) => sieve.scriptsIn(text));
      if (scripts.length === 0 && !rules.some((rule) => rule.concerns(step))) continue;
      found.add(shows);
      if (scripts.length > 0 || !step.acts) found.add(combines);
      const needsCatalog = rules.some((rule) => rule.needsCatalog?.(step, run.steps));
      for (const target of needsCatalog ? flatten(step.resource.value("notify")) : [])
        if (target instanceof Type) found.add(`target ${target.name} ${target.title}`);
      for (const name of scripts) found.add(`runs ${name}`);
      for (const { type, title } of [step.resource, ...step.resource.ancestors]) {
        if (step.resource.type === "service") found.add(`notified ${type} ${title}`);
        if (needsCatalog) found.add(`related ${type} ${title}`);
        found.add(`carries ${type}`);
        // Only what a step does can another unit change into a finding.
        if (step.acts) found.add(`declared ${type}`);
      }
    }
    // A class from outside the tree, such as one that sets up a server, is judged by what it is given.
    for (const { title, settings } of compiler.catalog.ofType("class"))
      if (!project.find("class", title) && sieve.keeps([...settings.keys()])) found.add(shows);
  }
  // The class that reads the clue may be declared beside this unit, and not within it.
  if ([...spreads].some((it) => it.has("names a step"))) found.add(combines);
  return [...found];
}
