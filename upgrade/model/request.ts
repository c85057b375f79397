import type { Installer } from "./installer.ts";

export const TARGET_TYPES = ["glob", "list", "grain", "compound", "nodegroup", "pcre"] as const;
export type TargetType = (typeof TARGET_TYPES)[number];

export const ACTIONS = ["upgrade", "restart", "reboot"] as const;
export type Action = (typeof ACTIONS)[number];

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

/** Needs `to`, `orchestration` or both. docs/upgrade.md explains the options. */
export interface UpgradeRequest extends Selection {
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
  /** Always taken from belay.yaml. The plan keeps them, so that a resumed run installs the same. */
  readonly installers?: readonly Installer[];
}

export type OptionKey = keyof UpgradeRequest;

/** These say what runs, and where. Every other key is an option that tunes how. */
const SUBJECT = [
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
