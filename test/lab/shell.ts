import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** A line for `sh`, or a program and its arguments. */
export type Command = string | readonly string[];

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  cwd?: string;
  /** Seconds until the command is killed and the call fails. */
  timeout?: number;
}

export interface Result {
  /** Null if a signal ended the command. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Seconds. Generous, because many hosts share few cores. */
const PATIENCE = 600;

export const argvOf = (command: Command) => (typeof command === "string" ? ["sh", "-c", command] : [...command]);

export const shellQuote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** Somewhere that commands run: a host, a lab's namespaces, or this machine. */
export abstract class Shell {
  /** The program and arguments that run `command` there, for those who start the process themselves. */
  abstract argv(command: Command, options?: RunOptions): string[];

  /** Starts a command. `result` settles when it has ended, whatever its status. */
  start(command: Command, options: RunOptions = {}) {
    const [program = "", ...args] = this.argv(command, options);
    const child = spawn(program, args);
    const result = new Promise<Result>((resolve, reject) => {
      const seen = { stdout: "", stderr: "" };
      const seconds = options.timeout ?? PATIENCE;
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        reject(new Error(`${describe(command)} took over ${seconds} s.\n${seen.stdout}${seen.stderr}`));
      }, seconds * 1000);
      for (const stream of ["stdout", "stderr"] as const) {
        child[stream].setEncoding("utf8").on("data", (text) => {
          seen[stream] += text;
        });
      }
      child.on("error", reject).on("close", (status) => {
        clearTimeout(timer);
        resolve({ status, ...seen });
      });
    });
    // A command may end without reading its input.
    child.stdin.on("error", () => {}).end(options.input);
    return { child, result };
  }

  /** Runs a command that may fail. */
  attempt(command: Command, options?: RunOptions) {
    return this.start(command, options).result;
  }

  async succeeds(command: Command, options?: RunOptions) {
    return (await this.attempt(command, options)).status === 0;
  }

  /** Runs a command that must succeed, and gives its output without the last line end. */
  async run(command: Command, options?: RunOptions) {
    const { status, stdout, stderr } = await this.attempt(command, options);
    if (status !== 0) throw new Error(`${describe(command)} ended with status ${status}.\n${stdout}${stderr}`);
    return stdout.replace(/\n$/, "");
  }
}

const describe = (command: Command) => `\`${typeof command === "string" ? command : command.join(" ")}\``;

/** Arguments for `env` that run a command with these options. */
export function envArguments(command: Command, { env = {}, cwd }: RunOptions = {}) {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return [...(cwd ? [`--chdir=${cwd}`] : []), ...settings, ...argvOf(command)];
}

/** A shell whose commands go through `prefix`, with `defaults` for their folder and environment. */
export class PrefixedShell extends Shell {
  constructor(
    private readonly prefix: string[],
    private readonly defaults: RunOptions = {},
  ) {
    super();
  }

  argv(command: Command, options: RunOptions = {}) {
    const env = { ...this.defaults.env, ...options.env };
    return [...this.prefix, ...envArguments(command, { ...this.defaults, ...options, env })];
  }
}

/** Commands as an operator gives them: typed after `sudo`, in the login shell of an account of their own. */
export class SudoShell extends Shell {
  constructor(
    private readonly host: Shell,
    private readonly user: string,
  ) {
    super();
  }

  argv(command: Command, options?: RunOptions) {
    const line = ["sudo", "env", ...envArguments(command, options)].map(shellQuote).join(" ");
    return this.host.argv(["runuser", "--login", this.user, "--command", `exec ${line}`]);
  }
}

export const thisMachine = new PrefixedShell(["env"]);

interface Polling {
  /** Seconds. */
  timeout?: number;
  interval?: number;
}

/** The first truthy value that `probe` gives, or undefined once the time is up. */
export async function poll<T>(probe: () => T | Promise<T>, { timeout = PATIENCE, interval = 0.5 }: Polling = {}) {
  const deadline = Date.now() + timeout * 1000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) return undefined;
    await sleep(interval * 1000);
  }
}

/** Like `poll`, but fails when the time is up. `what` completes "Gave up waiting until …". */
export async function until<T>(what: string, probe: () => T | Promise<T>, polling?: Polling) {
  const value = await poll(probe, polling);
  if (!value) throw new Error(`Gave up waiting until ${what}.`);
  return value;
}
