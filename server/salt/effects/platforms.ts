import type { Host } from "../render/rendering.ts";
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

/** The hosts that reach a step, less those that its run can't be meant for: one with apt sources is not for Red Hat. */
export function platformsOf({ run }: Step): readonly Host[] {
  const texts = run.documents.map(({ rendering }) => rendering.text.replace(/^\s*#.*/gm, ""));
  return SIGNS.reduce((hosts, signs) => {
    const shown = signs.flatMap(([sign, meant]) => (texts.some((text) => sign.test(text)) ? meant : []));
    const narrowed = hosts.filter((host) => shown.includes(host));
    return narrowed.length > 0 ? narrowed : hosts;
  }, run.hosts);
}
