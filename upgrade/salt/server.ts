import { inRange } from "../../server/base/versions/range.ts";
import { compareVersions, isVersion } from "../../server/base/versions/version.ts";
import { lastLine } from "../local/process.ts";
import { UpgradeError } from "../model/error.ts";
import type { SaltFleet } from "./fleet.ts";
import { setting } from "./jobs.ts";

/** Minions that sign in with protocol 2, and masters that refuse them unless told otherwise. */
const OLD_PROTOCOL = "<3006.12 || >=3007.0 <3007.4";
const REFUSES_BY_DEFAULT = ">=3006.17 <3007.0 || >=3007.9";
const PRESENT_PROTOCOL = 3;

export async function masterVersion(fleet: SaltFleet): Promise<string> {
  const version = await fleet.master.runner({ function: "salt.cmd", words: ["test.version"] });
  if (typeof version === "string" && isVersion(version)) return version;
  throw new UpgradeError(
    `The master did not say its version: ${lastLine(typeof version === "string" ? version : JSON.stringify(version ?? null))}`,
  );
}

export function belowTarget(master: string, to: string | undefined): string | undefined {
  if (!(compareVersions(master, to ?? "") < 0)) return undefined;
  return `The master runs ${master}, and minions must not be newer: upgrade it to ${to} first, or target its host too and pass --include-master.`;
}

export function speaksOldProtocol(version: string): boolean {
  return inRange(version, OLD_PROTOCOL);
}

export function mayRefuseOldProtocol(version: string): boolean {
  return inRange(version, REFUSES_BY_DEFAULT);
}

/** Whether a master of this version, with the settings that it has now, locks out minions on the old protocol. */
export async function refusesOldProtocol(fleet: SaltFleet, version: string): Promise<boolean> {
  if (!mayRefuseOldProtocol(version)) return false;
  const floor = await setting(fleet.master, "minimum_auth_version");
  return typeof floor !== "number" || floor >= PRESENT_PROTOCOL;
}
