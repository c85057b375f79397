// Checks Ansible playbooks and roles, and lists their rules. Each folder imports only from those before it:
// project → tasks → effects → run → fixes → rules.

import type { Span } from "../base/text/span.ts";
import { query, realPathOf, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "../model/finding.ts";
import type { FrontEnd } from "../model/front-end.ts";
import { applyRules, findingOf } from "../model/rule.ts";
import { valueAt, type YamlNode } from "../syntax/yaml/node.ts";
import { withFixesForEveryRun } from "./fixes/every-run.ts";
import { documentOf, isPlainlyAnsible, kindOf, liesAmongPlays, mapsIn, yamlOf } from "./project/documents.ts";
import { folderOf, isYamlName, projectOf } from "./project/layout.ts";
import { drainBeforeGate } from "./rules/drain-before-gate.ts";
import { drainWithoutSerial } from "./rules/drain-without-serial.ts";
import { firewallLockout } from "./rules/firewall-lockout.ts";
import { loginLockout } from "./rules/login-lockout.ts";
import { networkRestartInRun } from "./rules/network-restart-in-run.ts";
import { noWaitAfterReboot } from "./rules/no-wait-after-reboot.ts";
import { rebootInRun } from "./rules/reboot-in-run.ts";
import { runnerRestartInRun } from "./rules/runner-restart-in-run.ts";
import { sshPortChange } from "./rules/ssh-port-change.ts";
import { syntax } from "./rules/syntax.ts";
import { upgradeInRun } from "./rules/upgrade-in-run.ts";
import { waitOnRebootingHost } from "./rules/wait-on-rebooting-host.ts";
import { runsOf } from "./run/runs.ts";

const RULES = [
  rebootInRun,
  noWaitAfterReboot,
  waitOnRebootingHost,
  firewallLockout,
  networkRestartInRun,
  sshPortChange,
  loginLockout,
  upgradeInRun,
  runnerRestartInRun,
  drainWithoutSerial,
  drainBeforeGate,
];

const TASK_LISTS = ["pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always"];

/** The findings of each file that a run of the project reaches. */
const findingsOf = query((workspace, project): ReadonlyMap<string, readonly Finding[]> => {
  const byPath = new Map<string, Finding[]>();
  const runs = runsOf(workspace, project);
  for (const run of runs) {
    for (const { task } of run.steps) if (!byPath.has(task.path)) byPath.set(task.path, []);
    for (const finding of applyRules(RULES, run)) byPath.get(finding.at.path)?.push(finding);
  }
  for (const [path, findings] of byPath) byPath.set(path, withFixesForEveryRun(findings));
  const limits = new Map(runs.flatMap((run) => run.limits.map((limit) => [limit.at.path, limit] as const)).reverse());
  for (const [path, limit] of limits) byPath.set(path, [...(byPath.get(path) ?? []), findingOf(syntax, limit)]);
  return byPath;
});

function checkForm(workspace: Workspace, path: string): Finding[] {
  return applyRules([syntax], { path, errors: documentOf(workspace, path)?.errors ?? [] });
}

export const ansible: FrontEnd = {
  rules: [...RULES, syntax],
  syntaxRule: syntax,

  claims: isYamlName,
  owns: liesAmongPlays,

  check(workspace, path) {
    const kind = kindOf(workspace, path);
    const faults = isPlainlyAnsible(path, workspace.file(path)?.text ?? "") ? checkForm(workspace, path) : [];
    if (!kind) return faults.length > 0 ? faults : undefined;
    const real = realPathOf(workspace, path);
    const findings = findingsOf(workspace, projectOf(workspace, folderOf(real))).get(real);
    return findings || kind !== "list" || faults.length > 0 ? [...faults, ...(findings ?? [])] : undefined;
  },

  neighboursOf: (workspace, path) => [
    ...findingsOf(workspace, projectOf(workspace, folderOf(realPathOf(workspace, path)))).keys(),
  ],

  scopes(workspace, path) {
    const within = (list: YamlNode | undefined): Span[] =>
      mapsIn(list).flatMap((node) => [
        { path, start: node.start, end: node.end },
        ...TASK_LISTS.flatMap((key) => within(valueAt(node, key))),
      ]);
    return within(yamlOf(workspace, path));
  },
};
