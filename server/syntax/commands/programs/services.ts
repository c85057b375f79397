import type { Action, Timing, UntimedEffect } from "../../../model/effect.ts";
import type { Call, Programs } from "../shell/call.ts";
import { lifelineOfService } from "../words/names.ts";
import { cmdletArguments, isAmong, unixArguments } from "../words/options.ts";
import { fileName } from "../words/paths.ts";
import { scheduled, secondsOf } from "../words/timing.ts";
import { endHost } from "./power.ts";

type Verbs = Readonly<Record<string, Action>>;

const VERBS: Verbs = {
  "restart try-restart condrestart force-restart onerestart full-restart --full-restart": "restart",
  "reload-or-restart try-reload-or-restart reload-or-try-restart force-reload": "restart",
  "reload onereload": "reload",
  "stop force-stop onestop forcestop": "stop",
  "start onestart forcestart": "start",
  kill: "kill",
  "disable off": "disable",
  mask: "mask",
  unmask: "unmask",
};

/** A program that takes a verb and services. Lists are separated by spaces. */
interface Manager {
  /** The service comes before the verb. */
  readonly nameFirst?: boolean;
  readonly valued?: string;
  /** Options that aim it at another host, root or user, or make it a trial. */
  readonly elsewhere?: string;
  /** Those of its own, besides the usual ones. */
  readonly verbs?: Verbs;
  readonly platform?: UntimedEffect["platform"];
}

const MANAGERS: Readonly<Record<string, Manager>> = {
  "service invoke-rc.d rc-service chkconfig update-rc.d": { nameFirst: true },
  "deb-systemd-invoke initctl rcctl sv monit": {},
  supervisorctl: { valued: "-c -s -u -p" },
  svcadm: { verbs: { enable: "start" } },
  launchctl: { verbs: { "unload bootout remove": "stop", "load bootstrap kickstart": "start" } },
  "net net1 sc nssm ssm": { verbs: { "delete remove": "remove" }, platform: "windows" },
};

const SYSTEMCTL: Manager = {
  valued:
    "-H --host -M --machine --root -s --signal -t --type -p --property --job-mode --kill-who --kill-whom --when --message",
  elsewhere: "-H --host -M --machine --root --user --dry-run",
};

/** The units of these have a reload command, so `reload-or-restart` restarts nothing. */
const RELOADABLE = "puppet-agent puppet-server sshd";

function actionOf(verb: string, own: Verbs = {}): Action | undefined {
  return [...Object.entries(own), ...Object.entries(VERBS)].find(([verbs]) => isAmong(verb.toLowerCase(), verbs))?.[1];
}

export function actOnService(
  call: Call,
  name: string,
  action: Action,
  how?: Pick<UntimedEffect, "platform" | "withOthers">,
  at?: Timing,
): void {
  const lifeline = lifelineOfService(name);
  if (lifeline) call.does({ lifeline, action, name, ...how }, at);
}

function applyVerb(call: Call, verb: string, names: readonly string[], manager: Manager, timing?: Timing): void {
  const action = actionOf(verb, manager.verbs);
  if (!action) return;
  const services = names.map((name) => (call.program === "launchctl" ? fileName(name).replace(/\.plist$/, "") : name));
  const withOthers = services.some((name) => /^[^/]/.test(name) && !lifelineOfService(name));
  const how = { platform: manager.platform ?? "unix", ...(withOthers && { withOthers }) };
  for (const name of services) {
    const reloads = verb.includes("reload") && isAmong(lifelineOfService(name), RELOADABLE);
    const kicked = verb === "kickstart" && call.args.some((arg) => /^-\w*k/.test(arg));
    actOnService(call, name, reloads ? "reload" : kicked ? "restart" : action, how, timing);
  }
}

function manage(call: Call, manager: Manager): void {
  const { operands } = unixArguments(call.args, manager.valued);
  const [first = "", ...rest] = operands;
  if (manager.nameFirst) applyVerb(call, rest[0] ?? call.args[1] ?? "", [first], manager);
  else if (first.toLowerCase() !== "config") applyVerb(call, first, rest, manager);
  else if (/start= ?disabled/i.test(rest.join(" "))) applyVerb(call, "disable", rest, manager);
}

function systemctl(call: Call): void {
  const args = unixArguments(call.args, SYSTEMCTL.valued);
  if (args.has(SYSTEMCTL.elsewhere ?? "")) return;
  const [verb = "", ...patterns] = args.operands;
  // A pattern stands for loaded units, and of those only the minion's is sure to be there.
  const units = patterns.map((unit) => (/^salt(-|-m|-minion)?\*(\.service)?$/.test(unit) ? "salt-minion" : unit));
  const power = isAmong(verb, "start isolate") ? /^(\w+)\.target$/.exec(units[0] ?? "")?.[1] : verb;
  if (isAmong(power, "reboot kexec soft-reboot poweroff halt")) {
    const time = args.value("--when") ?? "+0";
    const when = time.startsWith("+") ? secondsOf(time.slice(1)) : "clock";
    if (!isAmong(time, "cancel show")) endHost(call, isAmong(power, "poweroff halt") ? "stop" : "reboot", when, "unix");
    return;
  }
  if (verb === "kill" && /HUP|USR/i.test(args.value("-s --signal") ?? "")) return;
  const timing = args.has("--no-block") ? scheduled(call.timing, "systemd", 0) : call.timing;
  const endsDaemonOnly = verb === "kill" && args.value("--kill-who --kill-whom") === "main";
  applyVerb(call, endsDaemonOnly ? "stop" : verb, units, SYSTEMCTL, timing);
  if (args.has("--now")) applyVerb(call, verb === "enable" ? "start" : "stop", units, SYSTEMCTL, timing);
}

function servicesGiven(call: Call): string[] {
  const args = cmdletArguments(call.args, "name displayname inputobject computername startuptype status", "whatif");
  if (args.has("whatif computername")) return [];
  const given = [...args.values("name displayname inputobject"), ...args.operands, call.frame.input ?? ""];
  return given.flatMap((list) => list.trim().split(",")).filter((name) => name !== "");
}

function serviceCmdlet(call: Call): void {
  applyVerb(call, call.program.replace(/^\.|-service$/, ""), servicesGiven(call), { platform: "windows" });
}

function setService(call: Call): void {
  const args = cmdletArguments(call.args, "name startuptype status");
  const disables = args.value("startuptype")?.toLowerCase() === "disabled";
  const stops = args.value("status")?.toLowerCase() === "stopped";
  if (disables) applyVerb(call, "disable", servicesGiven(call), { platform: "windows" });
  if (stops) applyVerb(call, "stop", servicesGiven(call), { platform: "windows" });
}

/** `/etc/init.d/salt-minion restart` and `rcsalt-minion restart`. False for any other command. */
export function runInitScript(call: Call): boolean {
  const name = /(?:\/(?:init|rc)\.d\/|(?:^|\/sbin\/)rc)([\w.-]+)$/.exec(call.words[0] ?? "")?.[1];
  if (!name || !lifelineOfService(name)) return false;
  applyVerb(call, call.args[0] ?? "", [name], {});
  return true;
}

export function serviceManagers(): Programs {
  return {
    ...Object.fromEntries(Object.entries(MANAGERS).map(([names, row]) => [names, (call: Call) => manage(call, row)])),
    systemctl,
    // Upstart's own commands.
    "sh:restart sh:stop sh:start": (call) => applyVerb(call, call.program, call.args, {}),
    "restart-service stop-service start-service .stop .start": serviceCmdlet,
    "set-service": setService,
    "get-service gsv": (call) => servicesGiven(call).join(","),
  };
}
