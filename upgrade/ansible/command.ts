import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { causeOf } from "../../server/disk/files.ts";
import { childEnvironment, lastLine, notOnPath } from "../local/process.ts";
import type { AnsibleConnection } from "../model/connection.ts";
import { stopIfCancelled, UpgradeError } from "../model/error.ts";

/** By default Ansible only warns of an inventory that it can't read, and goes on with the rest. */
const SETTINGS = {
  ANSIBLE_INVENTORY_UNPARSED_FAILED: "1",
  ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: "1",
  ANSIBLE_RETRY_FILES_ENABLED: "0",
  ANSIBLE_NOCOLOR: "1",
  ANSIBLE_FORCE_COLOR: "0",
  ANSIBLE_NOCOWS: "1",
};

/** Starts one of Ansible's programs in a session of its own, where Ctrl-C doesn't reach it and it can't prompt. */
export async function startAnsible(
  { folder, inventory }: AnsibleConnection,
  [program = "", ...words]: readonly string[],
  stdio: StdioOptions,
  variables: Readonly<Record<string, string>> = {},
): Promise<ChildProcess> {
  const child = spawn(program, [...(inventory === undefined ? [] : [`--inventory=${inventory}`]), ...words], {
    cwd: folder,
    env: { ...childEnvironment(), ...SETTINGS, ...variables },
    stdio,
    detached: true,
  });
  await once(child, "spawn").catch((error: NodeJS.ErrnoException) => {
    throw new UpgradeError(
      error.code === "ENOENT"
        ? `${notOnPath(program)} It comes with ansible-core.`
        : `Can't run ${program}: ${causeOf(error)}.`,
    );
  });
  return child;
}

/** The hosts that a command names when it is given `--list-hosts`. It connects to none. */
export async function listHosts(
  connection: AnsibleConnection,
  [program = "", ...words]: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const child = await startAnsible(connection, [program, "--list-hosts", ...words], ["ignore", "pipe", "pipe"]);
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout ? text(child.stdout) : "",
    child.stderr ? text(child.stderr) : "",
    once(child, "close"),
  ]);
  stopIfCancelled(signal);
  if (status !== 0) throw new UpgradeError(`Ansible stopped: ${complaintIn(stderr)}`);
  const lists = [...stdout.matchAll(/^( +)hosts \(\d+\):\n((?:\1 +\S.*\n)*)/gm)];
  return [...new Set(lists.flatMap(([, , names = ""]) => names.split("\n").flatMap((name) => name.trim() || [])))];
}

/** Ansible's own error in what it printed, with the place that it names. */
export function complaintIn(output: string): string {
  const error = /^(?:ERROR[!:]|\[ERROR\]:) ([\s\S]*?)(?:\n\n|(?![\s\S]))/m.exec(output)?.[1];
  const place = /The error appears to be in '(.*)': line (\d+)|^Origin: (.*?):(\d+)/m.exec(output)?.slice(1);
  const where = place ? ` (${place.filter(Boolean).join(":")})` : "";
  return error ? `${error.replace(/\s+/g, " ").trim().slice(0, 400)}${where}` : lastLine(output);
}
