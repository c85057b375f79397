import { getOrAdd } from "../../base/collections.ts";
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

const NAMES: readonly (readonly [RegExp, Host])[] = [
  [/^(debian|ubuntu)$/, "Debian"],
  [/^(redhat|rhel|centos)$/, "RedHat"],
  [/^(open)?suse$/, "Suse"],
  [/^windows$/, "Windows"],
  [/^(macos|darwin)$/, "MacOS"],
  [/^freebsd$/, "FreeBSD"],
];

/** Whether a file's name sets it aside for none of these hosts, as `repo.suse.install` does for Debian. */
export function isNamedForOthers({ sls }: SlsDocument, hosts: readonly Host[]): boolean {
  const parts = sls.toLowerCase().split(/[./]/);
  const named = NAMES.filter(([name]) => parts.some((part) => name.test(part)));
  return named.length > 0 && named.every(([, host]) => !hosts.includes(host));
}

/** For each group of signs, the hosts that a file shows. */
const shownBy = perRendering(({ rendering }): Host[][] => {
  const text = rendering.text.replace(/^[ \t]*#.*/gm, "");
  return SIGNS.map((signs) => signs.flatMap(([sign, meant]) => (sign.test(text) ? meant : [])));
});

/**
 * The hosts that reach a state in any of these runs, less those that the run can't be meant for: one with apt sources is
 * not for Red Hat. A file that has only Unix paths is not for Windows, whatever else a run holds.
 */
export function platformsOf(steps: readonly Step[]): Host[] {
  let reaching = steps.map((step) => ({ step, hosts: step.run.hosts }));
  const signs = new Map<SlsDocument, Host[][]>();
  const narrow = (group: number, documentsOf: (step: Step) => readonly SlsDocument[]): void => {
    const meant = reaching.map(({ step, hosts }) => {
      const signsIn = (document: SlsDocument): Host[][] => shownBy(step.workspace, document);
      const shown = new Set<Host>();
      for (const document of documentsOf(step))
        for (const host of getOrAdd(signs, document, signsIn)[group] ?? []) shown.add(host);
      return { step, hosts: shown.size === 0 ? hosts : hosts.filter((host) => shown.has(host)) };
    });
    if (meant.some(({ hosts }) => hosts.length > 0)) reaching = meant;
  };
  narrow(0, ({ document }) => [document]);
  for (const group of SIGNS.keys()) narrow(group, ({ run }) => run.documents);
  return [...new Set(reaching.flatMap(({ hosts }) => hosts))];
}
