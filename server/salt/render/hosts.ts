import type { Host } from "./rendering.ts";

export interface BuiltInHost {
  /** The same on every host of its kind. */
  readonly fixed: Readonly<Record<string, unknown>>;
  /** Those of one common release. A condition on them is also tried with them unknown. */
  readonly typical: Readonly<Record<string, unknown>>;
  /** What the `os` grain can be. */
  readonly systems: readonly string[];
}

function release(os: string, version: string, osfinger: string, oscodename: string, osarch: string): object {
  const parts = version.split(".").map(Number);
  const cpuarch = osarch === "amd64" ? "x86_64" : osarch;
  return {
    os,
    osrelease: version,
    osrelease_info: parts,
    osmajorrelease: parts[0],
    osfinger,
    oscodename,
    osarch,
    cpuarch,
  };
}

export const BUILT_IN_HOSTS: Readonly<Record<Host, BuiltInHost>> = {
  Debian: {
    fixed: { os_family: "Debian", kernel: "Linux" },
    typical: { ...release("Debian", "12", "Debian-12", "bookworm", "amd64"), init: "systemd" },
    systems: ["Debian", "Ubuntu", "Raspbian", "Mint", "Devuan", "Kali", "Pop"],
  },
  RedHat: {
    fixed: { os_family: "RedHat", kernel: "Linux" },
    typical: { ...release("Rocky", "9.4", "Rocky Linux-9", "Blue Onyx", "x86_64"), init: "systemd" },
    systems: ["Rocky", "RedHat", "CentOS", "CentOS Stream", "AlmaLinux", "Fedora", "Amazon", "OEL", "VMware Photon OS"],
  },
  Suse: {
    fixed: { os_family: "Suse", kernel: "Linux" },
    typical: { ...release("SUSE", "15.6", "Leap-15", "openSUSE Leap 15.6", "x86_64"), init: "systemd" },
    systems: ["SUSE", "openSUSE"],
  },
  Windows: {
    fixed: { os_family: "Windows", kernel: "Windows", os: "Windows", init: "Windows" },
    typical: { osrelease: "2022Server", osfinger: "Windows-2022Server", osarch: "AMD64", cpuarch: "AMD64" },
    systems: [],
  },
  MacOS: {
    fixed: { os_family: "MacOS", kernel: "Darwin", os: "MacOS" },
    typical: { ...release("MacOS", "14.6", "macOS-14", "Sonoma", "arm64") },
    systems: [],
  },
  FreeBSD: {
    fixed: { os_family: "FreeBSD", kernel: "FreeBSD", os: "FreeBSD" },
    typical: { ...release("FreeBSD", "14.1", "FreeBSD-14", "", "amd64"), cpuarch: "amd64" },
    systems: [],
  },
};

/** Grains that every host has, so that a default for one of them is never taken. */
export const UNIVERSAL_GRAINS: readonly string[] = `id host fqdn domain nodename localhost master ipv4 ipv6 fqdn_ip4
  fqdn_ip6 ip_interfaces ip4_interfaces ip6_interfaces kernelrelease osfullname num_cpus mem_total virtual path
  pythonversion pythonexecutable saltpath saltversion saltversioninfo server_id`.split(/\s+/);

/** Minion settings, which `config.get` finds before any grain or pillar key of the same name. */
export const MINION_SETTINGS = new Set(
  `__cli __role id master master_port master_type master_ip master_uri publish_port user root_dir pki_dir cachedir
  sock_dir conf_file config_dir pidfile log_file log_level log_level_logfile file_client file_roots pillar_roots saltenv
  pillarenv renderer test hash_type transport ipv6 interface extension_modules module_dirs states_dirs state_top
  state_output state_verbose startup_states sls_list top_file failhard backup_mode schedule beacons engines mine_functions
  mine_interval mine_enabled grains pillar providers nodegroups reactor ext_pillar multiprocessing cache_jobs
  default_include include local timeout sudo_user verify_env open_mode fileserver_backend winrepo_dir winrepo_dir_ng
  proxy_host proxy_port proxy_username proxy_password no_proxy username password keysize discovery ssl features
  environment cython_enable acceptance_wait_time auth_timeout auth_tries ping_interval tcp_keepalive`.split(/\s+/),
);
