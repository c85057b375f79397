import type { Installer } from "./installer.ts";

export const TARGET_TYPES = ["glob", "list", "grain", "compound", "nodegroup", "pcre"] as const;
export type TargetType = (typeof TARGET_TYPES)[number];

export const ACTIONS = ["upgrade", "restart", "reboot"] as const;
export type Action = (typeof ACTIONS)[number];

/** To begin a title or a button with. */
export const VERBS: Readonly<Record<Action, string>> = { upgrade: "Upgrade", restart: "Restart", reboot: "Reboot" };

/** A minion with wrong settings is away for as long as its deadline, and a restart needs little of it. */
export const DEFAULT_DEADLINE: Readonly<Record<Action, number>> = { upgrade: 600, restart: 300, reboot: 900 };

export const AGENTS = ["salt", "puppet"] as const;
export type Agent = (typeof AGENTS)[number];

export interface Target {
  /** An expression, or exact ids. */
  readonly target: string | readonly string[];
  /** `glob` if left out. Ids are always a `list`. */
  readonly targetType?: TargetType;
}

export interface Selection extends Target {
  /** A name from belay.yaml. If left out: Salt's commands on this machine. */
  readonly connection?: string;
  /** `salt` if left out. */
  readonly agent?: Agent;
}

/** A number of hosts (`5`), or a share of those to be upgraded (`10%`). */
export type Amount = string;

/** An upgrade needs `to`, `orchestration` or `rollbackOf`. docs/upgrade.md and the pages beside it explain the options. */
export interface UpgradeRequest extends Selection {
  /** `upgrade` if left out. */
  readonly action?: Action;
  /** The run whose upgraded hosts go back, each to its own earlier version. */
  readonly rollbackOf?: string;
  /** The run whose unfinished hosts these are. */
  readonly retryOf?: string;
  /** For a restart: SLS names to apply first, separated by commas. */
  readonly apply?: string;
  /** The connection over which the hosts answer afterwards, and their id there, in which `{id}` is the present one. */
  readonly newConnection?: string;
  readonly newId?: string;
  readonly ifNeeded?: boolean;
  readonly to?: string;
  /** The SLS name of the user's own orchestration. */
  readonly orchestration?: string;
  /** The path of the user's own Ansible playbook, which runs once for each hop. */
  readonly playbook?: string;
  readonly pillar?: Readonly<Record<string, unknown>>;
  readonly canary?: number;
  readonly canaryTarget?: string;
  readonly batch?: Amount;
  readonly pause?: number;
  readonly verify?: string;
  readonly maxFailures?: Amount;
  readonly deadline?: number;
  readonly allowDowngrade?: boolean;
  /** True if left out. */
  readonly rollback?: boolean;
  readonly includeMaster?: boolean;
  /** Moves an apt pin, a repo section or a versionlock that keeps the target out. */
  readonly movePin?: boolean;
  /** Leaves out the salt-pip packages where the bundled Python changes. */
  readonly skipSaltPip?: boolean;
  /** Requirements such as `saltext-mysql==1.0.0`, to install for the new Salt. */
  readonly pip?: readonly string[];
  /** Takes hosts whose highstate needs what the target lacks, and leaves the highstate out of the proof. */
  readonly allowBrokenHighstate?: boolean;
  /** Takes hosts whose highstate would move Salt to another version. */
  readonly allowVersionConflict?: boolean;
  /** Commands for the operator's machine, around each host's turn. They never come from a settings file. */
  readonly before?: string;
  readonly after?: string;
  /** As they were typed. In a plan they are whole times, with their offset from UTC. */
  readonly notBefore?: string;
  readonly notAfter?: string;
  readonly allowOffline?: boolean;
  /** Always taken from belay.yaml. The plan keeps them, so that a resumed run installs the same. */
  readonly installers?: readonly Installer[];
}

export type OptionKey = keyof UpgradeRequest;

/** These say what runs, and where. Every other key is an option that tunes how. */
const SUBJECT = [
  "action",
  "rollbackOf",
  "retryOf",
  "target",
  "targetType",
  "connection",
  "agent",
  "to",
  "orchestration",
  "playbook",
  "pillar",
  "installers",
] as const satisfies OptionKey[];

export type Options = Omit<UpgradeRequest, (typeof SUBJECT)[number]>;

/** What only one action takes. All the rest goes with each. */
const OWN_KEYS: Readonly<Record<Action, readonly OptionKey[]>> = {
  upgrade: [
    "to",
    "orchestration",
    "playbook",
    "pillar",
    "rollbackOf",
    "allowDowngrade",
    "rollback",
    "includeMaster",
    "movePin",
    "skipSaltPip",
    "pip",
    "allowBrokenHighstate",
    "allowVersionConflict",
  ],
  restart: ["apply", "newConnection", "newId"],
  reboot: ["ifNeeded"],
};

export function actionOf({ action = "upgrade" }: { readonly action?: Action }): Action {
  return action;
}

export function deadlineOf(request: Pick<UpgradeRequest, "deadline" | "action">): number {
  return request.deadline ?? DEFAULT_DEADLINE[actionOf(request)];
}

export function goesWith(action: Action, key: OptionKey): boolean {
  return ACTIONS.every((other) => other === action || !OWN_KEYS[other].includes(key));
}

/** The options that a request gives. */
export function optionsOf(request: UpgradeRequest): Options {
  const isGiven = ([key, value]: [string, unknown]): boolean =>
    !SUBJECT.some((each) => each === key) && value !== undefined && !(key === "rollback" && value === true);
  return Object.fromEntries(Object.entries(request).filter(isGiven));
}

/** An option's name in sentences, journals and reports, such as `--max-failures`. The editor puts its own in its place. */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
