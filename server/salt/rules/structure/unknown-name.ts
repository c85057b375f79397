import { append } from "../../../base/collections.ts";
import type { Problem } from "../../../model/finding.ts";
import type { FileRule } from "../support/file-rule.ts";
import { KINDS, type Slip } from "../support/names/kinds.ts";
import { isAt, isInData, respelling, slipsFor } from "../support/names/slips.ts";
import { jinjaFailures } from "../support/structure/jinja-failures.ts";

const example = (filter: string): Record<string, string> => ({
  "tools.sls": `tools:\n  test.nop:\n    - pkgs: {{ ["git", "jq"] | ${filter} }}`,
});

export const unknownName: FileRule = {
  id: "salt/unknown-name",
  severity: "warning",
  summary: "A template misspells a filter, a function, a method, a grain, a key or a variable.",
  explanation: `
    A name that Jinja can't find fails the file, and with it the run. Where the lookup has a default, the default is
    silently taken every time.

    Modules and pillar can add names, so one that is only unknown is not reported. It must be a single slip away from a
    filter, a test, an execution function, a method of Python's, a core grain, or a key that the tree's own maps, pillar or
    lookups have. It must also stand nowhere in the tree's custom modules, maps or pillar. Python 2's
    \`iteritems\`, \`iterkeys\`, \`itervalues\` and \`has_key\` count too.

    So do a value that a core grain never has, as in \`os_family == 'Ubuntu'\` or \`osmajorrelease == '9'\`, that grain joined to a text with \`+\`, a tag inside a key, and a path into the tree's pillar that is
    read as one key, as in \`pillar.get('web:port')\` or \`salt['pillar.get']('web.port')\`.

    The files that states deliver with \`template: jinja\` are read in the same way, and there a variable counts if it is
    a slip for one that the state or the template gives.

    The fix respells the name. For a grain, a key or a path that changes which data is used, so only the editor offers it.`,
  basis: "The tests run the examples on real Salt 3006 and 3008.",
  fixable: true,
  bad: example("yml"),
  good: example("yaml"),

  check(subject) {
    const slips = slipsFor(subject.workspace, subject.place.path);
    // A key or a variable that is sure to fail has the error of `salt/syntax`.
    const failures = slips.some(isInData) ? jinjaFailures(subject) : [];
    const alike = new Map<string, Slip[]>();
    for (const slip of slips)
      if (!isInData(slip) || !failures.some((failure) => isAt(slip, failure)))
        append(alike, `${slip.name} ${slip.at.path}`, slip);
    return [...alike.values()].map(problemOf);
  },
};

/** A file that repeats a slip gets one finding, whose fix mends every place. */
function problemOf(slips: readonly Slip[]): Problem {
  const sorted = slips.toSorted((a, b) => a.at.start - b.at.start) as [Slip, ...Slip[]];
  const [{ kind, at, name }, ...others] = sorted;
  return {
    at,
    message: `${KINDS[kind].says(name)}. ${adviceFor(sorted[0])}`,
    related: others.slice(0, 3).map((other) => ({ at: other.at, message: "It is here too." })),
    fixes: [respelling(sorted)],
  };
}

function adviceFor({ kind, meant }: Slip): string {
  if (kind === "quoted number") return "Leave out the quotes.";
  return KINDS[kind].isCertain ? `Write "${meant}".` : `Did you mean "${meant}"?`;
}
