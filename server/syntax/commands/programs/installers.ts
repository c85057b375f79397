import type { Call, Programs } from "../shell/call.ts";
import { type Installer, installerOf } from "../words/installers.ts";
import { unixArguments, windowsArguments } from "../words/options.ts";
import { runInitScript } from "./services.ts";

const WIPES_CONFIG = /^(\/default-config|\/delete-root-dir|(CLEAN_INSTALL|REMOVE_CONFIG)=1)$/i;
const BOOTSTRAP_VALUED = "-c -g -k -s -A -i -p -H -j -J -R -x";

function installerAt(call: Call, path: string): Installer | undefined {
  const source = call.host.sourceOf(path);
  return (source === undefined ? undefined : installerOf(source)) ?? installerOf(path);
}

function install(call: Call, { lifeline, format, name, version }: Installer, action: "upgrade" | "remove"): void {
  const wipesConfig = call.args.find((arg) => WIPES_CONFIG.test(arg));
  const platform = format !== "bootstrap" || call.onWindows ? "windows" : "unix";
  call.does({ lifeline, action, format, name, platform, packages: [{ name, version }], wipesConfig });
}

function bootstrap(call: Call, installer: Installer): void {
  const args = unixArguments(call.onWindows ? [] : call.args, BOOTSTRAP_VALUED);
  if (args.has("-h -v -C")) return;
  const version = call.args.find((arg) => /^v?\d{4}(\.\d+)*$/.test(arg))?.replace(/^v/, "");
  if (!args.has("-N")) install(call, { ...installer, version }, "upgrade");
  if (args.has("-M")) install(call, { ...installer, version, lifeline: "salt-master", name: "salt-master" }, "upgrade");
}

export function runInstaller(call: Call, path: string): boolean {
  if (runInitScript(call)) return true;
  const removes = /[\\/]salt[\\/]uninst(\.exe)?$/i.test(path);
  const installer = removes ? installerOf("salt-minion-setup.exe") : installerAt(call, path);
  if (installer?.format === "bootstrap") bootstrap(call, installer);
  else if (installer && !call.args.includes("/?")) install(call, installer, removes ? "remove" : "upgrade");
  return installer !== undefined;
}

function msiexec(call: Call): void {
  const args = windowsArguments(call.args);
  const installer = args.operands.map((path) => installerAt(call, call.path(path))).find((it) => it?.format === "msi");
  if (installer && !args.has("a")) install(call, installer, args.has("x uninstall") ? "remove" : "upgrade");
}

export const INSTALLERS: Programs = { msiexec };
