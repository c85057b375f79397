import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { groupBy } from "../../upgrade/base/collections.ts";
import { statusOf } from "../../upgrade/index.ts";
import type { Selection } from "../../upgrade/model/request.ts";
import type { FleetStatus } from "../../upgrade/model/status.ts";
import { print, printJson } from "../shared/terminal.ts";
import { fitted, widthOf } from "../shared/wrap.ts";
import { failing } from "./failure.ts";
import { Progress } from "./progress.ts";
import { terminalSurroundings } from "./surroundings.ts";

const IDS_SHOWN = 40;

interface StatusFlags extends Omit<Selection, "target"> {
  readonly config?: string;
  readonly allowOffline?: boolean;
  readonly format: "text" | "json";
}

export function printStatus(
  target: string,
  { config, allowOffline, format, ...selection }: StatusFlags,
): Promise<number> {
  return failing(async () => {
    const status = await statusOf({ ...selection, target }, terminalSurroundings(config, new Progress()));
    if (format === "json") printJson(status);
    else print(fitted(linesOf(status).map(printable), widthOf(process.stdout)));
    return status.incomplete === null && (allowOffline || status.down.length === 0) ? 0 : 1;
  });
}

function linesOf({ versions, down, awaitingRestart, gates, incomplete }: FleetStatus): string[] {
  const group = (title: string, ids: readonly string[], sentence = ""): string[] => [
    `${title}: ${counted(ids.length, "host")}${sentence && `. ${sentence}`}`,
    `  ${someOf(ids, IDS_SHOWN)}`,
  ];
  const idsOf = (hosts: readonly { readonly id: string }[]): string[] => hosts.map(({ id }) => id);
  return [
    ...versions.flatMap(({ version, hosts }) => group(version, hosts)),
    ...[...groupBy(down, ({ reason }) => reason)].flatMap(([reason, hosts]) => group("Down", idsOf(hosts), reason)),
    ...[...groupBy(awaitingRestart, ({ installed }) => installed)].flatMap(([installed, hosts]) =>
      group(`${installed} is installed, but not yet running`, idsOf(hosts)),
    ),
    ...gates.flatMap(({ id, reason, fixedIn = [], hosts }) =>
      group(`Gate ${id}`, hosts, `${reason}${fixedIn.length > 0 ? ` Fixed in ${fixedIn.join(", ")}.` : ""}`),
    ),
    ...(incomplete ? [`The target may hold more hosts. ${incomplete.reason}`] : []),
  ];
}
