import type { SlsDocument } from "../compile/model.ts";
import type { Host } from "../render/rendering.ts";
import { perRendering } from "../tree/per-rendering.ts";
import type { Step } from "./step.ts";

/** What in a run's text shows the hosts that it was written for, from the broadest sign to the narrowest. */
const SIGNS: readonly (readonly (readonly [RegExp, readonly Host[]])[])[] = [
  [
    [/(?<![\w/])[A-Za-z]:[\\/](?!\/)|powershell|\bwin_/, ["Windows"]],
    [
      /[\s'"]\/(etc|usr|opt|var|srv|run|root|home|tmp)\/|\bsystemctl\b/,
      ["Debian", "RedHat", "Suse", "MacOS", "FreeBSD"],
    ],
  ],
  [
    [/\/etc\/apt\/|\bsalt-common\b|\bdeb (https?:|\[)|\bapt(-get)? /, ["Debian"]],
    [/\/etc\/yum|\b(yum|dnf) /, ["RedHat"]],
    [/\bbaseurl:|\.rpm\b/, ["RedHat", "Suse"]],
    [/\/etc\/zypp\/|\bzypper /, ["Suse"]],
  ],
];

/** For each group of signs, the hosts that a file shows. */
const shownBy = perRendering(({ rendering }): Host[][] => {
  const text = rendering.text.replace(/^[ \t]*#.*/gm, "");
  return SIGNS.map((signs) => signs.flatMap(([sign, meant]) => (sign.test(text) ? meant : [])));
});

/**
 * The hosts that reach a step, less those that its run can't be meant for: one with apt sources is not for Red Hat. A file
 * that has only Unix paths is not for Windows, whatever else a run holds.
 */
export function platformsOf({ workspace, run, document }: Step): readonly Host[] {
  const narrowed = (hosts: readonly Host[], documents: readonly SlsDocument[], group: number): readonly Host[] => {
    const meant = hosts.filter((host) => documents.some((each) => shownBy(workspace, each)[group]?.includes(host)));
    return meant.length > 0 ? meant : hosts;
  };
  return SIGNS.reduce((hosts, _, group) => narrowed(hosts, run.documents, group), narrowed(run.hosts, [document], 0));
}
