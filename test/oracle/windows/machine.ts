import { type ChildProcess, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Facts, type Order, type Platform, type Verb } from "../../../upgrade/host/protocol.ts";
import type { Installer } from "../../../upgrade/model/installer.ts";
import type { Agent } from "../../../upgrade/model/request.ts";
import type { Delivery } from "../../../upgrade/salt/delivery.ts";
import { PrefixedShell, until } from "../../lab/shell.ts";
import { run } from "../../support/cache.ts";
import { condaPackage } from "../../support/packages.ts";

const STAND_INS = join(import.meta.dirname, "stand-ins");
const SYSTEM_PROGRAMS = [
  "sc",
  "whoami",
  "icacls",
  "taskkill",
  "shutdown",
  "msiexec",
  "WindowsPowerShell/v1.0/powershell",
];

export const powerShell = () => `${condaPackage("powershell", "7.6.6")}/bin/pwsh`;

export type InstallerType = "exe" | "msi";
/** How a release goes wrong. programs.sh acts on it. */
export type Fault = "none" | "crash" | "silent" | "broken" | "refuses" | "locked";

/** A folder that stands for a Windows host. The scripts are the real ones, in real PowerShell. */
export class WindowsMachine {
  readonly folder = fs.mkdtempSync(join(tmpdir(), "belay windows-"));
  readonly installers: Installer[] = [];
  readonly env: Record<string, string>;
  /** If set, scripts arrive as they do from a Salt master. */
  delivery?: Delivery;
  /** What a minion says of its id and its master. */
  live = "";
  private readonly tasks: ChildProcess[] = [];
  private readonly servers: Server[] = [];

  constructor(
    private readonly platform: Platform,
    private readonly order: Order,
    private readonly agent: Agent = "salt",
  ) {
    const system = this.path("Windows/System32");
    this.env = {
      PATH: `${system}/WindowsPowerShell/v1.0:${process.env.PATH}`,
      MACHINE: this.folder,
      STAND_INS,
      PWSH: powerShell(),
      SystemRoot: this.path("Windows"),
      ProgramFiles: this.path("Program Files"),
      COMPUTERNAME: "WIN-1",
      USERNAME: "guest",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      // A killed PowerShell would leave its debugging pipes behind.
      DOTNET_EnableDiagnostics: "0",
      POWERSHELL_DIAGNOSTICS_OPTOUT: "1",
    };
    for (const name of ["registry", "tasks", "Program Files", "Windows/System32/WindowsPowerShell/v1.0"])
      fs.mkdirSync(this.path(name), { recursive: true });
    for (const name of SYSTEM_PROGRAMS) fs.symlinkSync(`${STAND_INS}/programs.sh`, `${system}/${name}.exe`);
    this.write({
      account: "LocalSystem",
      integrity: "16384",
      "service-name": agent === "salt" ? "salt-minion" : agent,
    });
  }

  path(name: string) {
    return join(this.folder, name);
  }

