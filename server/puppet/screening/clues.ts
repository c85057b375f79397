// A clue is a word that a rule names. The links of traces.ts say which units a clue can reach, and a probe of each of
// those says whether it arrives in a step that concerns a rule.

import { isDeepStrictEqual } from "node:util";
import { append, reachable } from "../../base/collections.ts";
import { join } from "../../base/workspace/paths.ts";
import { query } from "../../base/workspace/workspace.ts";
import type { Focus } from "../evaluate/compiler.ts";
import { entriesIn } from "../project/hiera.ts";
import { manifestsIn } from "../project/layout.ts";
import { type Unit, unitsAt } from "../project/outline.ts";
import { Project } from "../project/project.ts";
import type { RunRule } from "../run/rule.ts";
import { probe } from "./probe.ts";
import { holdsClue, programsIn, Sieve, withoutComments } from "./text.ts";
import { type Link, linksAt, nameOf, type Trace } from "./traces.ts";

type Rules = readonly RunRule[];

function sourceOf(rules: Rules): string {
  return [...new Set(rules.map(({ clue }) => clue.source))].join("|");
}

const linksInData = query((workspace, root, rules: Rules): readonly Link[] => {
  const clue = new RegExp(sourceOf(rules), "i");
  const links: Link[] = [];
  for (const [key, entries] of entriesIn(workspace, root)) {
    const text = withoutComments(entries.map((entry) => entry.text).join("\n"));
    if (holdsClue(clue, text)) links.push(["start", `key ${key}`]);
    for (const name of new Set(programsIn(text))) links.push([`script ${name}`, `key ${key}`]);
  }
  return links;
}, isDeepStrictEqual);

const graphOf = query((workspace, root, rules: Rules): ReadonlyMap<Trace, readonly Trace[]> => {
  const graph = new Map<Trace, Trace[]>();
  for (const [from, to] of linksInData(workspace, root, rules)) append(graph, from, to);
  for (const path of manifestsIn(workspace, root))
    for (const [from, to] of linksAt(workspace, path, root, sourceOf(rules))) append(graph, from, to);
  return graph;
});

const spreadFrom = query((workspace, root, rules: Rules, start: Trace): ReadonlySet<Trace> => {
  const graph = graphOf(workspace, root, rules);
  return reachable([start], (from) => graph.get(from) ?? []);
}, isDeepStrictEqual);

const sieveOf = query((workspace, root, rules: Rules): Sieve => {
  const scripts = [...spreadFrom(workspace, root, rules, "start")].filter((trace) => trace.startsWith("script "));
  return new Sieve(new RegExp(sourceOf(rules), "i"), new Set(scripts.map((trace) => trace.slice("script ".length))));
}, isDeepStrictEqual);

/** What the probes of a manifest's units show. Each is made once, however many roles compile the unit. */
const probesAt = query((workspace, path, root: string, rules: Rules): readonly Trace[] => {
  const project = new Project(workspace, path);
  const sieve = sieveOf(workspace, root, rules);
  return unitsAt(workspace, path).flatMap((unit) =>
    unit.keyword === "function"
      ? []
      : probe(project, unit, rules, sieve, (trace) => spreadFrom(workspace, root, rules, trace)),
  );
}, isDeepStrictEqual);

const foundIn = query((workspace, root, rules: Rules): ReadonlySet<Trace> => {
  const held = spreadFrom(workspace, root, rules, "start");
  const holders = manifestsIn(workspace, root).filter((path) =>
    unitsAt(workspace, path).some((unit) => held.has(`holds ${nameOf(unit)}`)),
  );
  const probed = holders.flatMap((path) => probesAt(workspace, path, root, rules));
  const graph = graphOf(workspace, root, rules);
  // Of the programs that a script runs, only scripts with a clue count.
  const counts = (trace: Trace): boolean =>
    !trace.startsWith("runs ") || held.has(`script ${trace.slice("runs ".length)}`);
  return reachable<Trace>(["start", ...probed], (from) => graph.get(from)?.filter(counts) ?? []);
}, isDeepStrictEqual);

/** Whether a unit is worth a screening, for itself or for what it adds to the classes that it includes. */
export function isEntry({ workspace, root }: Project, rules: Rules, unit: Unit): boolean {
  const found = foundIn(workspace, root, rules);
  if (found.has(`entry ${nameOf(unit)}`)) return true;
  // Examples and tests are not in the graph.
  if (!isInTree(workspace, unit.path, root))
    return linksAt(workspace, unit.path, root, sourceOf(rules)).some(
      ([from, to]) => found.has(from) && !to.startsWith("sets "),
    );
  // The top of site.pp is part of every node.
  const site = nameOf({ ...unit, path: join(root, "manifests/site.pp"), index: -1 });
  return (
    unit.keyword === "node" &&
    (found.has(`leads ${site}`) || (found.has(`sets ${site}`) && found.has(`leads ${nameOf(unit)}`)))
  );
}

/** Whether it, or anything that it declares, may hold a step that concerns a rule. */
export function leadsToConcern({ workspace, root }: Project, rules: Rules, unit: Unit): boolean {
  return foundIn(workspace, root, rules).has(`leads ${nameOf(unit)}`);
}

const isInTree = query((workspace, path, root: string) => manifestsIn(workspace, root).includes(path));

/** For one catalog of a screening: the code that leads to a step that concerns a rule, or that is given a clue. */
export function screeningFocus({ workspace, root }: Project, rules: Rules, entry: Unit): Focus {
  const sieve = sieveOf(workspace, root, rules);
  const spreads = [foundIn(workspace, root, rules)];
  const has = (trace: Trace): boolean => spreads.some((traces) => traces.has(trace));
  return {
    wants({ keyword, name, path }, declared) {
      const mayCarry = keyword === "class" || has(`carries ${name}`) || has(`unprobed ${name}`);
      const isGiven = mayCarry && sieve.isGivenTo(declared);
      if (isGiven && keyword === "class") spreads.push(spreadFrom(workspace, root, rules, `given ${name}`));
      return isGiven || path === entry.path || has(`leads ${name}`);
    },
  };
}
