import script from "../host/posix/salt.sh";
import saltPip from "../host/posix/salt-pip.sh";
import saltSettings from "../host/posix/salt-settings.sh";
import saltStates from "../host/posix/salt-states.sh";
import { linux, type PosixAgent } from "../host/posix.ts";
import type { Platform } from "../host/protocol.ts";
import { shellWord } from "../host/quote.ts";
import saltPipProgram from "../host/salt-pip.py";
import saltSettingsProgram from "../host/salt-settings.py";
import saltStatesProgram from "../host/salt-states.py";
import windowsScript from "../host/windows/salt.ps1";
import windowsSaltPip from "../host/windows/salt-pip.ps1";
import windowsSaltSettings from "../host/windows/salt-settings.ps1";
import { type WindowsAgent, windows } from "../host/windows.ts";

/** Python without its comments and docstrings, which every minion of the master would be sent. */
function withoutProse(program: string): string {
  return program.replace(/^ *(#.*|"""[\s\S]*?""")\r?\n/gm, "");
}

const SETTINGS = [{ text: `SALT_SETTINGS=${shellWord(withoutProse(saltSettingsProgram))}\n${saltSettings}` }];

export const SALT_ON_LINUX: PosixAgent = {
  script,
  actions: {
    upgrade: [
      { text: [`SALT_STATES=${shellWord(withoutProse(saltStatesProgram))}`, saltStates, saltPip].join("\n") },
      { text: `SALT_PIP=${shellWord(withoutProse(saltPipProgram))}`, when: '[ "$(pip_folders)" ]' },
    ],
    restart: SETTINGS,
    reboot: SETTINGS,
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

const WINDOWS_SETTINGS = `$SaltSettings = @'\n${withoutProse(saltSettingsProgram)}'@\n${windowsSaltSettings}`;

export const SALT_ON_WINDOWS: WindowsAgent = {
  name: "salt",
  script: windowsScript,
  actions: {
    upgrade: `$SaltPip = @'\n${saltPipProgram}'@\n${windowsSaltPip}`,
    restart: WINDOWS_SETTINGS,
    reboot: WINDOWS_SETTINGS,
  },
  product: "^Salt Minion\\b",
  service: "salt-minion",
  megabytes: 800,
};

export const SALT_PLATFORMS: readonly Platform[] = [linux(SALT_ON_LINUX), windows(SALT_ON_WINDOWS)];
