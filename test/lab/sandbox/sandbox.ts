import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheDir, exclusively, run } from "../../support/cache.ts";
import { PrefixedShell, type Shell } from "../shell.ts";

const LABS = join(cacheDir, "labs");

/** Every lab uses the same addresses, each in its own network namespace. */
export const addressOf = (number: number) => `10.77.0.${number}`;
/** Where hosts find the lab's web server. */
export const SANDBOX_ADDRESS = addressOf(254);

export const sandboxScript = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export function cgroupOf(folder: string) {
  const hierarchy = ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"].find((path) =>
    existsSync(`${path}/cgroup.controllers`),
  );
  if (!hierarchy) throw new Error("The lab needs cgroup v2, alone or beside v1.");
  return join(hierarchy, basename(folder));
}

/** Locks a folder for as long as the returned descriptor is open, unless another process has. */
function tryLock(folder: string) {
  const descriptor = openSync(folder, "r");
  if (spawnSync("flock", ["--nonblock", "3"], { stdio: [0, 1, 2, descriptor] }).status === 0) return descriptor;
  closeSync(descriptor);
  return undefined;
}

/** Removes the labs whose owner is dead: an owner holds the lock on its lab's folder. */
function sweep() {
  for (const folder of readdirSync(LABS).map((name) => join(LABS, name))) {
    try {
      const lock = tryLock(folder);
      if (lock === undefined) continue;
      closeSync(lock);
      run("bash", [sandboxScript("remove.sh"), folder, cgroupOf(folder)]);
    } catch (error) {
      if (existsSync(folder)) throw error;
    }
  }
}

function claimFolder() {
  return exclusively("labs", () => {
    mkdirSync(LABS, { recursive: true });
    sweep();
    const folder = join(LABS, `belay-lab-${randomBytes(4).toString("hex")}`);
    mkdirSync(join(folder, "www"), { recursive: true });
    return { folder, lock: tryLock(folder) as number };
  });
}

/** The process, mount and network namespaces that hold one lab, and end with the process that opened them. */
export class Sandbox {
  /** Runs commands in those namespaces, with this machine's programs and files. */
  readonly shell: Shell;
  readonly enter: string[];
  readonly cgroup: string;
  private closing?: Promise<void>;

  private constructor(
    readonly folder: string,
    private readonly initPid: string,
    private readonly end: () => Promise<void>,
  ) {
    this.cgroup = cgroupOf(folder);
    this.enter = ["nsenter", `--target=${initPid}`, "--mount", "--net", "--pid"];
    this.shell = new PrefixedShell([...this.enter, "env"]);
  }

  static async open() {
    const { folder, lock } = claimFolder();
    // In a session of its own, so that Ctrl-C ends the owner and leaves the keeper to tidy up.
    const keeper = spawn("bash", [sandboxScript("keep.sh"), folder, cgroupOf(folder), SANDBOX_ADDRESS], {
      detached: true,
    });
    let complaints = "";
    keeper.stderr.on("data", (text) => {
      complaints += text;
    });
    const ended = once(keeper, "close").finally(() => closeSync(lock));
    const [initPid] = await Promise.race([once(keeper.stdout, "data"), ended.then(() => [])]);
    if (!initPid) throw new Error(`The lab's namespaces could not be made: ${complaints}`);
    return new Sandbox(folder, String(initPid).trim(), async () => {
      keeper.stdin.end();
      const [status] = await ended;
      if (status !== 0) throw new Error(`The lab could not be removed: ${complaints}`);
    });
  }

  /** How this process reaches a path inside. Absolute links on the way would lead back out. */
  reach(path: string) {
    return `/proc/${this.initPid}/root${path}`;
  }

  /** Opens a port on this machine's loopback that leads to a port in the lab. */
  async forward(address: string, port: number) {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const outerPort = (server.address() as AddressInfo).port;
    // The socket stays in this network namespace while the proxy that inherits it runs in the lab's.
    const socket = (server as unknown as { _handle: { fd: number } })._handle.fd;
    const proxy = `LISTEN_FDS=1 LISTEN_PID=$$ exec /lib/systemd/systemd-socket-proxyd ${address}:${port}`;
    this.launch(["sh", "-c", proxy], ["ignore", "ignore", "ignore", socket]);
    server.close();
    return outerPort;
  }

  /** Starts a process inside that Ctrl-C doesn't reach. It ends with the lab at the latest. */
  launch(command: string[], stdio: ("ignore" | number)[]): ChildProcess {
    const [program = "", ...args] = this.shell.argv(command);
    return spawn(program, args, { stdio, detached: true });
  }

  close() {
    this.closing ??= this.end();
    return this.closing;
  }
}
