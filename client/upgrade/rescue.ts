import { ProgressLocation, window } from "vscode";
import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { listConnections, prepareRescue } from "../../upgrade/index.ts";
import type { Plan } from "../../upgrade/model/plan.ts";
import type { PreparedRescue, RescuedHost } from "../../upgrade/model/rescue.ts";
import { answer, plain } from "../views/messages.ts";
import { addressOf } from "./run-state.ts";
import type { Place } from "./surroundings.ts";

/** Asks once, then repairs these hosts of a plan over Ansible. `onStart` hears when the first of them is reached. */
export async function rescueHosts(
  { folder }: Place,
  { request: { agent } }: Plan,
  hosts: readonly string[],
  onStart: () => void,
): Promise<readonly RescuedHost[]> {
  let report: (message: string) => void = () => {};
  const rescue = prepareRescue(
    { hosts, agent, connection: await chooseAnsibleConnection(folder) },
    { folder, onEvent: (event) => void (event.type === "progress" && report(plain(event.message))) },
  );
  await confirm(rescue);
  onStart();
  // A repair that is cut short would leave the host worse off, so it can't be cancelled.
  return await window.withProgress({ title: "Rescuing", location: ProgressLocation.Notification }, (progress) => {
    report = (message) => progress.report({ message });
    return rescue.start();
  });
}

/** `undefined` where there is no choice. */
async function chooseAnsibleConnection(folder: string): Promise<string | undefined> {
  const items = listConnections({ folder })
    .filter(({ via }) => via === "ansible")
    .map((each) => ({ label: plain(each.name), description: plain(addressOf(each)), name: each.name }));
  if (items.length < 2) return undefined;
  return (await answer(window.showQuickPick(items, { title: "Reach them through", ignoreFocusOut: true }))).name;
}

async function confirm({ hosts, agent, connection }: PreparedRescue): Promise<void> {
  const question = `Repair the packages and restart the ${agent} agent of ${counted(hosts.length, "host")}?`;
  const detail = printable(`Over ${connection.name} (${addressOf(connection)}): ${someOf(hosts, 20)}`);
  await answer(window.showWarningMessage(question, { modal: true, detail }, "Rescue"));
}
