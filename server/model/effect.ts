/** What a run can depend on. */
export type Lifeline =
  | "salt-minion"
  | "salt-master"
  | "puppet-agent"
  | "puppet-server"
  | "ansible"
  | "ansible-pull"
  | "python"
  | "sshd"
  | "network"
  | "firewall"
  | "host";

/**
 * `upgrade` of the `host` is an upgrade of all its packages.
 * `kill` signals every process of that name, where `stop` addresses the daemon alone.
 * `install` leaves a package that is already there alone; `apt-get install` does not, so that is an `upgrade`.
 */
export type Action =
  | "restart"
  | "reload"
  | "stop"
  | "kill"
  | "start"
  | "disable"
  | "mask"
  | "unmask"
  | "install"
  | "upgrade"
  | "remove"
  | "hold"
  | "reboot";

/**
 * - `inline`: the step waits for it.
 * - `child`: backgrounded, but still in the agent's process group or cgroup (`bg`, `nohup`, `&`).
 * - `scheduled`: another parent runs it (`systemd-run`, `at`, a Windows task, `shutdown +5`).
 */
export type Attachment = "inline" | "child" | "scheduled";

export interface Timing {
  readonly attachment: Attachment;
  /** Seconds between the end of the step and the effect: 0 for at once, and left out where it is not known. */
  readonly delay?: number;
  /** It first waits for the job that started it to end. */
  readonly waitsForJob?: boolean;
  /** What runs a `scheduled` effect. */
  readonly scheduler?: "systemd-run" | "systemd" | "at" | "task" | "shutdown";
  /** Set for a time of day or the next boot, and so unrelated to the run's own length. */
  readonly atClockTime?: boolean;
  /** A Windows task that was created with no account to run as. */
  readonly lacksAccount?: boolean;
  /** The name of the Windows task, in lower case. A later step may start it before its time. */
  readonly task?: string;
}

export type PackageFormat = "deb" | "rpm" | "pip" | "gem" | "bootstrap" | "exe" | "msi" | "chocolatey" | "other";

export interface PackageRequest {
  readonly name: string;
  readonly version?: string;
}

/** What is done to a lifeline, apart from when. */
export interface UntimedEffect {
  readonly lifeline: Lifeline;
  readonly action: Action;
  /** The service or package, as written. */
  readonly name?: string;
  /** Set where the means exists on one kind of system only. */
  readonly platform?: "unix" | "windows";
  readonly format?: PackageFormat;
  /** Every package of the transaction, the lifeline's own among them. */
  readonly packages?: readonly PackageRequest[];
  /** The same command acts on a service that is no lifeline. */
  readonly withOthers?: true;
  /** `name` is one interface or connection of the network, and no service. */
  readonly isLink?: true;
  /** The argument that tells an installer to throw away the agent's configuration and keys. */
  readonly wipesConfig?: string;
}

export interface Effect extends UntimedEffect, Timing {}
