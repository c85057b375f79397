import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import { installerOf } from "../../../syntax/commands/words/installers.ts";
import { textOf, valueAt } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { isWindowsInstaller } from "../../effects/effects.ts";
import { placeOfNode } from "../../effects/step.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import { installThroughTask, useScheduler } from "../../fixes/recipes/windows.ts";
import { FETCH_SETUP, WINDOWS_REPORTS } from "../support/examples.ts";
import type { FileRule } from "../support/file-rule.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";
import { winrepoReleases } from "../support/winrepo.ts";

export const installerNotDetached: StepRule & FileRule = {
  id: "salt/installer-not-detached",
  severity: "error",
  summary: "Salt's Windows installer runs as a child of the minion that it replaces.",
  explanation: `
    The setup exe and the MSI stop the service and delete its files before they install. As a child of that service,
    the installer can be killed at that very moment, which leaves the host with no minion and no way back. The same
    holds for Chocolatey, and for a winrepo definition of Salt without \`use_scheduler\`.

    With \`bg: True\` it is a note: that has worked for some, but from 3006.25 on the installer kills the service's whole
    process tree.

    The fix creates a task that runs as SYSTEM, pauses so that the job can return, and then runs the installer. With
    \`/i\`, the task also starts on battery power.`,
  basis: WINDOWS_REPORTS,
  fixable: true,
  bad: {
    "windows.sls": `${FETCH_SETUP}
      run-setup:
        cmd.run:
          - name: C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S
          - onchanges:
            - file: fetch-setup`,
  },
  good: {
    "windows.sls": `${FETCH_SETUP}
      run-setup:
        cmd.run:
          - name: >-
              schtasks /create /f /tn salt-minion-upgrade /ru SYSTEM /sc once /st 00:00
              /tr "cmd /c ping -n 16 127.0.0.1 >nul & C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S"
              && schtasks /run /tn salt-minion-upgrade /i
          - order: last
          - onchanges:
            - file: fetch-setup`,
  },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "upgrade").length > 0,

  judge(step) {
    // Unlike a package manager, an installer replaces the minion whatever version it holds.
    const installers = step.effectsOn("salt-minion", "upgrade").filter(isWindowsInstaller);
    const running = installers.filter((effect) => effect.format !== "chocolatey" || upgradesIn(step).includes(effect));
    const installer = running.find(({ attachment }) => attachment !== "scheduled");
    if (!installer) return undefined;
    const related = relatedScript(installer);
    if (installer.attachment === "child") {
      const message = `${step.label} starts Salt's installer in the background, but still in the minion's process tree, which newer installers kill. A task that runs as SYSTEM is safer.`;
      return { message, severity: "info", related, outage: installer, isRemark: true };
    }
    return {
      message: `${step.label} runs Salt's installer as a child of the minion, so it can be killed after it has removed the old version. Run it from a scheduled task, as SYSTEM.`,
      related,
      outage: installer,
    };
  },

  fixes: (target) => [installThroughTask(target)],

  check: ({ workspace, documents }) =>
    documents.flatMap((document) => [...unscheduledDefinitions(workspace, document)]),
};

/** The same mistake in a definition of Salt's Windows repository. */
function* unscheduledDefinitions(workspace: Workspace, document: SlsDocument): Iterable<Problem> {
  for (const { name, release } of winrepoReleases(document)) {
    const isSalt =
      /^salt-minion(-py[23])?$/.test(name) ||
      installerOf(textOf(valueAt(release.value, "installer")) ?? "")?.lifeline === "salt-minion";
    const setting = valueAt(release.value, "use_scheduler");
    if (!isSalt || (setting && (setting.kind !== "scalar" || (setting.value !== false && setting.value !== null))))
      continue;
    const fix = useScheduler(workspace, document, release);
    yield {
      at: placeOfNode(document, release.key),
      message: `This definition of "${name}" has the minion run its own installer, which can be killed after it has removed the old version. Add "use_scheduler: True".`,
      fixes: fix ? [fix] : [],
    };
  }
}
