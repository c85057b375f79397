import { isDeepStrictEqual } from "node:util";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Run } from "../../compile/model.ts";
import { formulaVersionOf } from "../../effects/formula.ts";
import { needsRealRuns, standInsOf } from "../../effects/isolation.ts";
import { linesWritten } from "../../effects/sources.ts";
import { placeOfState, type Step, StepCache } from "../../effects/step.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import { holdSalt, type Patching } from "../../fixes/recipes/hold.ts";
import { slsFilesOf } from "../../tree/layout.ts";
import { isolatedRunsOf } from "../../tree/runs.ts";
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

    The fix holds the minion's package first. With dnf and yum that needs the versionlock plugin: without it the hold
    fails, and the upgrade still runs. \`belay upgrade\` and Belay's formula lift the hold for an upgrade and put it back.
    There is no fix where a state of the tree upgrades Salt in a way that a hold would stop, or where several states
    upgrade every package, since one hold serves them all.`,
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

  fixes: (target) => [holdSalt(target, patchingIn(target.step))],
};

function isHeldInTree(workspace: Workspace, path: string): boolean {
  return slsFilesOf(workspace, path).some((file) => holdsSalt(workspace, file));
}

function patchingIn({ workspace, document }: Step): Patching {
  const all = slsFilesOf(workspace, document.path).map((file) => patchingBy(workspace, file));
  return {
    count: all.reduce((sum, { count }) => sum + count, 0),
    saltUpgrade: all.find(({ saltUpgrade }) => saltUpgrade)?.saltUpgrade,
  };
}

const patchingBy = query((workspace, path): Patching => {
  const stepCache = new StepCache(workspace);
  const steps = isolatedRunsOf(workspace, path).flatMap((run) => stepCache.stepsOf(run));
  const patches = steps.filter((step) => !step.isOnWindows && step.effectsOn("host", "upgrade").length > 0);
  const upgradesSalt = (step: Step): boolean =>
    formulaVersionOf(step.state) === undefined && !step.isOnWindows && upgradesIn(step).length > 0;
  return {
    count: new Set(patches.map(({ state }) => placeOfState(state).start)).size,
    saltUpgrade: steps.find(upgradesSalt)?.label,
  };
}, isDeepStrictEqual);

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
