import { stateCatalog } from "../../catalog/states.ts";
import { type ReadinessRule, UPGRADE_IN_SIGHT } from "../support/readiness/rule.ts";
import { usesIn } from "../support/readiness/uses.ts";

const example = (more: string): Record<string, string> => ({
  "belay.yaml": `${UPGRADE_IN_SIGHT["belay.yaml"]}\nextensions: [saltext-pushover]`,
  "notify.sls": `deployed:\n  pushover.post_message:\n    - message: The shop was deployed.${more}`,
});

export const removedArgument: ReadinessRule = {
  id: "salt/removed-argument",
  severity: "warning",
  summary: "A call passes an argument that a newer Salt, or the extension that took the function over, rejects.",
  explanation: `
    An extension goes on changing after it leaves Salt's core, so a function may be found again and still refuse its old
    arguments. The rule looks at states, and at calls of execution functions and runners, where \`upgradeTo\`,
    \`--upgrade-to\` or \`saltVersion\` is 3008 or later. For the state functions that stay in the core,
    [salt/unknown-argument](unknown-argument.md) does the same.`,
  basis: "The signatures come from real installs of Salt and of each extension.",
  fixable: false,
  bad: example("\n    - api_version: 1"),
  good: example(""),

  foresee({ workspace, path, target: { removals, isStated } }) {
    return (isStated ? usesIn(workspace, path) : []).flatMap(({ kind, name, keywords = [] }) => {
      if (kind === "states" && stateCatalog["3008"].has(name.split(".")[0] ?? "")) return [];
      const gone = removals.argumentsOf(kind, name);
      const extension = removals.of(kind, name)?.extension;
      const home = extension ? `${extension.name} ${extension.version}` : `Salt ${removals.series}`;
      return keywords
        .filter((keyword) => gone.includes(keyword.name))
        .map((keyword) => ({
          at: keyword.at,
          message: `In ${home}, "${name}" no longer takes the argument "${keyword.name}". Remove it.`,
          lacks: [{ what: "argument", name: `${keyword.name} of ${name}` }],
        }));
    });
  },
};
