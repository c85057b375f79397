import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import schema from "../../../schemas/report.schema.json" with { type: "json" };
import type { Report } from "../../../upgrade/model/report.ts";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";
import { until } from "../shell.ts";

export const OLD = "3006.25";
export const NEW = "3008.4";

export type Via = "local" | "api" | "ssh" | "admin" | "denied" | "nodes";

const isReport = new Ajv().compile<Report>(schema);

const COMMANDS = ["upgrade", "restart", "reboot", "rollback", "status"];

/** `belay upgrade`, or the command that the first word names, as a user runs it: with `sudo` on the master for `local`, and otherwise from outside. */
export class Belay {
  said = "";
  private readonly name: string;
  private readonly process;

  constructor(
    private readonly lab: Lab,
    private readonly via: Via,
    words: string[],
    env = {},
  ) {
    const [name = "", ...rest] = COMMANDS.includes(words[0] ?? "") ? words : ["upgrade", ...words];
    this.name = name;
    const command = ["belay", name, ...rest, "--format", "json"];
    const options = { env, timeout: 1800 };
    this.process =
      via === "local"
        ? lab.operator.start(command, options)
        : lab.outside.start([...command, ...(name === "rollback" ? [] : ["--connection", via])], options);
    this.process.child.stderr.on("data", (text) => {
      this.said += text;
    });
  }

  get result() {
    return this.process.result;
  }

  get run() {
    return /^Run (\S+)\./m.exec(this.said)?.[1] ?? assert.fail(`No run has started.\n${this.said}`);
  }

  get hasEnded() {
    const { exitCode, signalCode } = this.process.child;
    return exitCode !== null || signalCode !== null;
  }

  signal(signal: NodeJS.Signals) {
    this.process.child.kill(signal);
  }

  async kill() {
    this.signal("SIGKILL");
    await this.result;
  }

  resume() {
    return new Belay(this.lab, this.via, [this.name, "--resume", this.run]);
  }

  /** Waits for something that must happen while it runs. */
  async sees(what: string, probe: () => unknown) {
    await until(what, () => probe() || (this.hasEnded && assert.fail(`Belay ended before ${what}.\n${this.said}`)), {
      interval: 0.05,
    });
  }

  says(text: string) {
    return this.sees(`it says "${text}"`, () => this.said.includes(text));
  }

  /** Waits for a text in a host's own log. */
  logs(host: Host, text: string) {
    return this.sees(`${host.name} logs "${text}"`, () => logOf(host).includes(text));
  }

  /** The one sentence with which it gave up before it started a run. */
  async refusal() {
    const { status, stdout, stderr } = await this.result;
    assert.deepEqual([status, stdout], [2, ""], stderr);
    assert.doesNotMatch(stderr, /^Run \S+\. |^\s+at |Internal error/m);
    return /(?:^|\n)belay: (.*)\n$/.exec(stderr)?.[1] ?? assert.fail(stderr);
  }

  /** Its report, which must fit the schema and agree with its exit status. */
  async report() {
    const { status, stdout, stderr } = await this.result;
    assert.ok(status === 0 || status === 1, `Belay ended with status ${status}.\n${stderr}`);
    const report = JSON.parse(stdout);
    assert.ok(isReport(report), JSON.stringify(isReport.errors));
    const good = ["upgraded", "restarted", "rebooted", "current", "planned", report.options.allowOffline && "offline"];
    const isGood = report.hosts.every(({ outcome }) => good.includes(outcome)) && report.afterOwed.length === 0;
    assert.equal(status, isGood && report.halted === null && !report.incomplete ? 0 : 1);
    return report;
  }
}

export function upgrade(lab: Lab, via: Via, hosts: Host[], ...more: string[]) {
  const ids = hosts.map(({ name }) => name).join(",");
  const pinFlag = more.includes("--orchestration") ? [] : ["--move-pin"];
  return new Belay(lab, via, [ids, "--target-type", "list", "--to", NEW, "--yes", ...pinFlag, ...more]);
}

/** `belay restart` or `belay reboot`, on these hosts. */
export function act(lab: Lab, via: Via, action: "restart" | "reboot", hosts: Host[], ...more: string[]) {
  return new Belay(lab, via, [action, "-L", hosts.map(({ name }) => name).join(","), "--yes", ...more]);
}

/** For hosts that each meet a fault of their own. */
export const ONE_WAVE = ["--canary", "0", "--batch", "100%", "--max-failures", "100%"];

/** All that Belay has logged on a host. */
export function logOf(host: Host) {
  const folder = host.reach("/var/log/belay");
  if (!existsSync(folder)) return "";
  return readdirSync(folder)
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"))
    .join("");
}

/** When a host entered a phase, in seconds since 1970. */
export function timeOf(host: Host, phase: string) {
  const time = new RegExp(`\\[belay (\\S+)\\] phase ${phase}`).exec(logOf(host))?.[1];
  return Date.parse(time ?? assert.fail(`${host.name} never entered the phase ${phase}.`)) / 1000;
}
