import type { Platform } from "../host/protocol.ts";
import { UpgradeError } from "../model/error.ts";
import type { Fleet } from "../model/fleet.ts";
import type { PlannedHost } from "../model/plan.ts";

/** A fleet, and the host scripts that can be sent to it. */
export interface Reach {
  readonly fleet: Fleet;
  readonly platforms: readonly Platform[];
}

export function platformOf(host: PlannedHost, { platforms }: Reach): Platform {
  const platform = platforms.find(({ name }) => name === host.platform);
  if (!platform) throw new UpgradeError(`This Belay has no host script for "${host.platform}".`);
  return platform;
}
