import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import type { Action, PackageFormat, PackageRequest } from "../../../model/effect.ts";
import { Call, type Programs } from "../shell/call.ts";
import { guessDialect } from "../syntax/dialect.ts";
import type { Dialect } from "../words/command.ts";
import { effectsOfPackages, lifelineOfService } from "../words/names.ts";
import { isAmong, splitAt, unixArguments } from "../words/options.ts";
import { scheduled, secondsOf } from "../words/timing.ts";
import { JOB_PID } from "../words/values.ts";
import { actOnLink } from "./network.ts";
import { isSystemPip, packageRequest } from "./packages.ts";
import { endHost, whenOfShutdown } from "./power.ts";
import { signalProcess } from "./processes.ts";
import { whenOfAt } from "./schedulers.ts";
import { actOnService, runInitScript } from "./services.ts";
import { createTask, startTask } from "./tasks.ts";
import { waitFor } from "./waits.ts";

const SALT_CALL_VALUED =
  "-c --config-dir -l --log-level --log-file --log-file-level --out --output --out-file --id --master -m " +
  "--module-dirs --file-root --pillar-root --return -t --timeout --state-output";

/** The arguments of one call of a Salt function. */
class Given {
  constructor(
    readonly args: readonly unknown[],
    private readonly kwargs: Readonly<Record<string, unknown>>,
  ) {}

  value(name: string, position = -1): unknown {
    return this.kwargs[`m_${name}`] ?? this.kwargs[name] ?? this.args[position] ?? undefined;
  }

  text(name: string, position = -1): string | undefined {
    const value = this.value(name, position);
    return typeof value === "object" ? UNKNOWN : value === undefined ? undefined : String(value);
  }

  isSet(name: string): boolean {
    return /^(true|yes|1)$/i.test(this.text(name) ?? "");
  }
}

type SaltFunction = (call: Call, given: Given) => void;

function service(action: Action): SaltFunction {
  return (call, given) => {
    const name = given.text("name", 0) ?? "";
    // On Windows, Salt hands the restart of its own minion to a task.
    const ownTask = call.onWindows && action === "restart" && lifelineOfService(name) === "salt-minion";
    if (ownTask) actOnService(call, name, action, { platform: "windows" }, scheduled(call.timing, "task", 2));
    else if (!given.isSet("no_block")) actOnService(call, name, action);
    else actOnService(call, name, action, { platform: "unix" }, scheduled(call.timing, "systemd", 0));
  };
}

