import { window } from "vscode";
import type { OptionKey, UpgradeRequest } from "../../upgrade/model/request.ts";
import { BUILT_IN_ONLY } from "../../upgrade/options.ts";
import { answer, plain } from "../messages.ts";

interface Format {
  readonly pattern: RegExp;
  readonly hint: string;
  read(text: string): string | number;
}

const TEXT: Format = { pattern: /./, hint: "", read: String };
const NUMBER: Format = { pattern: /^\d+$/, hint: "Write a whole number.", read: Number };
const AMOUNT: Format = { pattern: /^\d+%?$/, hint: "Write a number of hosts, or a share such as 10%.", read: String };

/** One with no format is a switch. */
interface Option {
  readonly key: OptionKey;
  readonly label: string;
  readonly detail: string;
  readonly format?: Format;
  readonly isOnByDefault?: boolean;
}

const OPTIONS: readonly Option[] = [
  { key: "canary", label: "Canaries", detail: "How many hosts of each OS and package type go first.", format: NUMBER },
  { key: "canaryTarget", label: "Canary target", detail: "The hosts to use as canaries.", format: TEXT },
  { key: "batch", label: "Batch", detail: "The size of a wave: hosts, or a share.", format: AMOUNT },
  { key: "pause", label: "Pause", detail: "Seconds to wait between waves.", format: NUMBER },
  {
    key: "verify",
    label: "Verify",
    detail: "A command for each upgraded host. Failing it rolls the host back.",
    format: TEXT,
  },
  { key: "maxFailures", label: "Max failures", detail: "Past this, no further host starts.", format: AMOUNT },
  {
    key: "deadline",
    label: "Deadline",
    detail: "Seconds from the start of a host's install to its proof.",
    format: NUMBER,
  },
  { key: "includeMaster", label: "Include master", detail: "Upgrade hosts that run salt-master too, first." },
  { key: "allowDowngrade", label: "Allow downgrade", detail: "Move hosts that run a newer version." },
  { key: "rollback", label: "Rollback", detail: "Put the old packages back if the new fail.", isOnByDefault: true },
];

/** Lets the user change options, one after another, until they ask for the new plan. */
export async function changeOptions(request: UpgradeRequest): Promise<UpgradeRequest> {
  const items = optionsFor(request).map((option) => ({ ...option, option, description: shownValue(request, option) }));
  const done = { label: "$(check) Plan again with these options", option: undefined };
  const { option } = await answer(window.showQuickPick([done, ...items], { title: "Options", ignoreFocusOut: true }));
  if (!option) return request;
  return changeOptions({ ...request, [option.key]: await askValue(request, option) });
}

/** An orchestration makes its own waves, and has no guard to roll back with. */
function optionsFor({ orchestration }: UpgradeRequest): readonly Option[] {
  if (orchestration === undefined) return OPTIONS;
  return OPTIONS.filter(({ key }) => key !== "rollback" && !BUILT_IN_ONLY.includes(key));
}

function shownValue(request: UpgradeRequest, { key, format, isOnByDefault }: Option): string {
  if (format) return plain(String(request[key] ?? "default"));
  return (request[key] ?? isOnByDefault) ? "on" : "off";
}

async function askValue(
  request: UpgradeRequest,
  { key, label, detail, format, isOnByDefault }: Option,
): Promise<unknown> {
  if (!format) return !(request[key] ?? isOnByDefault);
  const text = await answer(
    window.showInputBox({
      title: label,
      prompt: `${detail} Leave it empty for the default.`,
      value: String(request[key] ?? ""),
      validateInput: (typed) => (typed === "" || format.pattern.test(typed) ? undefined : format.hint),
      ignoreFocusOut: true,
    }),
  );
  return text === "" ? undefined : format.read(text);
}
