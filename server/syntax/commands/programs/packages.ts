import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import type { Action, PackageFormat, PackageRequest } from "../../../model/effect.ts";
import type { Call, Programs } from "../shell/call.ts";
import { effectsOfPackages, lifelineOfPackage } from "../words/names.ts";
import { type Arguments, isAmong, splitAt, unixArguments } from "../words/options.ts";
import { fileName } from "../words/paths.ts";

/** Lists are separated by spaces. A verb may be an option (`rpm -U`) or two words (`versionlock add`). */
interface Manager {
  readonly format: PackageFormat;
  readonly verbs: Readonly<Partial<Record<Action, string>>>;
  /** Verbs that upgrade every package when none is named. */
  readonly all?: string;
  readonly valued?: string;
  /** Options with which nothing changes on this system. */
  readonly idle?: string;
  /** Options that turn `install` into an upgrade, as naming a version does. */
  readonly forcing?: string;
}

const MANAGERS: Readonly<Record<string, Manager>> = {
  "apt apt-get aptitude": {
    format: "deb",
    verbs: { upgrade: "install reinstall", remove: "remove purge autoremove autopurge", hold: "hold" },
    all: "upgrade dist-upgrade full-upgrade safe-upgrade",
    valued: "-o --option -t --target-release -c --config-file",
    idle: "-d --download-only -s --simulate --dry-run --just-print --no-act --print-uris --assume-no --no-upgrade",
  },
  "apt-mark": { format: "deb", verbs: { hold: "hold" } },
  dpkg: {
    format: "deb",
    verbs: { upgrade: "-i --install", remove: "-r --remove -P --purge" },
    idle: "--dry-run --no-act --simulate --root --instdir",
  },
  "yum dnf microdnf tdnf": {
    format: "rpm",
    verbs: {
      upgrade: "install in reinstall downgrade localinstall localupdate update-to upgrade-to",
      remove: "remove erase",
      hold: "versionlock",
    },
    all: "update upgrade up distro-sync update-minimal upgrade-minimal",
    valued: "-x --exclude -c -d -e --enablerepo --disablerepo --repo --releasever --setopt --installroot",
    idle: "--downloadonly --assumeno --installroot",
  },
  zypper: {
    format: "rpm",
    verbs: { upgrade: "install in", remove: "remove rm", hold: "addlock al" },
    all: "update up dist-upgrade dup patch",
    valued: "-r --repo --from -t --type -R --root",
    idle: "-d --download-only -D --dry-run -R --root",
  },
  rpm: {
    format: "rpm",
    verbs: { upgrade: "-U --upgrade -F --freshen", install: "-i --install", remove: "-e --erase" },
    idle: "-q --query -V --test --root --justdb",
  },
  "pip pipx salt-pip": {
    format: "pip",
    verbs: { install: "install", upgrade: "upgrade", remove: "uninstall" },
    valued: "-r --requirement -c -i --index-url --extra-index-url -f --find-links -t --target --prefix --root --proxy",
    idle: "--dry-run -t --target --prefix --root",
    forcing: "-U --upgrade --force-reinstall -I --ignore-installed",
  },
  gem: { format: "gem", verbs: { upgrade: "install update", remove: "uninstall" }, valued: "-v --version" },
  "choco chocolatey": {
    format: "chocolatey",
    verbs: { install: "install", upgrade: "upgrade", remove: "uninstall" },
    valued: "--version -s --source --params --package-parameters --ia --install-arguments --except",
    idle: "--noop --whatif --what-if",
    forcing: "-f --force",
  },
  "pkg apk brew pkgin": {
    format: "other",
    verbs: { upgrade: "install add reinstall", remove: "delete del remove uninstall", hold: "lock pin" },
    all: "upgrade",
    idle: "-n --dry-run -F --fetch-only -s --simulate -j -c -r",
  },
  pacman: { format: "other", verbs: { upgrade: "-S -U", remove: "-R" }, all: "-u", idle: "-w -p -s -i -Q -r" },
};

const SYSTEM_PIP = /^(\/usr(\/local)?\/bin\/|\/bin\/|\/opt\/saltstack\/.*|.*[\\/]salt[\\/].*)?[^/\\]*$/i;
const VERSION_START = `[-_](?=[\\d${UNKNOWN}])`;

