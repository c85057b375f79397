import { isFix, type Plan } from "../../../model/fix.ts";
import type { Step } from "../../effects/step.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { refuseUnless } from "../edit/refusal.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";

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
  const { workspace, document } = target.step;
  const only = (platform: keyof Forms, label: string): Plan | undefined =>
    attempt(workspace, `${title}${label}`, (patch) => write(patch, (forms) => [...forms[platform]]));
  const reaching = (isWindows: boolean): boolean => target.hosts.some((host) => (host === "Windows") === isWindows);
  const unix = reaching(false) ? only("unix", reaching(true) ? " (Unix)" : "") : undefined;
  const windows = reaching(true) ? only("windows", reaching(false) ? " (Windows)" : "") : undefined;
  if (!hosts.includes("Windows")) return isFix(unix) ? [unix, windows] : [unix];
  if (hosts.length === 1) return isFix(windows) ? [windows, unix] : [windows];
  const both = attempt(workspace, `${title} (Unix and Windows)`, (patch) => {
    refuseUnless(patch.source(document).hasJinja);
    write(patch, (forms) => [
      "{%- if grains['kernel'] == 'Windows' %}",
      ...forms.windows,
      "{%- else %}",
      ...forms.unix,
      "{%- endif %}",
    ]);
  });
  return [both, unix, windows];
}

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
