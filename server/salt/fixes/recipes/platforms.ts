import { filesUnder } from "../../../base/workspace/walk.ts";
import { query } from "../../../base/workspace/workspace.ts";
import { isFix, type Plan } from "../../../model/fix.ts";
import { interruptsMinion, isWindowsInstaller, type StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { rootsOf } from "../../tree/layout.ts";
import { sameCommand } from "../edit/branches.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { asGuess } from "../edit/rendered-text.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget, WrittenState } from "../edit/target.ts";

/** The arguments of a remedy that differs between Windows and the rest. */
export interface Forms {
  readonly unix: readonly string[];
  readonly windows: readonly string[];
}

/**
 * A fix for each platform, the one for the hosts that reach the state first. Where both kinds do, that is one in which
 * Jinja chooses.
 */
export function fixesByPlatform(
  target: FixTarget,
  title: string,
  write: (patch: Patch, choose: (forms: Forms) => string[]) => void,
): (Plan | undefined)[] {
  const hosts = hostsToServe(target);
  const { workspace, document, settings } = target.step;
  const listed = target.hosts.filter((host) => settings.platforms?.includes(host) ?? true);
  const reaching = (isWindows: boolean): boolean =>
    [...listed, ...hosts].some((host) => (host === "Windows") === isWindows);
  const only = (platform: keyof Forms, label: string): Plan | undefined =>
    attempt(workspace, `${title}${label}`, (patch) => write(patch, (forms) => [...forms[platform]]));
  const unix = reaching(false) ? only("unix", reaching(true) ? " (Unix)" : "") : undefined;
  const windows = reaching(true) ? only("windows", reaching(false) ? " (Windows)" : "") : undefined;
  if (!hosts.includes("Windows")) return isFix(unix) ? [unix, asGuess(windows)] : [unix];
  if (hosts.length === 1) return isFix(windows) ? [windows, asGuess(unix)] : [windows];
  const both = attempt(workspace, `${title} (Unix and Windows)`, (patch) => {
    refuseUnless(
      patch.source(document).hasJinja,
      "Windows needs another command, and the file has no Jinja to choose it.",
    );
    write(patch, (forms) => [
      "{% if grains['kernel'] == 'Windows' %}",
      ...forms.windows,
      "{% else %}",
      ...forms.unix,
      "{% endif %}",
    ]);
  });
  // A fix for one platform would break the other, unless the user knows that no such host is there.
  return [both, asGuess(unix), asGuess(windows)];
}

export const STILL_FOLLOWED = 'Other states would still run after it, even with "order: last".';

/** Whether `order: last` would leave other states after this one, in some run. `self` is false for a state yet to be added. */
export function isFollowedWhenLast(everywhere: readonly Step[], self = true): boolean {
  return everywhere.some(({ run, state }) =>
    run.states.some(
      (other) =>
        other !== state &&
        (other.order === "last" ||
          other.requisites.some(({ kind, targets }) => kind === "listen" || (self && targets.includes(state)))),
    ),
  );
}

/**
 * Whether a state that waits for the job may be ordered last. Another that takes the minion down without waiting needs
 * that place for itself.
 */
export function isLastPlaceFree(everywhere: readonly Step[]): boolean {
  const needsIt = (effect: StateEffect): boolean =>
    interruptsMinion(effect) &&
    !effect.waitsForJob &&
    !effect.atClockTime &&
    (effect.attachment !== "inline" || isWindowsInstaller(effect));
  return !everywhere.some((step) => step.all.some((other) => other !== step && other.effects.some(needsIt)));
}

/** Nearly every state could reach a Mac, so a fix serves Macs only where the settings or the tree speak of them. */
export function servesMacs(target: WrittenState): boolean {
  const { workspace, document, settings } = target.step;
  const hosts = hostsToServe({ ...target, hosts: [...new Set(sameCommand(target).flatMap(({ run }) => run.hosts))] });
  if (!hosts.includes("MacOS")) return false;
  if (hosts.length === 1 || settings.platforms?.includes("MacOS")) return true;
  return rootsOf(workspace, document.path).some((root) => holdsSignOfMacs(workspace, root));
}

const holdsSignOfMacs = query((workspace, root): boolean =>
  filesUnder(workspace, root).some((path) => /\.(sls|jinja|ya?ml)$/.test(path) && speaksOfMacs(workspace, path)),
);

const speaksOfMacs = query((workspace, path): boolean =>
  /\b(MacOS|Darwin|com\.saltstack\.salt)\b/.test(workspace.file(path)?.text ?? ""),
);
