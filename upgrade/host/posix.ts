import aptPins from "./posix/apt-pins.sh";
import ask from "./posix/ask.sh";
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
import record from "./posix/record.sh";
import rpm from "./posix/rpm.sh";
import service from "./posix/service.sh";
import systemd from "./posix/systemd.sh";
import tdnf from "./posix/tdnf.sh";
import work from "./posix/work.sh";
import zypper from "./posix/zypper.sh";
import type { Order, Platform, Verb } from "./protocol.ts";
import { shellWord } from "./quote.ts";

/** Each file defines the functions NAME_VERB. The first manager that holds the agent's package is used. */
const PACKAGE_MANAGERS: Readonly<Record<string, string>> = { deb, rpm: [rpm, dnf, dnf5, tdnf, zypper].join("\n") };

const COMMENT_LINE = /^# .*\n/gm;

export interface PosixAgent {
  /** Defines the functions `agent_*`. */
  readonly script: string;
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

const checksFor = (agent: PosixAgent): string[] => [
  service,
  systemd,
  plain,
  agent.script,
  pins,
  aptPins,
  dnfPins,
  inspect,
];

function joined(agent: PosixAgent, files: readonly string[]): string {
  const variables = assignments({
    PACKAGE_MANAGERS: Object.keys(PACKAGE_MANAGERS).join(" "),
    MANAGER: "",
    AGENT_PACKAGE: agent.package,
    AGENT_PACKAGES: agent.packages.join(" "),
    AGENT_SERVICE: agent.service,
    AGENT_SERVICES: agent.services.join(" "),
    AGENT_CONFIG: agent.config,
    AGENT_HOME: agent.home,
  });
  const texts = new Set([record, packages, ...Object.values(PACKAGE_MANAGERS), ...files]);
  // A checkout on Windows may have changed the line ends.
  return variables + [...texts].join("\n").replaceAll("\r\n", "\n");
}

/** The script for every verb, without the order's variables that must come before it. */
export function wholePosixScript(agent: PosixAgent): string {
  return joined(agent, [...checksFor(agent), work, guard, meddling, ask]);
}

function variablesOf(verb: Verb, order: Order): string {
  return assignments({
    RUN: order.run,
    TO: order.to,
    DEADLINE: order.deadline,
    ROLLBACK: order.rollback ? "yes" : "",
    VERIFY: verb === "start" ? order.verify : "",
    MOVE_PIN: order.movePin ? "yes" : "",
    SKIP_SALT_PIP: order.skipSaltPip ? "yes" : "",
    ...(order.pip && (verb === "inspect" || verb === "start") && { ADD_PIP: order.pip.join(" ") }),
    ...(order.allowBrokenHighstate && verb === "start" && { ALLOW_BROKEN_HIGHSTATE: "yes" }),
    EXPIRES: order.expires ?? 0,
    SKEWS: (order.skews ?? []).map(({ identity, seconds }) => `${identity}=${seconds}`).join(" "),
    PROVEN: (order.proven ?? []).join(" "),
  });
}

/** `more`: further files, which may use all that preflight can. */
export function program(agent: PosixAgent, verb: Verb, order: Order, more: readonly string[] = []): string {
  const checks = checksFor(agent);
  const own =
    verb === "start" ? [...checks, work, guard, meddling] : verb === "inspect" || verb === "states" ? checks : [ask];
  return variablesOf(verb, order) + joined(agent, [...own, ...(more.length > 0 ? checks : []), ...more]);
}

/** `start` writes PROGRAM to the host's disk, for the worker and the guard. */
function calling(verb: Verb, programWord: string): string {
  return `DAEMON=$1\nPROGRAM=${programWord}\neval "$PROGRAM"\nbelay_${verb} </dev/null\n`;
}

export function linux(agent: PosixAgent): Platform {
  return {
    name: "linux",
    fits: (host) => host.kernel === "Linux",
    logPath: (run) => `/var/log/belay/${run}.log`,
    script: (verb, order) => ({
      command: (daemon) => `/bin/sh -s ${daemon}`,
      text: calling(verb, shellWord(program(agent, verb, order))),
      parts: {
        library: wholePosixScript(agent).replace(COMMENT_LINE, ""),
        call: calling(verb, `${shellWord(variablesOf(verb, order))}$LIBRARY`),
      },
    }),
  };
}
