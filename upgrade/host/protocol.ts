import { patchOf, releaseOf, sameVersion } from "../../server/base/versions/version.ts";
import type { HostScript, Presence, Reply } from "../model/fleet.ts";
import type { Installer } from "../model/installer.ts";
import type { Action } from "../model/request.ts";

/** docs/dev/upgrade-internals.md says what each verb does and prints. */
export type Verb = "inspect" | "states" | "start" | "status" | "confirm" | "cancel" | "log" | "about";

/** The same for every host of a call. */
export interface Order {
  readonly run: string;
  /** `upgrade` if left out. */
  readonly action?: Action;
  /** Empty when only the versions on offer are wanted. */
  readonly to: string;
  readonly deadline: number;
  readonly rollback: boolean;
  readonly verify: string;
  readonly movePin?: boolean;
  readonly skipSaltPip?: boolean;
  readonly pip?: readonly string[];
  readonly allowBrokenHighstate?: boolean;
  readonly apply?: string;
  /** Belay listens for the new daemon under another id, or on another master. */
  readonly newId?: boolean;
  readonly newConnection?: boolean;
  readonly ifNeeded?: boolean;
  readonly installers?: readonly Installer[];
  /** For `start`: seconds since 1970 after which it is stale, and how far each wrong clock is ahead, by identity. */
  readonly expires?: number;
  readonly skews?: readonly { readonly identity: string; readonly seconds: number }[];
  /** For `confirm`: the daemons that have proved the upgrade. */
  readonly proven?: readonly string[];
}

/** The host script for one agent on one kind of system. */
export interface Platform {
  readonly name: string;
  fits(host: Presence): boolean;
  script(verb: Verb, order: Order): HostScript;
  logPath(run: string): string;
}

/** Whether a verb compares the settings on disk with those of the daemon that runs it. */
export function needsLiveWord(verb: Verb, { action = "upgrade" }: Order): boolean {
  return action !== "upgrade" && (verb === "inspect" || verb === "start");
}

/** A script's `key=value` lines. A key can repeat. */
export class Facts {
  private readonly lines: readonly string[];

  constructor(reply: Reply) {
    this.lines = reply.output.split(/\r?\n/);
  }

  all(key: string): string[] {
    return this.lines.filter((line) => line.startsWith(`${key}=`)).map((line) => line.slice(key.length + 1).trim());
  }

  /** For values with tabs between their fields. */
  rows(key: string): string[][] {
    return this.all(key).map((value) => value.split("\t").map((field) => field.trim()));
  }

  first(key: string): string | undefined {
    return this.all(key)[0];
  }
}

/** The process that a script ran under, from the word `PID,VERSION[,VERSION…]`. */
export interface Daemon {
  readonly word: string;
  readonly pid: string;
  /** Each way of asking has its own trap, so all must agree. The first is the one to show. */
  readonly versions: readonly string[];
}

export function daemonOf(facts: Facts): Daemon | undefined {
  const word = facts.first("daemon") ?? "";
  const [pid = "", ...versions] = word.split(",");
  return /^\d+(,[\w.+~-]+)+$/.test(word) ? { word, pid, versions } : undefined;
}

/** A release stands for its patch releases too, but not the other way round. */
export function runs(daemon: Daemon | undefined, version: string | null | undefined): boolean {
  const patch = patchOf(version ?? "");
  return daemon?.versions.every((each) => sameVersion(each, version) && (!patch || patchOf(each) === patch)) ?? false;
}

export interface Status {
  /** Empty if the host has not seen the order. */
  readonly phase: string;
  readonly reason: string;
  readonly daemon: Daemon | undefined;
  readonly package: string | undefined;
  readonly boot: string | undefined;
  /** Seconds since the change began. */
  readonly installingFor: number | undefined;
}

/** `undefined` if the script didn't run to its end. */
export function statusOf(reply: Reply): Status | undefined {
  const facts = new Facts(reply);
  const phase = facts.first("phase");
  const installed = facts.first("package");
  if (phase === undefined || installed === undefined) return undefined;
  const seconds = Number.parseInt(facts.first("installing_for") ?? "", 10);
  return {
    phase,
    reason: facts.first("reason") ?? "",
    daemon: daemonOf(facts),
    package: releaseOf(installed),
    boot: facts.first("boot"),
    installingFor: seconds >= 0 ? seconds : undefined,
  };
}
