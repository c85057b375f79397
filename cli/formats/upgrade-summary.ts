import { compareText, getOrAdd } from "../../server/base/collections.ts";
import { counted, printable } from "../../server/base/text/words.ts";
import type { Finding } from "../../server/model/finding.ts";
import { removalsIn } from "../../server/salt/catalog/removals.ts";

/** The rules whose findings stand in an upgrade's way although nothing is lacking, with their line in the summary. */
const OTHER_CAUSES: ReadonlyMap<string, string> = new Map([
  ["salt/missing-requisite", "a requisite with no target"],
  ["salt/changed-order", "states that change places"],
]);

const EXTENSIONS = "Extensions to install";
const ORPHANS = "Modules with no known successor";
const OTHERS = "Also to review";

interface Cause {
  readonly files: Set<string>;
  readonly modules: Set<string>;
}

/** What stands in the way of an upgrade, by remedy, as plain text that can be pasted into a ticket. */
export function upgradeSummary(version: string, findings: readonly Finding[]): string {
  const sections = new Map([EXTENSIONS, ORPHANS, OTHERS].map((title) => [title, new Map<string, Cause>()]));
  for (const finding of findings) {
    for (const [title, label, module] of causesOf(finding)) {
      const causes = getOrAdd(sections, title, () => new Map<string, Cause>());
      const cause = getOrAdd(causes, label, (): Cause => ({ files: new Set(), modules: new Set() }));
      cause.files.add(finding.at.path);
      if (module) cause.modules.add(module);
    }
  }
  const lines = [...sections].flatMap(([title, causes]) => (causes.size > 0 ? [`${title}:`, ...linesOf(causes)] : []));
  const known = removalsIn(version)?.series ?? 3006;
  const series = Number.parseInt(version, 10);
  return [
    `Before the upgrade to Salt ${version}`,
    ...(lines.length > 0 ? lines : ["Belay found nothing in these files that stands in the way."]),
    ...(series > known ? [`Belay has no list of what changed between ${known} and ${series}.`] : []),
    "",
  ].join("\n");
}

function causesOf({ rule, lacks, message }: Finding): [title: string, label: string, module?: string][] {
  const other = OTHER_CAUSES.get(rule) ?? (/^On [^:]*Salt 3008:/.test(message) && `${rule}, on 3008 alone`);
  if (other) return [[OTHERS, other]];
  return lacks.map(({ what, name, extension }) =>
    extension ? [EXTENSIONS, extension, name] : [rule === "salt/removed-module" ? ORPHANS : OTHERS, `${what} ${name}`],
  );
}

function linesOf(causes: ReadonlyMap<string, Cause>): string[] {
  return [...causes]
    .sort(([a, one], [b, other]) => other.files.size - one.files.size || compareText(a, b))
    .map(([label, { files, modules }]) => {
      const names = modules.size > 0 ? ` (${[...modules].sort().join(", ")})` : "";
      return printable(`  - ${label}: ${counted(files.size, "file")}${names}`);
    });
}
