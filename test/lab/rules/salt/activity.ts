import type { Host } from "../../host.ts";
import { poll } from "../../shell.ts";

/** The processes of a host with nothing to do. A Salt job has its id in its title. */
const IDLE =
  /^(\S*systemd\S*|\/sbin\/init|\S*dbus-daemon|\S*atd|sshd:|EventPublisher)( |$)|bin\/salt-(minion|master|api)(?!.*jid=)|<defunct>/;

/** Work that is waiting to start or under way, outside the process table. */
const PENDING = `
  systemctl list-jobs --no-legend || echo systemd is away
  systemctl list-units --no-legend --type=timer --state=active | grep -v tmpfiles
  ! systemctl is-active --quiet atd || atq
  cat /run/systemd/shutdown/scheduled 2>/dev/null; true`;

/** What a host is busy with, a line each. */
export async function activity(host: Host) {
  const processes = await host.attempt(["ps", "-e", "-ww", "-o", "ppid=,args="]);
  if (processes.status !== 0) return ["it is off"];
  // The lab's own commands have their parent outside the host.
  const commands = processes.stdout.split("\n").flatMap((line) => line.match(/^ *[1-9]\d* (.*)/)?.[1] ?? []);
  const busy = commands.filter((command) => !IDLE.test(command));
  if (busy.length > 0) return busy;
  const { stdout, stderr } = await host.attempt(PENDING);
  return (stdout + stderr).split("\n").filter(Boolean);
}

/** Waits until a host has had nothing to do for a few seconds. Gives what it is still busy with if that never comes. */
export async function settle(host: Host, timeout = 420) {
  let busy: string[] = [];
  let quietLooks = 0;
  const quiet = async () => {
    busy = await activity(host);
    quietLooks = busy.length > 0 ? 0 : quietLooks + 1;
    return quietLooks >= 3;
  };
  await poll(quiet, { timeout, interval: 1.5 });
  return busy;
}
