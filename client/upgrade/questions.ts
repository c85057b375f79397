import { type QuickPickItem, window } from "vscode";
import { counted } from "../../server/base/text/words.ts";
import { isVersion } from "../../server/base/versions/version.ts";
import { offeredVersions } from "../../upgrade/index.ts";
import { type Selection, TARGET_TYPES, type Target, type TargetType } from "../../upgrade/model/request.ts";
import type { OfferedVersion } from "../../upgrade/model/run.ts";
import { answer, plain } from "../messages.ts";
import { lookUp, type Place } from "./surroundings.ts";

const TARGET_EXAMPLES: Record<TargetType, string> = {
  glob: "web*",
  list: "web1,web2",
  grain: "os_family:Debian",
  compound: "web* and G@env:stage",
  nodegroup: "frontends",
  pcre: "web[0-9]+",
};

/** One box for both: what is typed is the target, and the row that is picked is its type. */
export function askTarget(): Promise<Target> {
  const pick = window.createQuickPick<QuickPickItem & { label: TargetType }>();
  pick.title = "Which hosts?";
  pick.placeholder = "Type a Salt target, and pick its type";
  pick.ignoreFocusOut = true;
  // Rows that match the typed text would move to the top, and change the type unnoticed.
  Object.assign(pick, { matchOnLabel: false, sortByLabel: false });
  pick.items = TARGET_TYPES.map((label) => ({
    label,
    description: `such as ${TARGET_EXAMPLES[label]}`,
    alwaysShow: true,
  }));
  const picked = new Promise<Target | undefined>((resolve) => {
    pick.onDidAccept(() => {
      const target = pick.value.trim();
      if (target) resolve({ target, targetType: pick.activeItems[0]?.label });
    });
    pick.onDidHide(() => resolve(undefined));
  });
  pick.show();
  return answer(picked).finally(() => pick.dispose());
}

export async function askIfOrchestration(): Promise<boolean> {
  const items = [
    {
      label: "Upgrade to a version",
      detail: "Belay's own upgrade: canaries, waves, and a guard on each host that rolls it back.",
    },
    { label: "Run my own orchestration", detail: "It gets the hosts as pillar minions. No guard is armed.", own: true },
  ];
  return (await answer(window.showQuickPick(items, { title: "What should run?", ignoreFocusOut: true }))).own ?? false;
}

export async function askOfferedVersion(place: Place, selection: Selection): Promise<string> {
  const offered = await lookUp(place, "Asking the hosts for versions", (around) => offeredVersions(selection, around));
  const usable = offered.toSorted((a, b) => Number(a.aboveMaster) - Number(b.aboveMaster));
  const items = usable.map((each) => ({
    label: plain(each.version),
    description: describe(each),
    version: each.version,
  }));
  const other = { label: "Another version…", version: undefined };
  const placeHolder =
    items.length > 0 ? "What the hosts' package sources offer" : "No host that answered is offered any";
  const options = { title: "Which version?", placeHolder, ignoreFocusOut: true };
  const { version } = await answer(window.showQuickPick([...items, other], options));
  return version ?? (await askVersion("The version to upgrade to.", isVersion));
}

/** For an orchestration, which may choose the version itself. */
export async function askExpectedVersion(): Promise<string | undefined> {
  const prompt =
    "The version that the hosts must end on, passed as pillar version. Leave it empty if any new one will do.";
  return (await askVersion(prompt, (text) => text === "" || isVersion(text))) || undefined;
}

/** `known` are the orchestrations of the workspace; the master may have others. */
export async function askOrchestration(known: readonly string[]): Promise<string> {
  const options = { title: "Which orchestration?", ignoreFocusOut: true };
  const other = { label: "Another, by its name on the master…", sls: undefined };
  const items = known.map((sls) => ({ label: plain(sls), sls }));
  const { sls } = items.length > 0 ? await answer(window.showQuickPick([...items, other], options)) : other;
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : "Write it like orch.upgrade");
  return sls ?? (await answer(window.showInputBox({ ...options, prompt: "Its SLS name.", validateInput }))).trim();
}

async function askVersion(prompt: string, isValid: (text: string) => boolean): Promise<string> {
  const validateInput = (text: string): string | undefined =>
    isValid(text.trim()) ? undefined : "Write it like 3008.4";
  const options = { title: "Which version?", prompt, validateInput, ignoreFocusOut: true };
  return (await answer(window.showInputBox(options))).trim();
}

function describe({ offeredTo, runningOn, aboveMaster }: OfferedVersion): string {
  const facts = [
    `offered to ${counted(offeredTo, "host")}`,
    runningOn > 0 && `running on ${runningOn}`,
    aboveMaster && "above the master's version",
  ];
  return facts.filter(Boolean).join(", ");
}
