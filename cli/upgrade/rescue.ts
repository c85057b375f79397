import { readFileSync } from "node:fs";
import { causeOf } from "../../server/disk/files.ts";
import { counted, printable, someOf } from "../../server/text/words.ts";
import { fieldsOf } from "../../upgrade/collections.ts";
import { parseJson } from "../../upgrade/connections/master.ts";
import { listedIn } from "../../upgrade/fleet.ts";
import { needsRescue, prepareRescue } from "../../upgrade/index.ts";
import type { RescuedHost, RescueRequest } from "../../upgrade/model/rescue.ts";
import { Failure } from "../failure.ts";
import { colors, printJson } from "../terminal.ts";
import { failing } from "./failure.ts";
import { Progress } from "./progress.ts";
import { aligned } from "./text.ts";
import { agree } from "./upgrade.ts";

interface RescueFlags extends Pick<RescueRequest, "connection" | "agent"> {
  readonly report?: string;
  readonly hosts?: string;
  readonly config?: string;
  readonly yes?: boolean;
  readonly format: "text" | "json";
}

export function rescueHosts(run: string | undefined, flags: RescueFlags): Promise<number> {
  return failing(async () => {
    const { report, connection, agent, config } = flags;
    if (report !== undefined && (run !== undefined || flags.hosts !== undefined))
      throw new Failure("--report names the hosts itself, so it goes with neither a run nor --hosts.");
    const listed = flags.hosts === undefined ? undefined : listedIn({ target: flags.hosts, targetType: "list" });
    if (listed?.length === 0) throw new Failure("--hosts names no host.");
    const hosts = report === undefined ? listed : hostsInReport(report);
    const progress = new Progress();
    const surroundings = { folder: process.cwd(), config, onEvent: progress.onEvent };
    const rescue = prepareRescue({ run, hosts, connection, agent }, surroundings);
    if (rescue.hosts.length === 0) progress.say("No host is offline or lost.");
    else {
      const where = `over ${rescue.connection.name}: ${someOf(rescue.hosts, 20)}`;
      progress.say(
        `Repair the packages and restart the ${rescue.agent} agent of ${counted(rescue.hosts.length, "host")} ${where}.`,
      );
      if (!flags.yes) await agree("Start?");
    }
    const ends = await rescue.start();
    if (flags.format === "json") printJson({ hosts: ends });
    else if (ends.length > 0) process.stdout.write(rescueText(ends));
    if (rescue.resumable)
      progress.say(`To bring the run's report up to date: belay upgrade --resume ${rescue.resumable}`);
    return ends.every(({ outcome }) => outcome === "rescued") ? 0 : 1;
  });
}

function hostsInReport(path: string): string[] {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new Failure(`Can't read ${path}: ${causeOf(error)}.`);
  }
  const { hosts } = fieldsOf(parseJson(text.trim()));
  if (!Array.isArray(hosts) || hosts.some((host) => typeof fieldsOf(host).id !== "string"))
    throw new Failure(`${path} is not a report of belay upgrade --format json.`);
  return hosts.filter(needsRescue).map(({ id }) => id);
}

function rescueText(hosts: readonly RescuedHost[]): string {
  const cells = hosts.map(({ id, running, outcome, reason }) => [id, running ?? "-", outcome, reason].map(printable));
  const [header = [], ...rows] = aligned([["HOST", "RUNNING", "OUTCOME", "REASON"], ...cells]);
  const lines = rows.map(([id, running, outcome = "", reason]) =>
    [id, running, (outcome.startsWith("rescued") ? colors.green : colors.red)(outcome), reason].join("  "),
  );
  return `${[colors.bold(header.join("  ")), ...lines].join("\n")}\n`;
}