/** Reads `salt-minion=3008.4`, `salt==3008.4`, `salt-minion-3008.4` or the name of a package file. */
export function packageRequest(spec: string): PackageRequest {
  const isFile = /\.(deb|rpm|whl|tar\.gz|txz|pkg)$/.test(spec);
  const bare = isFile ? fileName(spec).replace(/((?<=-\w+)[-_]\*.*)?\.(deb|rpm|whl|tar\.gz|txz|pkg)$/, "") : spec;
  const [, stated = bare, pinned] = /^([^=<>~]+)[=<>~]+(.*)$/s.exec(bare) ?? [];
  const plain = stated.replace(/\[.*\]$|[:.](amd64|arm64|all|x86_64|aarch64|noarch)$|(?<=^[\w-]+)\/[\w-]+$/, "");
  const cut = pinned === undefined ? plain.search(VERSION_START) : -1;
  // `salt-…` with an unknown end may as well be `salt-api`.
  if (cut < 0 || plain === `salt-${UNKNOWN}`) return pinned ? { name: plain, version: pinned } : { name: plain };
  return { name: plain.slice(0, cut), version: splitAt(plain.slice(cut + 1), "_")[0] };
}

/** Not the pip of some virtualenv. Salt's own counts as the system's. */
export function isSystemPip(path: string): boolean {
  return SYSTEM_PIP.test(path) && !hasUnknown(path);
}

function inOtherEnvironment(call: Call): boolean {
  return call.shell.variables.has("VIRTUAL_ENV") || !isSystemPip(call.words[0] ?? "");
}

function excludesAgent(args: Arguments): boolean {
  const excluded = args.values("-x --exclude --except --ignore").flatMap((list) => list.split(/[, ]/));
  return excluded.some((name) => name.includes(UNKNOWN) || lifelineOfPackage(name.replace(/^\*|-?\*$/g, "")));
}

function manage(call: Call, manager: Manager): void {
  const { format, verbs, all = "", idle = "", forcing = "" } = manager;
  const args = unixArguments(call.args, manager.valued);
  if (args.has(idle) || (format === "pip" && inOtherEnvironment(call))) return;
  const byOption = Object.values(verbs).some((list) => list.startsWith("-"));
  const uses = (list: string): boolean => (byOption ? args.has(list) : isAmong(args.operands[0]?.toLowerCase(), list));
  const specs = args.operands.slice(byOption ? 0 : 1);
  const platform = format === "chocolatey" ? "windows" : isAmong(format, "pip gem") ? undefined : "unix";
  if ((uses(all) && specs.length === 0) || (format === "chocolatey" && uses("upgrade") && specs[0] === "all")) {
    if (!excludesAgent(args)) call.does({ lifeline: "host", action: "upgrade", format, platform });
    return;
  }
  const stated = (Object.keys(verbs) as Action[]).find((action) => uses(verbs[action] ?? ""));
  const action = stated ?? (uses(all) ? "upgrade" : undefined);
  if (!action || (action === "hold" && isAmong(specs[0], "delete del clear list"))) return;
  const version = args.value("--version -v") || undefined;
  const packages = specs.map((spec) => {
    const request = packageRequest(/\.(deb|rpm)$/.test(spec) ? (call.host.sourceOf(call.path(spec)) ?? spec) : spec);
    return version ? { ...request, version } : request;
  });
  for (const effect of effectsOfPackages(action, packages, format)) {
    const pinned = format !== "rpm" && packages.some((it) => it.name === effect.name && it.version);
    const forced = action === "install" && (pinned || args.has(forcing));
    call.does({ ...effect, action: forced ? "upgrade" : action, platform });
  }
}

export function packageManagers(): Programs {
  return {
    ...Object.fromEntries(Object.entries(MANAGERS).map(([names, row]) => [names, (call: Call) => manage(call, row)])),
    "do-release-upgrade": (call) => {
      if (!unixArguments(call.args).has("-c")) call.does({ lifeline: "host", action: "upgrade", format: "deb" });
    },
  };
}
