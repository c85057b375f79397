import type { Action, Lifeline, PackageFormat, PackageRequest, UntimedEffect } from "../../../model/effect.ts";

/** Each pattern starts with `^` and ends with `$`. */
type Names = readonly (readonly [RegExp, Lifeline])[];

const SERVICES: Names = [
  [/^(salt[-_]minion|venv-salt-minion|com\.saltstack\.salt\.minion|(svc:\/)?(\w+\/)*salt:minion)$/, "salt-minion"],
  [/^(salt[-_]master|com\.saltstack\.salt\.master|(svc:\/)?(\w+\/)*salt:master)$/, "salt-master"],
  [/^(puppet|puppetd|puppet[- ]?agent|pe-puppet|(com\.puppetlabs|org\.voxpupuli)\.puppet)$/, "puppet-agent"],
  [/^((pe-)?puppetserver|puppet-?master|openvox-server)$/, "puppet-server"],
  [/^ansible[-_]pull(@.*)?$/, "ansible-pull"],
  [/^(sshd?|openssh(-server)?)$/, "sshd"],
  [/^(networking|network|network-?manager|systemd-networkd)$/, "network"],
  [/^(firewalld|ufw|ip6?tables|nftables|netfilter-persistent)$/, "firewall"],
];

const OWN_PACKAGES: Names = [
  [/^(salt-minion(-py[23])?|venv-salt-minion|py\d+-salt|saltminion)$/, "salt-minion"],
  [/^salt-master$/, "salt-master"],
  [/^(puppet-agent|puppet\d*|openvox-agent|openvox\d*|ruby-openvox)$/, "puppet-agent"],
  [/^((pe-)?puppetserver|puppet-?master|openvox-server)$/, "puppet-server"],
  [/^ansible(-core|-base)?$/, "ansible"],
  [/^(python([23](\.?\d+)?)?(-minimal)?|platform-python)$/, "python"],
];

/** The minion and the master each need exactly their own version of these. */
const SHARED_PACKAGES: Names = [[/^(salt|salt-common|python3-salt|salt-?\*|salt-minion\*)$/, "salt-minion"]];

const PROCESSES: Names = [
  [/^(salt|(venv-)?salt[-_.]minion)$/, "salt-minion"],
  [/^salt[-_.]master$/, "salt-master"],
  [/^puppetd?([- :]+agent\b.*)?$/, "puppet-agent"],
  [/^puppet[- ]?(server|master)$/, "puppet-server"],
  [/^ansible-pull$/, "ansible-pull"],
];

/** Windows lists a package by its display name, and a process by its interpreter's. */
const ON_WINDOWS: Readonly<Record<"package" | "process", Names>> = {
  package: [[/^(puppet|openvox) agent\b.*$/, "puppet-agent"]],
  process: [[/^ruby(\.exe)?$/, "puppet-agent"]],
};

/** The usual names of a host's first wired interface, and of NetworkManager's connection for it. */
const UPLINK =
  /^((system |cloud-init |netplan-|bond-|bridge-)?(eth0|en[ops]\d\w*|enx\w+|enX0|em[01]|bond0|br0|vmbr0|team0)|wired connection 1|uplink|wan)$/i;

export function isUplink(name: string): boolean {
  return UPLINK.test(name);
}

/** Finds, as a word of any text, each name that this file knows for some lifelines. */
export function namesOf(...lifelines: Lifeline[]): RegExp {
  const rows = [SERVICES, OWN_PACKAGES, SHARED_PACKAGES, PROCESSES, ...Object.values(ON_WINDOWS)].flat();
  const names = rows.filter(([, it]) => lifelines.includes(it)).map(([{ source }]) => source.slice(1, -1));
  return new RegExp(`(?<![\\w-])(${names.join("|")})(?![a-z]|-[a-z])`, "i");
}

export function lifelineOnWindows(kind: keyof typeof ON_WINDOWS, name: string): Lifeline | undefined {
  return lookUp(ON_WINDOWS[kind], name);
}

function lookUp(names: Names, name: string): Lifeline | undefined {
  const lower = name.toLowerCase();
  return names.find(([pattern]) => pattern.test(lower))?.[1];
}

export function lifelineOfService(name: string): Lifeline | undefined {
  return lookUp(SERVICES, name.replace(/\.service$/, ""));
}

/** `shared` marks a package such as `salt-common`, which the master needs as well. */
export function lifelineOfPackage(name: string): { lifeline: Lifeline; shared: boolean } | undefined {
  const own = lookUp(OWN_PACKAGES, name);
  const lifeline = own ?? lookUp(SHARED_PACKAGES, name);
  return lifeline && { lifeline, shared: !own };
}

/** For a process name, or a pattern as `pkill` and `grep` take it (`[s]alt-minion`, `puppet.*agent`). */
export function lifelineOfProcess(pattern: string): Lifeline | undefined {
  const plain = pattern
    .replace(/\.[*+]|\\s[*+]?/g, " ")
    .replace(/[[\]^$*]|\.exe$/gi, "")
    .trim();
  return lookUp(PROCESSES, plain.replace(/^.*bin\//, ""));
}

/** What one transaction does to each lifeline. A shared package goes with the master if only that is named. */
export function effectsOfPackages(
  action: Action,
  packages: readonly PackageRequest[],
  format?: PackageFormat,
): UntimedEffect[] {
  const known = packages.flatMap(({ name }) => {
    const owner = lifelineOfPackage(name);
    return owner ? [{ name, ...owner }] : [];
  });
  const own = known.filter(({ shared }) => !shared);
  const forMaster = own.some(({ lifeline }) => lifeline === "salt-master");
  const untimed = new Map<Lifeline, UntimedEffect>();
  for (const { name, lifeline } of forMaster ? own : [...own, ...known]) {
    if (!untimed.has(lifeline)) untimed.set(lifeline, { lifeline, action, name, format, packages });
  }
  return [...untimed.values()];
}
