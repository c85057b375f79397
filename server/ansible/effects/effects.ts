// What one task does to its host, whatever run it lies in: to services, packages, files, the firewall and nodes.

import type { Action, Effect, PackageRequest } from "../../model/effect.ts";
import { isSystemPip, packageRequest } from "../../syntax/commands/programs/packages.ts";
import { effectsOfPackages, lifelineOfService } from "../../syntax/commands/words/names.ts";
import { type Arguments, type PlayTask, perTask } from "../tasks/play-task.ts";
import { isTrue, mayBeTrue, textOfData, textsOfData } from "../tasks/templating.ts";
import { readingsOf, timingOf } from "./commands.ts";

const SERVICE_MODULES = /^(service|systemd|systemd_service|sysvinit|supervisorctl)$/;
const PACKAGE_MODULES = /^(package|apt|yum|dnf5?|zypper|pip|pipx|apk|pacman|pkgng|homebrew)$/;

const SERVICE_STATES: Readonly<Record<string, Action>> = {
  restarted: "restart",
  reloaded: "reload",
  stopped: "stop",
  started: "start",
};

export interface ServiceChange {
  readonly name: string;
  readonly action: Action;
  /** The module returns before the service has changed. */
  readonly noBlock: boolean;
}

/** What a service module does, to any service. */
export function serviceChanges(step: PlayTask): ServiceChange[] {
  if (!SERVICE_MODULES.test(step.module)) return [];
  return step.calls.flatMap((args) => {
    const action = SERVICE_STATES[textOfData(args.state)?.trim() ?? ""];
    const name = textOfData(args.name ?? args.service ?? args.unit)?.trim();
    return typeof action === "string" && name && args.scope !== "user"
      ? [{ name, action, noBlock: isTrue(args.no_block) }]
      : [];
  });
}

export interface Transaction {
  readonly action: Action;
  /** `*` stands for all. */
  readonly packages: readonly PackageRequest[];
}

/** What a package module does, to any package. */
export function transactions(step: PlayTask): Transaction[] {
  if (step.module === "dpkg_selections" || step.module.endsWith("_versionlock")) {
    const holds = step.calls.filter((args) => (args.selection ?? "hold") === "hold" && args.state !== "absent");
    return holds.map((args) => ({ action: "hold", packages: textsOfData(args.name).map(packageRequest) }));
  }
  return PACKAGE_MODULES.test(step.module) ? step.calls.flatMap((args) => transactionsOf(step.module, args)) : [];
}

function transactionsOf(module: string, args: Arguments): Transaction[] {
  const pip = textOfData(args.executable);
  if (mayBeTrue(args.download_only) || args.virtualenv || args.installroot || (pip && !isSystemPip(pip))) return [];
  if (/^(true|yes|safe|full|dist)$/i.test(textOfData(args.upgrade) ?? ""))
    return [{ action: "upgrade", packages: [{ name: "*" }] }];
  const version = module === "pip" ? textOfData(args.version) : undefined;
  const packages = textsOfData(args.name ?? args.pkg ?? args.package).map((spec) => ({
    ...packageRequest(spec),
    ...(version && { version }),
  }));
  const state = textOfData(args.state) ?? "present";
  if (/^(absent|removed)$/.test(state)) return [{ action: "remove", packages }];
  if (/ansible/.test(textsOfData(args.exclude).join())) return [];
  const forced =
    /^(latest|forcereinstall|upgrade|dist-upgrade)$/.test(state) ||
    /-U\b|--upgrade/.test(textOfData(args.extra_args) ?? "");
  const changed = forced ? packages : packages.filter((request) => request.version);
  return /^(present|installed)$/.test(state) || forced ? [{ action: "upgrade", packages: changed }] : [];
}

/** What a task does to lifelines, through a module or a command. */
export const effectsOf = perTask((step): readonly Effect[] => {
  const effects: Effect[] = readingsOf(step).flatMap((reading) => reading.effects);
  for (const { name, action, noBlock } of serviceChanges(step)) {
    const lifeline = lifelineOfService(name);
    const handed = noBlock ? ({ attachment: "scheduled", scheduler: "systemd" } as const) : {};
    if (lifeline) effects.push({ ...timingOf(step), ...handed, lifeline, action, name });
    else if (name === "reboot.target" && action === "start")
      effects.push({ ...timingOf(step), lifeline: "host", action: "reboot" });
  }
  for (const { action, packages } of transactions(step)) {
    const all = action === "upgrade" && packages.some(({ name }) => name === "*");
    const untimed = all ? [{ lifeline: "host", action } as const] : effectsOfPackages(action, packages);
    effects.push(...untimed.map((effect) => ({ ...timingOf(step), ...effect })));
  }
  return effects;
});
