import script from "../host/posix/salt.sh";
import saltPip from "../host/posix/salt-pip.sh";
import saltStates from "../host/posix/salt-states.sh";
import { linux, type PosixAgent } from "../host/posix.ts";
import type { Platform } from "../host/protocol.ts";
import { shellWord } from "../host/quote.ts";
import saltPipProgram from "../host/salt-pip.py";
import saltStatesProgram from "../host/salt-states.py";
import windowsScript from "../host/windows/salt.ps1";
import windowsSaltPip from "../host/windows/salt-pip.ps1";
import { type WindowsAgent, windows } from "../host/windows.ts";

/** Python without its comments and docstrings, which every minion of the master would be sent. */
function withoutProse(program: string): string {
  return program.replace(/^ *(#.*|"""[\s\S]*?""")\r?\n/gm, "");
}

export const SALT_ON_LINUX: PosixAgent = {
  script,
  actions: {
    upgrade: [
      { text: [`SALT_STATES=${shellWord(withoutProse(saltStatesProgram))}`, saltStates, saltPip].join("\n") },
      { text: `SALT_PIP=${shellWord(withoutProse(saltPipProgram))}`, when: '[ "$(pip_folders)" ]' },
    ],
  },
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
};

export const SALT_ON_WINDOWS: WindowsAgent = {
  name: "salt",
  script: windowsScript,
  checks: `$SaltPip = @'\n${saltPipProgram}'@\n${windowsSaltPip}`,
  product: "^Salt Minion\\b",
  service: "salt-minion",
  megabytes: 800,
};

export const SALT_PLATFORMS: readonly Platform[] = [linux(SALT_ON_LINUX), windows(SALT_ON_WINDOWS)];
