import script from "../host/posix/salt.sh";
import { linux } from "../host/posix.ts";
import type { Platform } from "../host/protocol.ts";

export const SALT_PLATFORMS: readonly Platform[] = [
  linux({
    script,
    package: "salt-minion",
    service: "salt-minion",
    packages: [
      "salt-common",
      "salt",
      "salt-minion",
      "salt-master",
      "salt-syndic",
      "salt-api",
      "salt-ssh",
      "salt-cloud",
      "salt-dbg",
    ],
    services: ["salt-master", "salt-syndic", "salt-api", "salt-minion"],
    config: "/etc/salt",
    home: "/opt/saltstack/salt",
  }),
];
