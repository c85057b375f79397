import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

function checkAndPlan(workspace) {
  const report = check(workspace, [ROOT]);
  return { ...report, findings: report.findings.map((finding) => ({ ...finding, plan: finding.plan?.() })) };
}

test.for(allRules)(
  "the bad example of $id gives the same when its check is broken off after every query",
  ({ bad }) => {
    const interruption = new Error("interrupted");
    const workspace = workspaceOf(bad, {
      checkpoint() {
        throw interruption;
      },
    });
    let report: ReturnType<typeof checkAndPlan>;
    let attempts = 0;
    while (!report && ++attempts < 2000) {
      try {
        report = checkAndPlan(workspace);
      } catch (error) {
        if (error !== interruption) throw error;
      }
    }
    expect(attempts).toBeGreaterThan(1);
    expect(report).toEqual(checkAndPlan(workspaceOf(bad)));
  },
);
