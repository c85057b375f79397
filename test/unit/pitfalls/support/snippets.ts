import { withFormula } from "../../../support/formula.ts";
import { snippetsIn } from "../../../support/snippets.ts";
import { state } from "./sample.ts";

const SNIPPETS = { ...snippetsIn("sls.json"), ...snippetsIn("sls-upgrade.json") };

/** Each snippet in a tree that holds what it names. The orchestrations apply the snippet that upgrades a minion. */
export const SNIPPET_TREES = Object.entries(SNIPPETS).map(([title, text]) => {
  const isOrchestration = /^ {2}salt\.(state|function):/m.test(text);
  const files: Record<string, string> = isOrchestration
    ? { "orch/main.sls": text, "salt/upgrade.sls": SNIPPETS["Upgrade Salt"] ?? "" }
    : { "main.sls": [state("minion-config", "file.touch"), text, state("later", "test.nop")].join("\n") };
  return {
    title,
    files: withFormula({ ...files, "belay.yaml": "roots: [.]" }),
    name: isOrchestration ? "orch.main" : "main",
  };
});
