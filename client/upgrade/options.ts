import { window } from "vscode";
import type { UpgradeRequest } from "../../upgrade/model/request.ts";
import { answer, plain } from "../messages.ts";
import { type Option, optionsFor, shownValue } from "./option-table.ts";

/** Lets the user change options, one after another, until they ask for the new plan. */
export async function changeOptions(request: UpgradeRequest): Promise<UpgradeRequest> {
  const items = optionsFor(request).map((option) => ({
    ...option,
    option,
    description: plain(shownValue(request, option)),
  }));
  const done = { label: "$(check) Plan again with these options", option: undefined };
  const { option } = await answer(window.showQuickPick([done, ...items], { title: "Options", ignoreFocusOut: true }));
  if (!option) return request;
  return changeOptions({ ...request, [option.key]: await askValue(request, option) });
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
