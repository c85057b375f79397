import type { UpgradeError } from "../../upgrade/model/error.ts";
import type { Options } from "../../upgrade/model/request.ts";
import { plain } from "../views/messages.ts";
import { type Kind, OPTIONS, type Option, optionsFor, shownValue } from "./option-table.ts";
import { type Frame, input, pick, unlessLeft } from "./prompts.ts";
import { optionNamedIn } from "./wording.ts";

/** The option that has to change for a plan to be made, if an option is at fault. */
export function optionAtFault({ about, message }: UpgradeError): Option | undefined {
  return about === undefined ? optionNamedIn(message) : OPTIONS.find(({ key }) => key === about);
}

/**
 * Lets the user change options, one after another, until they ask for the plan. `onChange` hears of each at once,
 * so that Escape loses none.
 */
export async function changeOptions(
  frame: Frame,
  request: Options & Kind,
  onChange: (change: Options) => void,
  atFault?: Option,
): Promise<void> {
  const rows = optionsFor(request).map((option) => ({
    label: option.label,
    description: plain(shownValue(request, option)),
    detail: option.detail,
    option,
  }));
  const done = { label: "$(check) Plan with these options", option: undefined };
  const active = rows.find(({ option }) => option.key === atFault?.key);
  const { option } = await pick<(typeof rows)[number] | typeof done>(frame, {
    title: "Options",
    items: [done, ...rows],
    active,
  });
  if (!option) return;
  const change = await askValue(request, option);
  if (!change) return changeOptions(frame, request, onChange, option);
  onChange(change);
  return changeOptions({ ...frame, problem: undefined }, { ...request, ...change }, onChange);
}

async function askValue(options: Options, option: Option): Promise<Options | undefined> {
  const { key, label, detail, format, isOnByDefault = false } = option;
  if (!format) return { [key]: (options[key] ?? isOnByDefault) === isOnByDefault ? !isOnByDefault : undefined };
  const text = await unlessLeft(
    input(
      { canGoBack: true },
      {
        title: label,
        prompt: `${detail} Leave it empty for the default.`,
        value: [options[key] ?? ""].flat().join(" "),
        check: (typed) => (typed === "" || format.pattern.test(typed) ? undefined : format.hint),
      },
    ),
  );
  return text === undefined ? undefined : { [key]: text === "" ? undefined : format.read(text) };
}
