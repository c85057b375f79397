import { hasUnknown } from "../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Run } from "../../compile/model.ts";
import { needsRealRuns, standInsOf } from "../../effects/isolation.ts";
import { linesWritten } from "../../effects/sources.ts";
import { type Step, StepCache } from "../../effects/step.ts";
import { holdSalt } from "../../fixes/recipes/hold.ts";
import { slsFilesOf } from "../../tree/layout.ts";
import { runsReaching } from "../../tree/runs-reaching.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

const PATCH = `
      patch-everything:
        pkg.uptodate:
          - refresh: True`;

export const systemUpgrade: StepRule = {
  id: "salt/system-upgrade",
  severity: "info",
  summary: "All packages are upgraded, and nothing holds Salt's.",
  explanation: `
    Whenever the repository has a new Salt release, \`pkg.uptodate\`, \`pkg.upgrade\` or a full upgrade command upgrades
    the minion in the middle of its own job, with all the harm of \`salt/upgrade-in-run\`. The rule is quiet if any state
    of the tree holds, locks, pins or excludes Salt's packages, and for an upgrade under another parent.

    The fix holds the minion's package first. With dnf and yum, that needs the versionlock plugin. \`belay upgrade\` lifts
    the hold for an upgrade and puts it back.`,
  fixable: true,
  bad: { "patch.sls": PATCH },
  good: {
    "patch.sls": `
      hold-salt:
        pkg.held:
          - name: salt-minion
${PATCH}`,
  },

  scope: "daemon",
  concerns: (step) => step.effectsOn("host", "upgrade").length > 0,

  judge(step) {
    const upgrade = step.effectsOn("host", "upgrade").find(({ attachment }) => attachment !== "scheduled");
    if (!upgrade || step.isOnWindows || isHeldInTree(step.workspace, step.document.path)) return undefined;
    return {
      message: `${step.label} upgrades every package, and so the minion too, in the middle of its own job, whenever Salt has a new release. Hold Salt's packages, and upgrade them on their own.`,
      related: relatedScript(upgrade),
    };
  },

  fixes: (target) => [holdSalt(target)],
};

function isHeldInTree(workspace: Workspace, path: string): boolean {
  return slsFilesOf(workspace, path).some((file) => holdsSalt(workspace, file));
}

const holdsSalt = query((workspace, path): boolean => {
  const stepCache = new StepCache(workspace);
  const ownSteps = (runs: readonly Run[]): Step[] =>
    runs.flatMap((run) => stepCache.stepsOf(run).filter(({ document }) => document.path === path));
  const mayHold = (step: Step): boolean => holds(step) || needsRealRuns(workspace, step.state);
  if (!workspace.options.exhaustive && !ownSteps(standInsOf(workspace, path)).some(mayHold)) return false;
  return ownSteps(runsReaching(workspace, path)).some(holds);
});

/** The files in which a package manager is told to leave packages alone, and how each names Salt's. */
const POLICIES: readonly (readonly [RegExp, RegExp])[] = [
  [/^\/etc\/apt\/preferences/, /^Package:.*\bsalt[\s\S]*?^Pin: *version/im],
  [/^\/etc\/zypp\/locks$/, /^solvable_name:.*\bsalt/m],
  [/^\/etc\/(yum|dnf).*versionlock\.(list|toml)$/, /\bsalt/],
  [/^\/etc\/(yum|dnf).*\.(conf|repo)$/, /^exclude(pkgs)? *=.*\bsalt/m],
];

function holds(step: Step): boolean {
  if (step.effectsOn("salt-minion", "hold").length > 0) return true;
  const policy = POLICIES.find(([file]) => step.files.written.some((path) => file.test(path)));
  if (!policy) return false;
  const text = linesWritten(step).trim();
  // What Belay can't read is taken by its name.
  return text === "" || hasUnknown(text) ? /salt/.test(step.state.name + text) : policy[1].test(text);
}
