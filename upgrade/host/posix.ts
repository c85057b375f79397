import type { Piece } from "../model/fleet.ts";
import type { Action } from "../model/request.ts";
import aptPins from "./posix/apt-pins.sh";
import ask from "./posix/ask.sh";
import boot from "./posix/boot.sh";
import databases from "./posix/databases.sh";
import deb from "./posix/deb.sh";
import dnf from "./posix/dnf.sh";
import dnfPins from "./posix/dnf-pins.sh";
import dnf5 from "./posix/dnf5.sh";
import guard from "./posix/guard.sh";
import inspect from "./posix/inspect.sh";
import meddling from "./posix/meddling.sh";
import packages from "./posix/packages.sh";
import pins from "./posix/pins.sh";
import plain from "./posix/plain.sh";
import reboot from "./posix/reboot.sh";
import record from "./posix/record.sh";
import restart from "./posix/restart.sh";
import rpm from "./posix/rpm.sh";
import service from "./posix/service.sh";
import settings from "./posix/settings.sh";
import systemd from "./posix/systemd.sh";
import tdnf from "./posix/tdnf.sh";
import upgrade from "./posix/upgrade.sh";
import upgradeChecks from "./posix/upgrade-checks.sh";
import work from "./posix/work.sh";
import zypper from "./posix/zypper.sh";
import { needsLiveWord, type Order, type Platform, type Verb } from "./protocol.ts";
import { shellWord } from "./quote.ts";

/** The first that holds the agent's package is used. */
const PACKAGE_MANAGERS = "deb rpm";

const always = (...texts: string[]): Piece[] => texts.map((text) => ({ text }));

/** What each action adds to the files that all of them share. */
const ACTION_FILES: Readonly<Record<Action, readonly Piece[]>> = {
  upgrade: [
    ...always(upgradeChecks, upgrade, meddling, pins, deb, aptPins),
    { text: [rpm, dnf, dnf5, tdnf, zypper, dnfPins].join("\n"), when: "has rpm" },
  ],
  restart: always(boot, settings, restart),
  reboot: always(boot, settings, reboot),
};

const COMMENT_LINE = /^# .*\n/gm;

export interface PosixAgent {
  /** Defines the functions `agent_*`. */
  readonly script: string;
  /** More of them, which only one action needs. */
  readonly actions?: Partial<Record<Action, readonly Piece[]>>;
  /** The daemon's own package and service. */
  readonly package: string;
  readonly service: string;
  /** All that move together, where installed. Services are in the order in which they start. */
  readonly packages: readonly string[];
  readonly services: readonly string[];
  /** The folders of its configuration and of its program files. */
  readonly config: string;
  readonly home: string;
}

function assignments(variables: Readonly<Record<string, string | number>>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${value === "" ? "" : shellWord(String(value))}\n`)
    .join("");
}

/** All that a question needs. */
function basics(agent: PosixAgent): string {
  const variables = assignments({
    PACKAGE_MANAGERS,
    MANAGER: "",
    AGENT_PACKAGE: agent.package,
    AGENT_PACKAGES: agent.packages.join(" "),
    AGENT_SERVICE: agent.service,
    AGENT_SERVICES: agent.services.join(" "),
    AGENT_CONFIG: agent.config,
    AGENT_HOME: agent.home,
  });
  return variables + [record, packages, databases, ask].join("\n");
}

/** The further files of the verbs that look at a host or change it. */
function filesOf(agent: PosixAgent, action: Action): Piece[] {
  return [
    ...always(service, systemd),
    { text: plain, when: "[ ! -d /run/systemd/system ]" },
    ...always(agent.script, inspect, work, guard),
    ...ACTION_FILES[action],
    ...(agent.actions?.[action] ?? []),
  ];
}

/** A checkout on Windows may have changed the line ends. */
function joined(pieces: readonly Piece[]): string {
  return pieces
    .map(({ text }) => text)
    .join("\n")
    .replaceAll("\r\n", "\n");
}

/** The script for every verb of an upgrade, without the order's variables that must come before it. */
export function wholePosixScript(agent: PosixAgent): string {
  return joined([...always(basics(agent)), ...filesOf(agent, "upgrade")]);
}

function isQuestion(verb: Verb): boolean {
  return verb !== "inspect" && verb !== "states" && verb !== "start";
}

/** Files that every host needs are joined, since they pack better that way. */
function piecesOf(agent: PosixAgent, verb: Verb, { action = "upgrade" }: Order): Piece[] {
  const files = isQuestion(verb) ? [] : filesOf(agent, action);
  const common = files.filter(({ when }) => !when);
  return [...always(basics(agent), joined(common)), ...files.filter(({ when }) => when)]
    .filter(({ text }) => text !== "")
    .map((piece) => ({ ...piece, text: joined([piece]).replace(COMMENT_LINE, "") }));
}

function variablesOf(verb: Verb, order: Order): string {
  const flag = (isOn: boolean | undefined): string => (isOn ? "yes" : "");
  return assignments({
    RUN: order.run,
    ACTION: order.action ?? "upgrade",
    PROVEN: (order.proven ?? []).join(" "),
    ...(!isQuestion(verb) && {
      TO: order.to,
      DEADLINE: order.deadline,
      ROLLBACK: flag(order.rollback),
      MOVE_PIN: flag(order.movePin),
      SKIP_SALT_PIP: flag(order.skipSaltPip),
      IF_NEEDED: flag(order.ifNeeded),
      ADD_PIP: (order.pip ?? []).join(" "),
    }),
    ...(verb === "start" && {
      VERIFY: order.verify,
      APPLY: order.apply ?? "",
      NEW_ID: flag(order.newId),
      NEW_CONNECTION: flag(order.newConnection),
      ALLOW_BROKEN_HIGHSTATE: flag(order.allowBrokenHighstate),
      EXPIRES: order.expires ?? 0,
      SKEWS: (order.skews ?? []).map(({ identity, seconds }) => `${identity}=${seconds}`).join(" "),
    }),
  });
}

/** One text that needs nothing kept on the host. `more`: further files, which may use all that the action can. */
export function program(agent: PosixAgent, verb: Verb, order: Order, more: readonly string[] = []): string {
  const files = isQuestion(verb) && more.length === 0 ? [] : filesOf(agent, order.action ?? "upgrade");
  return variablesOf(verb, order) + joined([...always(basics(agent)), ...files, ...always(...more)]);
}

/** `start` writes PROGRAM to the host's disk, for the worker and the guard. */
function running(text: string): string {
  return `DAEMON=$1 LIVE=$2\nPROGRAM=${shellWord(text)}\neval "$PROGRAM"`;
}

export function linux(agent: PosixAgent): Platform {
  return {
    name: "linux",
    fits: (host) => host.kernel === "Linux",
    logPath: (run) => `/var/log/belay/${run}.log`,
    script(verb, order) {
      const call = `belay_${verb} </dev/null\n`;
      return {
        command: (daemon, live = "") => `/bin/sh -s ${daemon}${needsLiveWord(verb, order) ? ` ${live}` : ""}`,
        verb,
        text: `${running(program(agent, verb, order))}\n${call}`,
        parts: { order: running(variablesOf(verb, order)), pieces: piecesOf(agent, verb, order), call },
      };
    },
  };
}
