import { describe, test } from "vitest";
import { ansible } from "../../../server/ansible/front-end.ts";
import { dedent } from "../../../server/base/text/dedent.ts";
import { checkRule } from "../../support/check.ts";

/** A playbook of one play with these tasks. `header` holds the play's other lines. */
export function play(tasks: string, header = "hosts: web") {
  const indented = (text: string, by: string) => dedent(text).replace(/^(?=.)/gm, by);
  return `-${indented(header, "  ").slice(1)}  tasks:\n${indented(tasks, "    ")}`;
}

export const ruleNamed = (name: string) => ansible.rules.find(({ id }) => id === `ansible/${name}`);

/** A test of one rule for each title. A text is the tasks of one play; an object is a tree. */
export function checkCases(name: string, cases: Record<string, string | Record<string, string>>) {
  describe(name, () => {
    test.each(Object.entries(cases))("%s", (_, tree) => {
      checkRule(ruleNamed(name), typeof tree === "string" ? { source: play(tree) } : { files: tree });
    });
  });
}
