import type { Options, UpgradeRequest } from "../../upgrade/model/request.ts";
import { deadlineOf } from "../../upgrade/rollout/options.ts";

interface Format {
  readonly pattern: RegExp;
  readonly hint: string;
  readonly unit?: string;
  read(text: string): string | number | string[];
}

const TEXT: Format = { pattern: /\S/, hint: "", read: String };
const NUMBER: Format = { pattern: /^\d{1,9}$/, hint: "Write a whole number.", read: Number };
const SECONDS: Format = { ...NUMBER, unit: " s" };
const WORDS: Format = {
  ...TEXT,
  read: (text) =>
    text
      .trim()
      .split(/\s+|,\s*(?=[a-z])(?![^[]*\])/i)
      .filter(Boolean),
};
const AMOUNT: Format = {
  pattern: /^(\d{1,9}|(\d{1,2}(\.\d+)?|100)%)$/,
  hint: "Write a number of hosts, or a share such as 10%.",
  read: String,
};

/** One with no format is a switch. */
export interface Option {
  readonly key: keyof Options;
  readonly label: string;
  readonly detail: string;
  readonly format?: Format;
  /** What holds if it isn't set, for one with a format. */
  readonly unset?: string;
  readonly isOnByDefault?: boolean;
}

/** Every option of the upgrader needs a line here: it puts the option under Options, in plans, and in messages. */
const TABLE: Record<keyof Options, Omit<Option, "key">> = {
  canary: {
    label: "Canaries",
    detail: "How many hosts of each OS and package type go first.",
    format: NUMBER,
    unset: "1",
  },
  canaryTarget: { label: "Canary target", detail: "The hosts to use as canaries.", format: TEXT },
  batch: { label: "Batch", detail: "The size of a wave: hosts, or a share.", format: AMOUNT, unset: "10% (5 to 100)" },
  pause: { label: "Pause", detail: "Seconds to wait between waves.", format: SECONDS },
  verify: {
    label: "Verify",
    detail: "A health check for each upgraded host. Failing it rolls the host back.",
    format: TEXT,
    unset: "none",
  },
  maxFailures: { label: "Max failures", detail: "Past this, no further host starts.", format: AMOUNT, unset: "0" },
  deadline: {
    label: "Deadline",
    detail: "Seconds from the start of a host's install to its proof.",
    format: SECONDS,
    unset: `${deadlineOf({})} s`,
  },
  includeMaster: { label: "Include master", detail: "Upgrade hosts that run salt-master too, first." },
  allowDowngrade: { label: "Allow downgrade", detail: "Move hosts that run a newer version." },
  rollback: { label: "Rollback", detail: "Put the old packages back if the new fail.", isOnByDefault: true },
  movePin: {
    label: "Move pin",
    detail: "Move an apt pin or a repo section that keeps the target out. A rollback puts it back.",
  },
  skipSaltPip: {
    label: "Skip salt-pip",
    detail: "Leave out the salt-pip packages where the bundled Python changes, for hosts with no index.",
  },
  pip: {
    label: "Pip packages",
    detail: "Extensions and libraries to install for the new Salt, separated by spaces.",
    format: WORDS,
  },
  allowBrokenHighstate: {
    label: "Allow broken highstate",
    detail: "Take hosts whose highstate won't work on the new version, and don't roll them back for it.",
  },
  allowVersionConflict: {
    label: "Allow version conflict",
    detail: "Take hosts whose highstate would move Salt to another version.",
  },
};

export const OPTIONS = Object.entries(TABLE).map(([key, option]) => ({ key, ...option })) as readonly Option[];

/** An orchestration makes its own waves, and installs in its own way. */
const FOR_ORCHESTRATIONS: readonly Option["key"][] = ["deadline", "includeMaster", "allowDowngrade"];

export function optionsFor({ orchestration }: Pick<UpgradeRequest, "orchestration">): readonly Option[] {
  if (orchestration === undefined) return OPTIONS;
  return OPTIONS.filter(({ key }) => FOR_ORCHESTRATIONS.includes(key));
}

export function shownValue(options: Options, { key, format, unset = "none", isOnByDefault }: Option): string {
  const value = options[key];
  if (!format) return (value ?? isOnByDefault) ? "on" : "off";
  return value === undefined ? unset : `${[value].flat().join(" ")}${format.unit ?? ""}`;
}
