// Checks Puppet manifests, and lists their rules. Each folder imports only from those before it:
// syntax → project → evaluate → run → screening → fixes → rules.

import type { Span } from "../base/text/span.ts";
import { showUnknown, UNKNOWN } from "../base/text/unknown.ts";
import { parentOf } from "../base/workspace/paths.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import type { Finding, Problem } from "../model/finding.ts";
import type { FrontEnd } from "../model/front-end.ts";
import { pastLimit } from "../model/limit.ts";
import { applyRules, findingOf } from "../model/rule.ts";
import { readScript } from "../syntax/commands/read.ts";
import { manifestAt } from "./project/outline.ts";
import { agentKilledInRun } from "./rules/agent-killed-in-run.ts";
import { applyExitCode, problemsInScript } from "./rules/apply-exit-code.ts";
import { autosignAll } from "./rules/autosign-all.ts";
import { firewallLockout } from "./rules/firewall-lockout.ts";
import { reloadAfterUpgrade } from "./rules/reload-after-upgrade.ts";
import { selfServedServer } from "./rules/self-served-server.ts";
import { serverRestartInRun } from "./rules/server-restart-in-run.ts";
import { syntax } from "./rules/syntax.ts";
import { upgradeInRun } from "./rules/upgrade-in-run.ts";
import { upgradeWithoutLock } from "./rules/upgrade-without-lock.ts";
import type { RunRule } from "./run/rule.ts";
import { reportsOn } from "./screening/runs.ts";
import { walk } from "./syntax/ast.ts";

const RUN_RULES: readonly RunRule[] = [
  upgradeInRun,
  upgradeWithoutLock,
  agentKilledInRun,
  reloadAfterUpgrade,
  serverRestartInRun,
  selfServedServer,
  applyExitCode,
  autosignAll,
  firewallLockout,
];

/** Free Pascal's sources end in `.pp` too. */
const PASCAL = /^\s*(?:unit|program|library)\s+[\w.]+\s*;/im;

export const puppet: FrontEnd = {
  rules: [...RUN_RULES, syntax],
  syntaxRule: syntax,
  claims: (path) => path.endsWith(".pp") || path.endsWith(".sh"),
  owns: (workspace, path) => path.endsWith(".pp") && !mayBePolicy(workspace, path),
  check: (workspace, path) => (path.endsWith(".pp") ? checkManifest : checkScript)(workspace, path),
  scopes(workspace, path) {
    const scopes: Span[] = [];
    walk(path.endsWith(".pp") ? manifestAt(workspace, path).body : [], (node) => {
      const hasSeveral = node.kind === "resource" && node.bodies.length > 1;
      const isStatement = ["resource", "collector", "call"].includes(node.kind) && !("lambda" in node && node.lambda);
      for (const { start, end } of hasSeveral ? node.bodies : isStatement ? [node] : [])
        scopes.push({ path, start, end });
    });
    return scopes;
  },
};

/** A compiled SELinux policy ends in `.pp` too. It lies beside its source, or among files that are delivered to hosts. */
function mayBePolicy(workspace: Workspace, path: string): boolean {
  if (path.includes("/manifests/")) return false;
  const beside = [...workspace.list(parentOf(path) ?? path).keys()];
  return /\/files\/|selinux/i.test(path) || beside.some((name) => /\.(te|sls)$/.test(name));
}

function checkForm(workspace: Workspace, path: string): Finding[] {
  return path.endsWith(".pp") ? applyRules([syntax], { path, manifest: manifestAt(workspace, path) }) : [];
}

function checkManifest(workspace: Workspace, path: string): Finding[] | undefined {
  const faults = checkForm(workspace, path);
  if (faults.length > 0 && isNoManifest(path, workspace.file(path)?.text ?? "")) return undefined;
  const reports = reportsOn(workspace, path, RUN_RULES);
  const isHere = ({ at }: Problem): boolean => at.path === path;
  const findings = reports.flatMap((report) => report.findings.filter(isHere));
  const limits = reports.flatMap((report) => report.limits.filter(isHere));
  return [...faults, ...findings.map(readable), ...limits.map((limit) => findingOf(syntax, limit))];
}

/** A template for a manifest becomes one only once it is rendered. */
function isNoManifest(path: string, text: string): boolean {
  return PASCAL.test(text) || (path.includes("/templates/") && text.includes("<%"));
}

function checkScript(workspace: Workspace, path: string): Finding[] | undefined {
  const file = workspace.file(path);
  if (!file || !(workspace.options.exhaustive || (/puppet/i.test(file.text) && file.text.includes("apply"))))
    return undefined;
  const { commands, limit } = readScript(file.text, { dialect: "sh", args: [UNKNOWN, UNKNOWN] });
  const notes = limit ? [findingOf(syntax, pastLimit({ path, start: 0, end: 0 }, limit.excess, limit.limit))] : [];
  return [...problemsInScript(file, commands).map((problem) => findingOf(applyExitCode, problem)), ...notes];
}

function readable(finding: Finding): Finding {
  const related = finding.related.map((it) => ({ ...it, message: showUnknown(it.message) }));
  return { ...finding, message: showUnknown(finding.message), related };
}
