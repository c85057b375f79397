// What fixes write. Each file of this folder is the recipe for one kind of finding, or a part that recipes share, and
// makes its changes through ../edit. These are their commands. The lab runs each of the Unix ones on real minions.

/**
 * For a background command, whose parent is the job. The wait is bounded, since with `multiprocessing: False` the parent
 * is the daemon. Output is dropped first: once the job is gone, a write to its pipe would kill the shell.
 */
export const AFTER_JOB = "exec >/dev/null 2>&1; for i in $(seq 3600); do kill -0 $PPID || break; sleep 1; done";

/** The same inside the double quotes of `systemd-run … sh -c`, where the state's own shell fills in the job's pid. */
export const AFTER_JOB_IN_UNIT = "timeout 3600 tail --pid=$PPID -f /dev/null";

export const AFTER_JOB_IN_POWERSHELL =
  "for ($i = 0; $i -lt 720; $i++) { if (-not (salt-call --local --out=json saltutil.running | Out-String | ConvertFrom-Json).local) { break }; Start-Sleep 5 }";

/** On macOS, Salt's own restart is a stop and then a start, and the minion's children die with the stop. */
export const RESTART_ON_MAC = "launchctl kickstart -k system/com.saltstack.salt.minion";

/**
 * The arguments of a `module` state that starts a command in the background. Salt's output shows a state's name, which
 * for a `cmd` state is all of its command. This style of `module.run` is the one that old minions know too.
 */
export function backgroundCall(command: readonly string[]): string[] {
  return ["- name: cmd.run_bg", ...command, "- python_shell: True"];
}

/** The daemons whose restart or upgrade a fix detaches. */
export type Daemon = "salt-minion" | "salt-master";

export const DAEMON_NAMES: Readonly<Record<Daemon, string>> = { "salt-minion": "minion", "salt-master": "master" };

/**
 * Keeps a restart out of an upgrade that the same run has started. The answer is read, since old releases of systemd
 * succeed when a pattern matches no unit.
 */
export const AFTER_UPGRADE = "while systemctl is-active 'belay-upgrade-*' | grep -qx active; do sleep 5; done";

/** A master needs a moment to pass the job's return on to whoever asked. */
export const PAUSES: Readonly<Record<Daemon, readonly string[]>> = { "salt-minion": [], "salt-master": ["sleep 5"] };
