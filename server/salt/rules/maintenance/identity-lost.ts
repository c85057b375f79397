import { CONFIG_FOLDERS } from "../../effects/host-files.ts";
import type { Step } from "../../effects/step.ts";
import { globMatcher } from "../../render/glob.ts";
import { relatedScript, type StepRule, someBeside } from "../support/step-rule.ts";

const KEY = "/pki/minion/minion.pem";
const CONFIG = "/minion";

export const identityLost: StepRule = {
  id: "salt/identity-lost",
  severity: "error",
  summary: "The run removes the minion's keys or configuration, and puts no copy back.",
  explanation: `
    A minion that starts without its private key makes a new one, and the master rejects it until someone deletes the
    old key and accepts the new. Without its configuration it looks for a master named \`salt\`. The Windows installer
    does the same when it is given \`/default-config\`, \`CLEAN_INSTALL=1\` or \`REMOVE_CONFIG=1\`.

    The rule is quiet if the run later copies files back there, and if it retires the minion. Removing
    \`minion_master.pub\`, or \`/etc/salt/minion\` in favour of \`minion.d\`, is quiet too.`,
  fixable: false,
  bad: {
    "reset.sls": `
      forget-master:
        file.absent:
          - name: /etc/salt/pki/minion`,
  },
  good: {
    "reset.sls": `
      forget-master:
        file.absent:
          - name: /etc/salt/pki/minion/minion_master.pub`,
  },

  scope: "minion",
  concerns: (step) => removesIdentity(step) || step.effects.some(({ wipesConfig }) => wipesConfig),

  judge(step, everywhere) {
    const wipe = step.effects.find(({ wipesConfig }) => wipesConfig);
    const lost = CONFIG_FOLDERS.flatMap((folder) => lostUnder(folder, step, everywhere));
    if ((!wipe && lost.length === 0) || isRetired(step, lost)) return undefined;
    const supplied = [step, ...step.later].flatMap(({ files }) => files.supplied);
    const isRestored = (path: string): boolean => supplied.some((to) => covers(to, path) || covers(path, to));
    if (wipe && !CONFIG_FOLDERS.some(isRestored)) {
      return {
        message: `${step.label} passes the installer ${wipe.wipesConfig}, which throws away the minion's configuration, so it won't find its master again. Leave that argument out.`,
        related: relatedScript(wipe),
      };
    }
    const missing = lost.find((path) => !isRestored(path));
    if (!missing) return undefined;
    const harm = missing.endsWith(".pem")
      ? "key, so the master will reject it"
      : "configuration, so it won't find its master";
    return {
      message: `${step.label} removes the minion's ${harm} after its next start. Keep the files, or copy them aside and back.`,
    };
  },
};

/** Whether a step removes a key or a main configuration file, whatever else its run does. */
function removesIdentity({ files }: Step): boolean {
  const isIdentity = (removed: string): boolean =>
    CONFIG_FOLDERS.some((folder) => covers(removed, folder + KEY) || covers(removed, folder + CONFIG));
  return files.removed.some(isIdentity);
}

/** The key and the main configuration file, as far as the step removes them. */
function lostUnder(folder: string, step: Step, everywhere: readonly Step[]): string[] {
  const isRemoved = (path: string): boolean => step.files.removed.some((removed) => covers(removed, path));
  const key = folder + KEY;
  const config = folder + CONFIG;
  const hasDropIns = (): boolean =>
    !isRemoved(`${folder}/minion.d/any.conf`) &&
    someBeside(step, everywhere, ({ files }) => files.written.some((path) => covers(`${folder}/minion.d`, path)));
  return [...(isRemoved(key) ? [key] : []), ...(isRemoved(config) && !hasDropIns() ? [config] : [])];
}

/** `outer`, which may hold `*`, is `path` or a folder above it. */
function covers(outer: string, path: string): boolean {
  if (!outer.includes("salt")) return false;
  const wanted = outer.split("/");
  const parts = path.split("/");
  return wanted.length <= parts.length && wanted.every((part, index) => globMatcher(part)(parts[index] ?? ""));
}

function isRetired(step: Step, lost: readonly string[]): boolean {
  // The bundle is a minion of its own, with its own folder.
  const counts = (name = ""): boolean => !name.startsWith("venv-") || lost.some((path) => path.includes("venv-"));
  const actions = step.all.flatMap(({ effects }) =>
    effects.flatMap(({ lifeline, action, name }) => (lifeline === "salt-minion" && counts(name) ? action : [])),
  );
  const retires = actions.some((action) => action === "remove" || action === "disable");
  return retires && !actions.some((action) => ["install", "upgrade", "start", "restart"].includes(action));
}
