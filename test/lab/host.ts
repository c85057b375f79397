import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { AptSource } from "./apt-source.ts";
import { baseSystem, RELEASES, type Release, releaseDebs, withLayer, withUnstable } from "./images/parts.ts";
import { Machine } from "./sandbox/machine.ts";
import { SANDBOX_ADDRESS, type Sandbox } from "./sandbox/sandbox.ts";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const NEWEST = RELEASES[RELEASES.length - 1] as Release;

/** Where Salt's install guide has every apt host pin its major release. */
export const APT_PIN = "/etc/apt/preferences.d/salt-pin-1001";
export const aptPin = (pattern: string) => `Package: salt-*\nPin: version ${pattern}\nPin-Priority: 1001\n`;
export const majorOf = (version: string) => version.slice(0, 4);

const SALT_PACKAGES = {
  bare: [],
  minion: ["salt-common", "salt-minion"],
  master: ["salt-common", "salt-master", "salt-api"],
  "master+minion": ["salt-common", "salt-master", "salt-api", "salt-minion"],
};
export type Role = keyof typeof SALT_PACKAGES;

export interface HostOptions {
  /** `minion` unless given. A `bare` host has no Salt. */
  role?: Role;
  /** The newest release unless given. */
  version?: Release;
  /** Further packages from Debian, installed once into a cached layer. */
  packages?: string[];
  /** Takes `packages` from Debian's unstable suite, with the newer libraries that they need. */
  unstable?: boolean;
  /** The versions that its apt pin admits: its own major release unless given, as Salt's install guide has it. */
  pin?: string | false;
  /** Further settings of its minion. */
  config?: Record<string, unknown>;
  /** Files to write before it boots, by path. */
  files?: Record<string, string>;
  /** A shell script to run on its disk before it boots. */
  setup?: string;
  /** The releases that its apt source offers: all, unless given. */
  offers?: readonly Release[];
  /** False leaves it only a loopback. */
  network?: boolean;
  /** Runs sshd, for `root` and for `deploy`, who may use sudo. */
  ssh?: boolean;
}

/** Salt reads YAML 1.1, where `yes` and `off` are not text. */
export const saltConfig = (settings: object) => stringify(settings, { version: "1.1" });

/** A machine of a lab, with its role's packages, an apt source of its own, and the built `belay` on its PATH. */
export class Host extends Machine {
  readonly apt: AptSource;
  readonly runsMinion: boolean;
  readonly runsMaster: boolean;

  constructor(
    sandbox: Sandbox,
    name: string,
    number: number,
    private readonly options: HostOptions,
  ) {
    const { role = "minion", version = NEWEST, packages = [], network = true } = options;
    const salt: string[] = SALT_PACKAGES[role];
    const debs = salt.map((name) => releaseDebs(version)[name] as string);
    const system = options.unstable ? withUnstable([baseSystem()]) : [baseSystem()];
    const layers = withLayer(withLayer(system, packages.toSorted()), debs);
    const shares = {
      "/etc/hosts": join(sandbox.folder, "hosts"),
      "/opt/belay/node": process.execPath,
      "/opt/belay/project": PROJECT,
    };
    super(sandbox, { name, number, network, layers, shares });
    this.apt = new AptSource(join(sandbox.folder, "www/apt", name));
    this.runsMinion = salt.includes("salt-minion");
    this.runsMaster = salt.includes("salt-master");
  }

  /** Makes its disk, ready for the first boot. */
  async install() {
    const { offers = RELEASES, version = NEWEST, pin = `${majorOf(version)}.*` } = this.options;
    this.apt.publish(offers.flatMap((version) => Object.values(releaseDebs(version))));
    await this.mountDisk();
    await this.writeAll({
      "/etc/hostname": `${this.name}\n`,
      "/etc/machine-id": `${randomBytes(16).toString("hex")}\n`,
      "/etc/apt/sources.list": `deb [trusted=yes] http://${SANDBOX_ADDRESS}/apt/${this.name} ./\n`,
      "/usr/local/bin/belay": '#!/bin/sh\nexec /opt/belay/node /opt/belay/project/dist/belay.js "$@"\n',
    });
    if (pin && (this.runsMinion || this.runsMaster)) await this.write(APT_PIN, aptPin(pin));
    if (this.runsMinion) await this.configureMinion();
  }

  async configureMinion() {
    const settings = {
      id: this.name,
      master: "salt",
      acceptance_wait_time: 3,
      // These only cost time here.
      enable_fqdns_grains: false,
      enable_gpu_grains: false,
      mine_enabled: false,
    };
    await this.write("/etc/salt/minion.d/lab.conf", saltConfig({ ...settings, ...this.options.config }));
  }

  /** The version that dpkg has installed and configured, if any. */
  async installed(name: string) {
    const { stdout } = await this.attempt([
      "dpkg-query",
      "--show",
      "--showformat=${db:Status-Status} ${Version}",
      name,
    ]);
    return stdout.match(/^installed (.+)/)?.[1];
  }

  /** Whether dpkg has left nothing half done, and every package has what it depends on. */
  dpkgIsWhole() {
    return this.succeeds(
      '[ -z "$(dpkg --audit)$(ls /var/lib/dpkg/updates)" ] && apt-get -qq -o Debug::NoLocking=1 check',
    );
  }

  /** The main process of a unit, or 0 while it has none. */
  async mainPid(unit: string) {
    return Number((await this.attempt(["systemctl", "show", "--value", "--property=MainPID", unit])).stdout);
  }
}
