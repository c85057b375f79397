import type { Refusal } from "../../model/fix.ts";

export const COMMAND_VARIES: Refusal = {
  reason: "The command comes from a caller or differs between branches, so an edit could change another command too.",
};

export const COMMAND_UNEDITABLE: Refusal = {
  reason: "Belay can't edit the command safely in the way that it is written.",
};
