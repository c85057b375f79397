// `npm run lab`: a lab for a person to try Belay on.
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "commander";
import { cacheDir, run } from "../support/cache.ts";
import { type HostOptions, NEWEST, PROJECT } from "./host.ts";
import { buildParts, digest, RELEASES } from "./images/parts.ts";
import { MachineShell } from "./sandbox/machine.ts";
import { cgroupOf } from "./sandbox/sandbox.ts";
import { shellQuote, until } from "./shell.ts";

const DEFAULT_HOSTS = ["web1=3006.25", "web2=3006.25", "db1=3008.3"];
const RESIDENT = join(PROJECT, "test/lab/resident.ts");
/** Each checkout has one such lab. */
const RECORD = join(cacheDir, `resident-${digest(PROJECT)}.json`);

interface Resident {
  pid: number;
  hosts: string[];
  folder: string;
  workspace: string;
  env: Record<string, string>;
  url: string;
}

function findResident() {
  if (!existsSync(RECORD)) return undefined;
  const resident: Resident = JSON.parse(readFileSync(RECORD, "utf8"));
  const commandLine = `/proc/${resident.pid}/cmdline`;
  return existsSync(commandLine) && readFileSync(commandLine, "utf8").includes(RESIDENT) ? resident : undefined;
}

function parseHost(text: string): [string, HostOptions] {
  const [name = "", wanted] = text.split("=");
  if (wanted === "bare") return [name, { role: "bare", ssh: true }];
  const version = RELEASES.find((release) => release === wanted);
  if (!version) throw new Error(`In "${text}", write NAME=VERSION with one of ${RELEASES.join(", ")}, or NAME=bare.`);
  return [name, { version }];
}

async function startResident(hosts: string[]) {
  const wanted = JSON.stringify(hosts.map(parseHost));
  buildParts();
  run("npm", ["run", "build"], { cwd: PROJECT });
  console.error("Booting the hosts.");
  const child = fork(RESIDENT, [wanted], { detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const abandon = () => child.kill();
  process.on("SIGINT", abandon).on("SIGTERM", abandon);
  const stopped = once(child, "exit").then(() => [{ failure: "The lab was stopped before it was up." }]);
  const [message] = await Promise.race([once(child, "message"), stopped]);
  if (message.failure) throw new Error(message.failure);
  const resident: Resident = { ...message, pid: child.pid, hosts };
  const exports = Object.entries(resident.env).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
  writeFileSync(join(resident.workspace, "env"), exports.join(""));
  writeFileSync(RECORD, JSON.stringify(resident));
  child.disconnect();
  child.unref();
  return resident;
}

async function up(hosts: string[]) {
  let resident = findResident();
  if (resident && hosts.length > 0) throw new Error("A lab is already up. Take it down first: npm run lab -- down");
  resident ??= await startResident(hosts.length > 0 ? hosts : DEFAULT_HOSTS);
  console.log(`The lab is up: master=${NEWEST} ${resident.hosts.join(" ")}
salt-api is at ${resident.url}, for the user deploy with the password ${resident.env.BELAY_PASSWORD}

Try Belay on it, in a folder with a ready belay.yaml (which you can also open in your editor):
  cd ${resident.workspace} && . ./env
  belay upgrade '*' --to ${NEWEST} --connection api      # or: --connection ssh

From ${PROJECT}:
  npm run lab -- on master                           # a root shell on a host
  npm run lab -- on master salt '*' test.version     # or one command
  npm run lab -- down                                # remove the lab`);
}

function on(host: string, command: string[]) {
  const resident = findResident();
  if (!resident) throw new Error("No lab is up. Start one: npm run lab");
  const shell = new MachineShell(cgroupOf(resident.folder), host);
  const env = { TERM: process.env.TERM ?? "dumb" };
  const [name = "", ...args] = shell.argv(command.length > 0 ? command : ["bash", "--login"], { env });
  process.exitCode = spawnSync(name, args, { stdio: "inherit" }).status ?? 1;
}

async function down() {
  const resident = findResident();
  if (resident) {
    process.kill(resident.pid);
    await until("the lab is gone", () => !existsSync(resident.folder), { interval: 0.1 });
  }
  rmSync(RECORD, { force: true });
  console.log(resident ? "The lab is gone." : "No lab is up.");
}

program.name("npm run lab --").enablePositionalOptions();
program
  .command("up", { isDefault: true })
  .description("start a lab and leave it up, or say how to reach the one that is")
  .argument("[hosts...]", `NAME=VERSION or NAME=bare (default: ${DEFAULT_HOSTS.join(" ")})`)
  .action(up);
program
  .command("on <host> [command...]")
  .description("run a command, or a shell, on a host")
  .passThroughOptions()
  .action(on);
program.command("down").description("remove the lab").action(down);
await program.parseAsync().catch((error: Error) => program.error(error.message));