function requestsIn(value: unknown, version?: string): PackageRequest[] {
  if (Array.isArray(value)) return value.flatMap((item) => requestsIn(item));
  if (typeof value === "string") {
    const specs = value.split(/[\s,[\]"']+/).filter((spec) => spec !== "");
    return specs.map((spec) => ({ ...packageRequest(spec), ...(version && { version }) }));
  }
  const pairs = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return pairs.map(([name, pin]) => (pin === null || pin === "" ? { name } : { name, version: String(pin) }));
}

function packages(action: Action, format?: PackageFormat): SaltFunction {
  return (call, given) => {
    if (given.isSet("downloadonly") || given.isSet("download_only") || given.isSet("test")) return;
    const environment = given.text("bin_env");
    if (environment && !isSystemPip(/pip[\d.]*(\.exe)?$/.test(environment) ? environment : `${environment}/bin/pip`))
      return;
    const named = given.value("pkgs") ?? given.value("name", 0);
    const sources = requestsIn(given.value("sources")).map(({ name }) => ({ name }));
    const requests: PackageRequest[] = [...requestsIn(named, given.text("version")), ...sources];
    const forced = action === "install" && (given.isSet("upgrade") || requests.some(({ version }) => version));
    for (const effect of effectsOfPackages(forced ? "upgrade" : action, requests, format)) call.does(effect);
  };
}

function upgradeAll(call: Call, given: Given): void {
  if (given.value("pkgs") ?? given.value("name")) packages("upgrade")(call, given);
  else if (!given.isSet("downloadonly") && !given.isSet("download_only") && !/salt/.test(given.text("exclude") ?? "")) {
    call.does({ lifeline: "host", action: "upgrade" });
  }
}

function power(action: Action): SaltFunction {
  return (call, given) => {
    const timeout = given.text("timeout", call.onWindows ? 0 : -1) ?? (call.onWindows ? "5" : undefined);
    if (timeout === undefined) endHost(call, action, whenOfShutdown(given.text("at_time", 0) ?? "now"));
    else endHost(call, action, secondsOf(timeout + (given.isSet("in_seconds") ? "s" : "m")), "windows");
  };
}

function shellCommand(dialect?: Dialect, inBackground = false): SaltFunction {
  return (call, given) => {
    const text = given.text("cmd", 0) ?? "";
    const named = /powershell|pwsh/i.test(given.text("shell") ?? "") ? "powershell" : dialect;
    const frame = inBackground || given.isSet("bg") ? Call.inBackground(call.frame) : call.frame;
    // Through salt-call, the shell's parent is salt-call and not the job.
    const inner = { ...frame, childOfJob: call.program !== "salt-call" };
    call.shell.directory = given.text("cwd") ?? call.shell.directory;
    call.runText(text, named ?? (call.onWindows ? "cmd" : guessDialect(text)), inner);
  };
}

const FUNCTIONS: Readonly<Record<string, () => SaltFunction>> = {
  "service.restart service.force_reload supervisord.restart": () => service("restart"),
  "service.reload": () => service("reload"),
  "service.stop supervisord.stop": () => service("stop"),
  "service.start supervisord.start": () => service("start"),
  "service.disable": () => service("disable"),
  "service.mask": () => service("mask"),
  "service.unmask": () => service("unmask"),
  "minion.restart": () => (call) => actOnService(call, "salt-minion", "restart"),
  "minion.kill": () => (call) => actOnService(call, "salt-minion", "kill"),
  "ip.down": () => (call, given) => actOnLink(call, given.text("iface", 0) ?? "", "stop"),
  "ip.up": () => (call, given) => actOnLink(call, given.text("iface", 0) ?? "", "start"),
  "ip.apply_network_settings": () => (call, given) => {
    const waits = given.isSet("require_reboot") || hasUnknown(given.text("require_reboot") ?? "");
    if (!waits) actOnService(call, "networking", "restart");
  },
  "ps.pkill": () => (call, given) => signalProcess(call, given.text("pattern", 0), given.text("signal", 2) ?? "TERM"),
  "pkg.install": () => packages("upgrade"),
  "pkg.upgrade": () => upgradeAll,
  "pkg.remove pkg.purge": () => packages("remove"),
  "pkg.hold": () => packages("hold"),
  "pip.install": () => packages("install", "pip"),
  "pip.uninstall": () => packages("remove", "pip"),
  "chocolatey.install": () => packages("install", "chocolatey"),
  "chocolatey.upgrade chocolatey.update": () => packages("upgrade", "chocolatey"),
  "system.reboot": () => power("reboot"),
  "system.shutdown system.poweroff system.halt": () => power("stop"),
  "cmd.run cmd.run_all cmd.run_stdout cmd.run_stderr cmd.retcode cmd.shell": () => shellCommand(),
  "cmd.run_bg": () => shellCommand(undefined, true),
  "cmd.powershell cmd.powershell_all": () => shellCommand("powershell"),
  "cmd.script cmd.script_retcode": () => (call, given) => {
    const words = [given.text("source", 0) ?? "", ...(given.text("args", 1)?.split(" ") ?? [])];
    call.run(words, given.isSet("bg") ? Call.inBackground(call.frame) : call.frame);
  },
  "at.at": () => (call, given) => {
    const timing = scheduled(call.timing, "at", whenOfAt(given.text("timespec", 0) ?? ""));
    call.runText(given.args.slice(1).join(" "), "sh", call.handedOver(timing, "unix"));
  },
  "task.create_task": () => (call, given) => {
    const line = `"${given.text("cmd") ?? ""}" ${given.text("arguments") ?? ""}`;
    const once = /^(once|onboot)$/i.test(given.text("trigger_type") ?? "once") && !given.value("repeat_interval");
    createTask(call, { name: given.text("name", 0) ?? "", line, when: once ? "clock" : "never" });
  },
  "task.run task.run_wait": () => (call, given) => startTask(call, given.text("name", 0)),
  "saltutil.running saltutil.is_running saltutil.find_job state.running": () => (call) => {
    // A batch file loops with `goto`.
    if (call.frame.inLoop || call.shell.dialect === "cmd") waitFor(call, JOB_PID);
  },
};

const FUNCTIONS_BY_NAME = new Map(
  Object.entries(FUNCTIONS).flatMap(([names, make]) => names.split(" ").map((name) => [name, make] as const)),
);

export function callSaltFunction(
  call: Call,
  fun: string,
  args: readonly unknown[],
  kwargs: Readonly<Record<string, unknown>>,
): void {
  FUNCTIONS_BY_NAME.get(fun)?.()(call, new Given(args, kwargs));
}

const STATE_CALLS: Readonly<Record<string, string>> = { "pkg.latest": "pkg.install", "service.dead": "service.stop" };

function saltCall(call: Call): void {
  const [fun = "", ...rest] = unixArguments(call.args, SALT_CALL_VALUED).operands;
  const isKeyword = (arg: string): boolean => /^[a-z_]\w*=(?!=)/i.test(arg);
  const args = rest.filter((arg) => !isKeyword(arg));
  const kwargs = Object.fromEntries(rest.filter(isKeyword).map((arg) => splitAt(arg, "=")));
  const [state = "", ...others] = args;
  if (fun !== "state.single") callSaltFunction(call, fun, args, kwargs);
  else if (Object.hasOwn(STATE_CALLS, state)) callSaltFunction(call, STATE_CALLS[state] ?? "", others, kwargs);
}

/** `puppet resource package puppet-agent ensure=latest`. */
function puppet(call: Call): void {
  if (runInitScript(call)) return;
  const [verb, type, name = "", ...settings] = unixArguments(call.args).operands;
  const ensure = settings.find((setting) => setting.startsWith("ensure="))?.slice("ensure=".length);
  if (verb !== "resource" || !ensure || call.args.includes("--noop")) return;
  if (type === "service") actOnService(call, name, isAmong(ensure, "stopped false") ? "stop" : "start");
  else if (type === "package" && /^(latest|\d)/.test(ensure)) {
    const request = ensure === "latest" ? { name } : { name, version: ensure };
    for (const effect of effectsOfPackages("upgrade", [request])) call.does(effect);
  }
}

export const SALT: Programs = { "salt-call venv-salt-call": saltCall, puppet };
