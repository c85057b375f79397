// What each known program does when it is called. A file holds one family of programs, and this one lists the families.

import type { KnownPrograms, Program, Programs } from "../shell/call.ts";
import type { Dialect } from "../words/command.ts";
import { BUILT_INS } from "./built-ins.ts";
import { INSTALLERS, runInstaller } from "./installers.ts";
import { NETWORK } from "./network.ts";
import { OUTPUTS } from "./outputs.ts";
import { packageManagers } from "./packages.ts";
import { POWER } from "./power.ts";
import { PROCESSES } from "./processes.ts";
import { SALT } from "./salt.ts";
import { SCHEDULERS } from "./schedulers.ts";
import { serviceManagers } from "./services.ts";
import { SHELLS } from "./shells.ts";
import { TASKS } from "./tasks.ts";
import { WAITS } from "./waits.ts";
import { wrappers } from "./wrappers.ts";

let programs: Map<string, Program> | undefined;

function tables(): Programs[] {
  const fromRows = [wrappers(), serviceManagers(), packageManagers()];
  return [
    ...fromRows,
    BUILT_INS,
    SHELLS,
    SCHEDULERS,
    TASKS,
    WAITS,
    OUTPUTS,
    PROCESSES,
    POWER,
    NETWORK,
    INSTALLERS,
    SALT,
  ];
}

/** A name that means something else in one dialect is listed as `cmd:start`. Version numbers (`pip3.11`) don't count. */
function programNamed(name: string, dialect: Dialect): Program | undefined {
  programs ??= new Map(
    tables()
      .flatMap((table) => Object.entries(table))
      .flatMap(([names, program]) => names.split(" ").map((each) => [each, program] as const)),
  );
  return programs.get(`${dialect}:${name}`) ?? programs.get(name) ?? programs.get(name.replace(/-?\d[\d.]{0,8}$/, ""));
}

export const KNOWN_PROGRAMS: KnownPrograms = { named: programNamed, runFile: runInstaller };
