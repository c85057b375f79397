import type { RuleInfo } from "../../model/rule.ts";

export const invalidSettings: RuleInfo = {
  id: "belay/invalid-settings",
  severity: "error",
  summary: "`belay.yaml` or its gates don't fit their schema, or name something that doesn't exist.",
  explanation: `
    The editor marks the line. The command line stops with exit status 2, since a check under the wrong settings could
    pass a tree that should fail.`,
  basis: "This rule is about Belay's own input.",
  fixable: false,
  bad: { "belay.yaml": "saltVersion: 3006.20" },
  good: { "belay.yaml": 'saltVersion: "3006.20"' },
};

export const unusedSuppression: RuleInfo = {
  id: "belay/unused-suppression",
  severity: "warning",
  summary: "A `belay: ignore` comment silences nothing.",
  explanation: `
    A comment that has outlived its finding would hide the next one. This rule is off until you pass
    \`--report-unused-suppressions\` or give it a severity in \`belay.yaml\`.`,
  basis: "This rule is about Belay's own input.",
  fixable: false,
  bad: {
    "belay.yaml": "rules: {belay/unused-suppression: warning}",
    "web.sls": `
      # belay: ignore salt/restart-in-run
      nginx: service.running`,
  },
  good: { "belay.yaml": "rules: {belay/unused-suppression: warning}", "web.sls": "nginx: service.running" },
};
