import { counted, someOf } from "../../server/base/text/words.ts";
import { fieldsOf, parseJson } from "../../upgrade/base/json.ts";
import { prepareRescue } from "../../upgrade/index.ts";
import { listedIn } from "../../upgrade/model/fleet.ts";
import { needsRescue } from "../../upgrade/model/report.ts";
import type { RescueRequest } from "../../upgrade/model/rescue.ts";
import { Failure } from "../shared/failure.ts";
import { readText } from "../shared/input.ts";
import { printJson } from "../shared/terminal.ts";
import { widthOf } from "../shared/wrap.ts";
import { failing } from "./failure.ts";
import { Progress } from "./progress.ts";
import { agree } from "./prompts.ts";
import { rescueText } from "./text.ts";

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
    else if (ends.length > 0) process.stdout.write(rescueText(ends, widthOf(process.stdout)));
    if (rescue.resumable)
      progress.say(`To bring the run's report up to date: belay upgrade --resume ${rescue.resumable}`);
    return ends.every(({ outcome }) => outcome === "rescued") ? 0 : 1;
  });
}

function hostsInReport(path: string): string[] {
  const { hosts } = fieldsOf(parseJson(readText(path).text));
  if (!Array.isArray(hosts) || hosts.some((host) => typeof fieldsOf(host).id !== "string"))
    throw new Failure(`${path} is not a report of belay upgrade --format json.`);
  return hosts.filter(needsRescue).map(({ id }) => id);
}
