import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { Host, type HostOptions, PROJECT } from "./host.ts";
import { buildParts } from "./images/parts.ts";
import { type MasterSettings, OPERATOR, SaltService } from "./master.ts";
import { addressOf, Sandbox } from "./sandbox/sandbox.ts";
import { PrefixedShell, poll, type Shell, SudoShell, shellQuote, until } from "./shell.ts";
import { LabSsh } from "./ssh.ts";

const MASTER = "master";
const MASTER_NUMBER = 1;
const LAST_NUMBER = 253;

export interface LabOptions {
  /** The host named `master`: the newest release with salt-api and sshd, unless given. False for none. */
  master?: false | (HostOptions & MasterSettings);
}

export const NO_MASTER: LabOptions = { master: false };

/** Starts a lab, which lasts until `stop` or the end of this process. */
export async function startLab({ master = {} }: LabOptions = {}) {
  buildParts();
  const lab = new Lab(await Sandbox.open(), master || {});
  try {
    if (master) await lab.addHost(MASTER, { role: "master", ssh: true, ...master });
    return lab;
  } catch (error) {
    await lab.stop();
    throw error;
  }
}

/** Hosts on a network of their own. */
export class Lab {
  /** Removed with the lab. */
  readonly folder: string;
  /** A folder with a belay.yaml, whose connections are `api`, `admin`, `denied` and `ssh`. */
  readonly workspace: string;
  /** What a process on this machine needs to use those connections. It puts `belay` and the lab's `ssh` on PATH. */
  readonly env: Record<string, string>;
  /** Runs commands on this machine, in `workspace` and with `env`. */
  readonly outside: Shell;
  readonly api: SaltService;
  readonly hosts = new Map<string, Host>();
  private readonly ssh: LabSsh;
  private readonly published: string[] = [];
  private lastNumber = MASTER_NUMBER;

  constructor(
    private readonly sandbox: Sandbox,
    settings: MasterSettings,
  ) {
    this.folder = sandbox.folder;
    this.workspace = join(this.folder, "workspace");
    const programs = join(this.folder, "bin");
    for (const folder of [this.workspace, programs]) mkdirSync(folder);
    this.useBuild(join(PROJECT, "dist/belay.js"));
    writeFileSync(join(this.folder, "hosts"), `127.0.0.1 localhost\n${addressOf(MASTER_NUMBER)} salt\n`);
    this.ssh = new LabSsh(sandbox, programs);
    this.api = new SaltService(sandbox, settings);
    this.env = {
      PATH: `${programs}:${process.env.PATH}`,
      BELAY_PASSWORD: this.api.password,
      XDG_STATE_HOME: join(this.folder, "state"),
    };
    this.outside = new PrefixedShell(["env"], { env: this.env, cwd: this.workspace });
  }

  /** Makes this file the `belay` of `outside`. */
  useBuild(script: string) {
    const belay = [process.execPath, script].map(shellQuote).join(" ");
    writeFileSync(join(this.folder, "bin/belay"), `#!/bin/sh\nexec ${belay} "$@"\n`, { mode: 0o755 });
  }

  get master() {
    return this.host(MASTER);
  }

  /** Runs commands on the master through `sudo`. Salt's own then become the user `salt`, who has no shell. */
  get operator(): Shell {
    return new SudoShell(this.master, OPERATOR);
  }

  host(name: string) {
    const host = this.hosts.get(name);
    if (!host) throw new Error(`This lab has no host named "${name}".`);
    return host;
  }

  /** Boots a new host. If it has a minion and a network, and the lab a master, this waits until they have met. */
  async addHost(name: string, options: HostOptions = {}) {
    if (!/^[a-z0-9][a-z0-9-]*$/.test(name)) throw new Error(`"${name}" is not a host name.`);
    if (this.hosts.has(name)) throw new Error(`This lab already has a host named "${name}".`);
    if (this.lastNumber === LAST_NUMBER) throw new Error("This lab has used up its addresses.");
    const host = new Host(this.sandbox, name, name === MASTER ? MASTER_NUMBER : ++this.lastNumber, options);
    this.hosts.set(name, host);
    await this.equip(host, options);
    const connected = options.network !== false;
    const meetsMaster = connected && host.runsMinion && this.hosts.has(MASTER);
    const id = String(options.config?.id ?? name);
    const starts = meetsMaster ? this.starts(id) : 0;
    await host.boot();
    if (connected) await host.run("apt-get update -qq -o Acquire::Retries=10");
    if (name === MASTER && host.runsMaster) {
      await this.api.ready(host);
      this.writeConnections();
    }
    if (options.ssh) await until(`${name} runs sshd`, () => host.succeeds("systemctl is-active --quiet ssh"));
    if (meetsMaster) await until(`the master hears from ${id}`, () => this.starts(id) > starts);
    return host;
  }

  private async equip(host: Host, options: HostOptions) {
    const address = options.network === false ? "127.0.1.1" : host.address;
    appendFileSync(join(this.folder, "hosts"), `${address} ${host.name}\n`);
    await host.install();
    host.apt.publish(this.published);
    await this.ssh.equipClient(host);
    if (options.ssh) await this.ssh.equipServer(host);
    if (host.name === MASTER && host.runsMaster) await this.api.equip(host);
    await host.writeAll(options.files ?? {});
    if (options.setup) await host.disk.run(["sh", "-ec", options.setup]);
  }

  private writeConnections() {
    const as = (user: string) => ({ via: "api", url: this.api.url, eauth: "pam", user, caFile: this.api.caFile });
    const api = this.api.url ? { api: as("deploy"), admin: as("admin"), denied: as("denied") } : {};
    const connections = { ...api, ssh: { via: "ssh", host: MASTER, sudo: true } };
    writeFileSync(join(this.workspace, "belay.yaml"), stringify({ connections }));
  }

  /** Destroys a host, and frees its memory. The master keeps its key. */
  async removeHost(host: Host) {
    await host.destroy();
    this.hosts.delete(host.name);
  }

  /** Offers these .debs to every host, present and future. `host.apt` does so for one. */
  publish(debs: string[]) {
    this.published.push(...debs);
    for (const host of this.hosts.values()) host.apt.publish(debs);
  }

  /** Opens a port on 127.0.0.1 that leads to a port of a host, and gives its number. */
  forward(host: Host, port: number) {
    return this.sandbox.forward(host.address, port);
  }

  /** Every event that the master has seen, oldest first. Unlike a call to Salt, this costs next to nothing. */
  events() {
    return this.api.events(this.master);
  }

  /** How often this minion has told the master that it started, also through a syndic. */
  starts(id: string) {
    return this.events().filter(({ tag }) => tag.endsWith(`salt/minion/${id}/start`)).length;
  }

  /** Runs `salt` on the master, and gives the return of each minion that answered. */
  async salt(target: string, ...call: string[]): Promise<Record<string, unknown>> {
    const { stdout } = await this.operator.attempt(["salt", "--out=json", "--static", target, ...call]);
    return JSON.parse(stdout.match(/^\{.*/ms)?.[0] ?? "{}");
  }

  /** Whether a minion answers its master within so many seconds. */
  async answers(id: string, timeout = 60) {
    return (await poll(async () => (await this.salt(id, "test.ping"))[id] === true, { timeout })) ?? false;
  }

  stop() {
    return this.sandbox.close();
  }
}
