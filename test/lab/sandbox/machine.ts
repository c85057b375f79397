import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, envArguments, PrefixedShell, type RunOptions, Shell, until } from "../shell.ts";
import { addressOf, type Sandbox, sandboxScript } from "./sandbox.ts";

const ROOT_ENVIRONMENT = {
  PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin",
  HOME: "/root",
  LANG: "C.UTF-8",
  DEBIAN_FRONTEND: "noninteractive",
};

export interface Hardware {
  name: string;
  /** The last part of its address. */
  number: number;
  network: boolean;
  /** Read-only folders under its own changes, top first. */
  layers: string[];
  /** Paths of this machine that it sees read-only, by their path there. */
  shares: Record<string, string>;
}

/** Processes and cgroups come and go while we look. */
function readIfThere(path: string) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Runs commands as root on the machine of this name in a lab's cgroup. */
export class MachineShell extends Shell {
  protected readonly cgroup: string;

  constructor(
    labCgroup: string,
    readonly name: string,
  ) {
    super();
    this.cgroup = join(labCgroup, `host-${name}`);
  }

  /** Its systemd, as this process numbers it. */
  protected get initPid() {
    const pids = readIfThere(`${this.cgroup}/payload/init.scope/cgroup.procs`).match(/\d+/g);
    return pids?.find((pid) => /^NSpid:.*\t1$/m.test(readIfThere(`/proc/${pid}/status`)));
  }

  argv(command: Command, options: RunOptions = {}) {
    const pid = this.initPid;
    if (!pid) return ["sh", "-c", 'echo "$0 is not running." >&2; exit 255', this.name];
    const env = { ...ROOT_ENVIRONMENT, ...options.env };
    return ["nsenter", `--target=${pid}`, "--all", "env", "-i", ...envArguments(command, { ...options, env })];
  }
}

/** A container that boots systemd, with a disk in memory that lasts across boots. */
export class Machine extends MachineShell {
  readonly address: string;
  /** Runs commands on its disk alone, also while it is off. */
  readonly disk: Shell;
  private readonly home: string;
  private readonly port: string;
  private powered?: Promise<unknown>;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly hardware: Hardware,
  ) {
    super(sandbox.cgroup, hardware.name);
    this.address = addressOf(hardware.number);
    this.home = `/run/hosts/${this.name}`;
    this.port = `port${hardware.number}`;
    const chroot = [...sandbox.enter, "chroot", `${this.home}/root`, "env", "-i"];
    this.disk = new PrefixedShell(chroot, { env: ROOT_ENVIRONMENT });
  }

  async mountDisk() {
    const { home } = this;
    await this.sandbox.shell.run(["mkdir", "-p", `${home}/root`, `${home}/changes`, `${home}/work`]);
    const layers = this.hardware.layers.join(":");
    const options = `lowerdir=${layers},upperdir=${home}/changes,workdir=${home}/work,redirect_dir=on`;
    await this.sandbox.shell.run(["mount", "-t", "overlay", "-o", options, "overlay", `${home}/root`]);
  }

  private get files() {
    return this.initPid ? this : this.disk;
  }

  /** Writes a file, and the folders above it. Works while it is off, too. */
  async write(path: string, content: string | Buffer, mode = 0o644) {
    const script = 'mkdir -p "$(dirname "$0")" && cat >"$0" && chmod "$1" "$0"';
    await this.files.run(["sh", "-c", script, path, mode.toString(8)], { input: content });
  }

  /** Writes files by path. Those that start with `#!` become executable. */
  async writeAll(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files))
      await this.write(path, text, text.startsWith("#!") ? 0o755 : 0o644);
  }

  /** A file's text, or undefined if there is none. Works while it is off, too. */
  async read(path: string) {
    const { status, stdout } = await this.files.attempt(["cat", path]);
    return status === 0 ? stdout : undefined;
  }

  /** Where this process can read a file of its disk without starting a command. */
  reach(path: string) {
    return this.sandbox.reach(`${this.home}/root${path}`);
  }

  /** Powers it on, and waits until systemd takes commands. Its services may still be starting. */
  async boot() {
    if (this.powered) throw new Error(`${this.name} is already on.`);
    const { name, number, network, shares } = this.hardware;
    const binds = Object.entries(shares).map(([there, here]) => `--bind-ro=${here}:${there}`);
    const cgroup = this.cgroup.replace("/unified/", "/");
    const logFile = join(this.sandbox.folder, `${name}.console`);
    const log = openSync(logFile, "a");
    const script = [sandboxScript("boot.sh"), name, cgroup, String(number), network ? this.address : "", ...binds];
    this.powered = once(this.sandbox.launch(["bash", ...script], ["ignore", log, log]), "exit").then(() => {
      this.powered = undefined;
    });
    closeSync(log);
    const booted = () => {
      if (!this.powered) throw new Error(`${name} did not boot: ${readFileSync(logFile, "utf8")}`);
      return this.initPid !== undefined && this.succeeds("systemctl is-active --quiet basic.target");
    };
    await until(`${name} has booted`, booted, { interval: 0.3 });
  }

  /** Shuts it down in good order. */
  async stop() {
    await this.attempt("systemctl poweroff --no-block");
    await this.powered;
  }

  /** Ends all its processes at once, with no goodbye on the network. What they had written stays on its disk. */
  async cutPower() {
    if (!this.powered) return;
    await this.sandbox.shell.attempt(["ip", "link", "set", this.port, "down"]);
    const killed = () => {
      try {
        writeFileSync(`${this.cgroup}/cgroup.kill`, "1");
      } catch {
        // It is between two boots, or already off.
      }
      return !this.powered;
    };
    await until(`${this.name} is off`, killed, { interval: 0.1 });
  }

  /** Halts all its processes where they are. Commands given here still run, unless they need one of those. */
  async freeze() {
    writeFileSync(`${this.cgroup}/cgroup.freeze`, "1");
    const frozen = () => readFileSync(`${this.cgroup}/cgroup.events`, "utf8").includes("frozen 1");
    await until(`${this.name} is frozen`, frozen, { interval: 0.05 });
  }

  thaw() {
    writeFileSync(`${this.cgroup}/cgroup.freeze`, "0");
  }

  /** Its packets vanish, also after a reboot, and it is not told. */
  async dropNetwork() {
    await this.sandbox.shell.run(`touch ${this.home}/unplugged; ip link set ${this.port} nomaster || true`);
  }

  async restoreNetwork() {
    await this.sandbox.shell.run(`rm -f ${this.home}/unplugged; ip link set ${this.port} master switch || true`);
  }

  async destroy() {
    await this.cutPower();
    await this.sandbox.shell.run(`umount --lazy ${this.home}/root && rm -rf ${this.home}`);
  }
}