  read(name: string) {
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), "utf8").trim() : "";
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), text);
    }
  }

  remove(name: string) {
    fs.rmSync(this.path(name), { recursive: true });
  }

  /** Puts an installer on the file server, and lists it in the order. */
  offer(type: InstallerType, version: string, fault: Fault = "none", base = "salt://") {
    const name = `${this.agent}-${version}.${type}`;
    const text =
      type === "msi"
        ? `${version} ${fault}\n`
        : `#!/bin/sh\nset -- ${version} ${fault} "$@"\n. "$STAND_INS/programs.sh"\n`;
    this.write({ [`file-server/${name}`]: text });
    const sha256 = createHash("sha256").update(text).digest("hex");
    this.installers.push({ agent: this.agent, version, source: base + name, sha256 });
  }

  /** Serves its file server on this machine's loopback, and gives the address. */
  async serve() {
    const server = createServer(({ url }, response) => {
      const text = this.read(`file-server${url}`);
      response.writeHead(text ? 200 : 404).end(`${text}\n`);
    });
    this.servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  }

  /** Installs a version that is on offer, as an administrator once did. */
  install(type: InstallerType, version: string, ...options: string[]) {
    const file = this.path(`file-server/${this.agent}-${version}.${type}`);
    const msiexec = this.path("Windows/System32/msiexec.exe");
    const line = type === "msi" ? [msiexec, "/i", file, "/qn", "/norestart"] : [file, "/S"];
    run("sh", [...line, ...options], { env: this.env });
    this.remove("installs");
  }

  get daemon() {
    const version = this.read("version");
    return `${this.read("service").split(" ")[1]},${version},${version}`;
  }

  get log() {
    return this.read(`Windows/Logs/Belay/${this.order.run}.log`);
  }

  /** The tasks, folders and locks that are not a log. */
  get leftovers() {
    return ["tasks", "Program Files", "Windows/Logs/Belay"]
      .flatMap((name) => (fs.existsSync(this.path(name)) ? fs.readdirSync(this.path(name)) : []))
      .filter((name) => !/\.log$|^(Salt Project|Puppet Labs)$/.test(name));
  }

  /** Runs a verb as a minion does: the command line split into words, and the script on standard input. */
  async ask(verb: Verb, changes: Partial<Order> = {}) {
    const order = { ...this.order, installers: this.installers, expires: Math.ceil(Date.now() / 1000) + 600 };
    const script = this.platform.script(verb, { ...order, ...changes });
    const input = this.delivery?.textFor([""], script, verb === "inspect") ?? script.text;
    const shell = new PrefixedShell(["env"], { env: this.env });
    const { stdout, stderr } = await shell.attempt(words(script.command(this.daemon, this.live)), { input });
    if (stderr) throw new Error(stderr);
    this.delivery?.hear("", stdout);
    if (this.read("task-due")) {
      this.remove("task-due");
      this.startTasks();
    }
    return Object.assign(new Facts({ output: stdout, error: "" }), { output: stdout });
  }

  /** Runs a verb as Ansible's psrp does: in a remote session, of which only the pipeline's output comes back. */
  async askRemotely(verb: Verb) {
    this.write({ "belay.ps1": this.platform.script(verb, { ...this.order, installers: this.installers }).text });
    const job = 'Start-Job { . "$env:STAND_INS/cmdlets.ps1"; & "$env:MACHINE/belay.ps1" } | Receive-Job -Wait';
    const shell = new PrefixedShell(["env"], { env: this.env });
    const { stdout } = await shell.attempt([powerShell(), "-NoProfile", "-Command", `${job} 6>$null`]);
    return new Facts({ output: stdout, error: "" });
  }

  /** What the scheduler does on demand, each minute and at boot. */
  startTasks() {
    for (const name of fs.readdirSync(this.path("tasks"))) {
      const field = (tag: string) =>
        new RegExp(`<${tag}>(.*)</${tag}>`).exec(this.read(`tasks/${name}`))?.[1]?.replaceAll("&amp;", "&") ?? "";
      const options = { env: { ...process.env, ...this.env }, detached: true };
      this.tasks.push(spawn(field("Command"), words(field("Arguments")), { ...options, stdio: ["ignore", 1, 2] }));
    }
  }

  /** Kills the tasks: their PowerShell alone, or all that they started too. */
  async kill(whom: "worker" | "all") {
    for (const task of this.tasks.filter(isRunning)) {
      process.kill((whom === "all" ? -1 : 1) * (task.pid as number), "SIGKILL");
      await once(task, "exit");
    }
  }

  /** Ends every process, and starts the service and the tasks as a boot does. */
  async boot() {
    await this.kill("all");
    const boots = Number(this.read("boots")) + 1;
    this.write({
      boots: String(boots),
      service: this.read("start-type") === "auto" ? `Running ${100 * boots}` : "Stopped",
    });
    this.startTasks();
  }

  reaches(phase: string) {
    return until(`the phase ${phase}`, () => this.log.includes(`] phase ${phase}`) || this.failIfIdle(), {
      interval: 0.05,
    });
  }

  /** Waits for the task to end, and gives the log's last entry. */
  async ending() {
    await until("the task has ended", () => !this.tasks.some(isRunning), { interval: 0.05 });
    return [...this.log.matchAll(/^\[belay \S+\] phase (.*)/gm)].at(-1)?.[1];
  }

  async destroy() {
    await this.kill("all");
    for (const server of this.servers) server.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private failIfIdle() {
    if (!this.tasks.some(isRunning)) throw new Error(`The task has ended.\n${this.log}`);
  }
}

const isRunning = (task: ChildProcess) => task.exitCode === null && task.signalCode === null;

const words = (line: string) => [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
