import { SECOND } from "../base/clock.ts";
import { escapedJson, fieldsOf, parseJson, textsOf } from "../base/json.ts";
import { shellWord } from "../host/quote.ts";
import { type Finished, lastLine, type ProcessOptions, runProcess } from "../local/process.ts";
import type { LocalConnection, SshConnection } from "../model/connection.ts";
import { Denied, Unanswered, UpgradeError } from "../model/error.ts";
import type { Target, TargetType } from "../model/request.ts";
import type { Call, Published, SaltMaster } from "./master.ts";

const SSH_OPTIONS = ["-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=15"];
const SSH_FAILED = 255;
const CALL_SECONDS = 120;
/** For each of its tries to hand over a job. A busy master needs more than the default of 5. */
const PUBLISH_SECONDS = 20;

/** Salt's own commands, on this machine or through ssh. Their exit statuses say little, so output is judged by shape. */
export class SaltCommands implements SaltMaster {
  constructor(private readonly connection: LocalConnection | SshConnection) {}

  async publish(target: Target, call: Call): Promise<Published | undefined> {
    const [type, expression] = expressionOf(target);
    const whom = [...(type === "glob" ? [] : [`--${type.replace("_", "-")}`]), "--", expression];
    const finished = await this.withInput("salt", [
      "--async",
      `--timeout=${PUBLISH_SECONDS}`,
      ...whom,
      ...wordsOf(call),
    ]);
    const jid = /job ID: (\d\S*)/.exec(finished.stdout)?.[1];
    if (jid === "0" || finished.stdout.includes("No minions matched")) return undefined;
    return jid === undefined ? this.fail("salt", finished) : { jid, expected: () => this.preview(whom) };
  }

  async runner(call: Call): Promise<unknown> {
    const finished = await this.withInput("salt-run", ["--out=json", "--", ...wordsOf(call)]);
    const result = parseJson(finished.stdout);
    return result === undefined ? this.fail("salt-run", finished) : result;
  }

  async startRunner(call: Call, jid: string): Promise<string> {
    const finished = await this.withInput("salt-run", ["--async", `--jid=${jid}`, "--", ...wordsOf(call)]);
    return finished.status === 0 ? jid : this.fail("salt-run", finished);
  }

  async acceptedKeys(): Promise<string[]> {
    const finished = await this.run(["salt-key", ...this.configuration(), "--out=json", "--list=accepted"]);
    const keys = parseJson(finished.stdout);
    return keys === undefined ? this.fail("salt-key", finished) : textsOf(fieldsOf(keys).minions);
  }

  async listen(onEvent: (tag: string, data: unknown) => void, signal: AbortSignal): Promise<void> {
    const onLine = (line: string): void => {
      const tab = line.indexOf("\t");
      if (tab > 0) onEvent(line.slice(0, tab), parseJson(line.slice(tab)));
    };
    // Any runner's event will do to end a listener whose ssh has gone.
    await this.withInput("salt-run", ["state.event", "salt/run/*"], { onLine, signal });
  }

  private async preview(whom: readonly string[]): Promise<string[]> {
    const finished = await this.withInput("salt", ["--preview-target", "--out=json", ...whom]);
    const ids = parseJson(finished.stdout);
    return Array.isArray(ids) ? textsOf(ids) : this.fail("salt", finished);
  }

  private configuration(): string[] {
    return this.connection.configDir === undefined ? [] : [`--config-dir=${this.connection.configDir}`];
  }

  /** On standard input, arguments meet no shell and no size limit, and don't show in the process list. */
  private withInput(program: string, words: readonly string[], options: ProcessOptions = {}): Promise<Finished> {
    const lines = [...this.configuration(), ...words];
    if (lines.some((line) => /[\r\n]/.test(line))) throw new UpgradeError("A target can't hold a line break.");
    return this.run([program, "--args-stdin"], { ...options, input: `${lines.join("\n")}\n` });
  }

  private run(words: readonly string[], options: ProcessOptions = {}): Promise<Finished> {
    const signal = options.signal ?? AbortSignal.timeout(CALL_SECONDS * SECOND);
    return runProcess(commandLine(this.connection, words), { ...options, signal });
  }

  private fail(program: string, { status, stdout, stderr }: Finished): never {
    const said = lastLine(stderr) || lastLine(stdout);
    if (this.connection.via === "ssh" && status === SSH_FAILED)
      throw new UpgradeError(`ssh could not reach ${this.connection.host}: ${said}`);
    if (
      /No permissions to access|Authentication error|Authorization error|Permission denied|^sudo:/m.test(
        stderr + stdout,
      )
    ) {
      const advice = this.connection.sudo
        ? "allow it in sudo without a password"
        : 'run as root, or set "sudo: true" on the connection';
      throw new Denied(`You may not run ${program} on the master: ${advice} (${said}).`);
    }
    if (status === null || /timed out|not responding|master is not available/i.test(stderr + stdout))
      throw new Unanswered("The Salt master does not answer: check that salt-master is running.");
    throw new UpgradeError(`${program} failed on the master: ${said || `status ${status}.`}`);
  }
}

export function commandLine(connection: LocalConnection | SshConnection, words: readonly string[]): string[] {
  const command = connection.sudo ? ["sudo", "-n", ...words] : [...words];
  if (connection.via === "local") return command;
  const user = connection.user === undefined ? [] : ["-l", connection.user];
  const port = connection.port === undefined ? [] : ["-p", String(connection.port)];
  return ["ssh", ...SSH_OPTIONS, ...user, ...port, "--", connection.host, command.map(shellWord).join(" ")];
}

function expressionOf({ target, targetType = "glob" }: Target): [TargetType, string] {
  if (typeof target === "string") return [targetType, target];
  // A list is split at commas and spaces.
  if (!target.some((id) => /[\s,]/.test(id))) return ["list", target.join(",")];
  const escaped = (id: string): string =>
    id.replace(/\W/gu, (character) => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`);
  return ["pcre", `(?:${target.map(escaped).join("|")})\\Z`];
}

function wordsOf({ function: name, words = [], keywords }: Call): string[] {
  if (!keywords) return [name, ...words];
  // Salt's YAML parser damages or rejects these characters unless they are escaped.
  const json = escapedJson({ ...keywords, __kwarg__: true }, /[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g);
  return [name, ...words, json];
}
