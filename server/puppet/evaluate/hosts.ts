export interface Host {
  readonly kernel: string;
  readonly family: string;
  readonly name: string;
}

const hosts = (kernel: string, family: string, names: string[]): Host[] =>
  names.map((name) => ({ kernel, family, name }));

export const UNIX_HOSTS = [
  ...hosts("Linux", "Debian", ["Debian", "Ubuntu"]),
  ...hosts("Linux", "RedHat", ["RedHat", "CentOS", "Rocky", "AlmaLinux", "OracleLinux", "Fedora", "Amazon"]),
  ...hosts("Linux", "Suse", ["SLES", "OpenSuSE"]),
  ...hosts("Linux", "Archlinux", ["Archlinux"]),
  ...hosts("Linux", "Gentoo", ["Gentoo"]),
  ...hosts("FreeBSD", "FreeBSD", ["FreeBSD"]),
  ...hosts("OpenBSD", "OpenBSD", ["OpenBSD"]),
  ...hosts("Darwin", "Darwin", ["Darwin"]),
  ...hosts("SunOS", "Solaris", ["Solaris"]),
  ...hosts("AIX", "AIX", ["AIX"]),
];
export const WINDOWS_HOSTS = hosts("windows", "windows", ["windows"]);

/** The facts that follow from the kind of host, modern and legacy. Every other fact is unknown. */
export const HOST_FACTS = new Map<string, keyof Host>([
  ["facts.os.family", "family"],
  ["facts.os.name", "name"],
  ["facts.osfamily", "family"],
  ["facts.operatingsystem", "name"],
  ["facts.kernel", "kernel"],
]);
