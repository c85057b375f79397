import { ask, type HostScript, type Patience } from "../model/fleet.ts";
import type { Action } from "../model/request.ts";
import type { Inspection } from "../preflight/inspect.ts";
import type { SaltFleet } from "./fleet.ts";

export const FAILOVER_SECONDS = 60;

/** Only the daemon knows which master it has chosen. */
const ECHO =
  "echo {{ opts['master_type'] }} {{ opts['random_master'] or opts['master_shuffle'] }} {{ opts['master'] }}";

const question = (platform: string): HostScript => ({
  command: () => (platform === "windows" ? `cmd.exe /c ${ECHO}` : ECHO),
  text: "",
});

/** A sentence for each minion that a restart may take to another master, where Belay would never hear it again. */
export async function failoverProblems(
  fleet: SaltFleet,
  inspected: readonly Inspection[],
  patience: Patience,
  action: Action,
): Promise<Map<string, string>> {
  const problems = new Map<string, string>();
  const candidates = inspected.filter(({ facts }) => facts.all("master").length > 1);
  for (const platform of new Set(candidates.map((host) => host.platform))) {
    const hosts = candidates.filter((host) => host.platform === platform);
    const ids = hosts.map(({ id }) => id);
    const replies = await ask(fleet, ids, question(platform), patience);
    for (const { id, facts } of hosts) {
      const [type, isRandom, present] = replies.get(id)?.output.trim().split(" ") ?? [];
      const first = facts.first("master");
      if (type !== "failover") continue;
      if (isRandom === "True")
        problems.set(
          id,
          `It picks a master at random at each start, and may not come back to this one: ${action} it over Ansible, or turn random_master off.`,
        );
      else if (present !== first)
        problems.set(
          id,
          `It has failed over to ${present}, and a restart takes it back to ${first}: ${action} it through that master, or over Ansible.`,
        );
    }
  }
  return problems;
}
