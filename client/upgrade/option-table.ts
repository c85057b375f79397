import type { Options, UpgradeRequest } from "../../upgrade/model/request.ts";
import { actionOf, deadlineOf, goesWith } from "../../upgrade/model/request.ts";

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
const TIME: Format = {
  pattern: /^(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d/,
  hint: "Write it like 22:00 or 2027-01-15T22:00.",
  read: String,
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
  /** It only decides an exit status. */
  readonly isForTerminal?: boolean;
}

/** Every option of the upgrader needs a line here: it puts the option under Options, in plans, and in messages. */
const TABLE: Record<keyof Options, Omit<Option, "key">> = {
  apply: {
    label: "Apply",
    detail: "SLS names to apply before the restart, once the host has saved its settings.",
    format: TEXT,
    unset: "nothing",
  },
  ifNeeded: { label: "If needed", detail: "Take only the hosts whose system asks for a reboot." },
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
    detail: "A health check to run on each host afterwards. Failing it rolls the host back, except after a reboot.",
    format: TEXT,
    unset: "none",
  },
  maxFailures: { label: "Max failures", detail: "Past this, no further host starts.", format: AMOUNT, unset: "0" },
  deadline: {
    label: "Deadline",
    detail: "Seconds from the start of a host's change to its proof.",
    format: SECONDS,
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
  newConnection: {
    label: "New connection",
    detail: "The minions move: the connection to the master that proves them.",
    format: TEXT,
  },
  newId: {
    label: "New id",
    detail: "The minions are renamed: the id that proves them, in which {id} is the present one.",
    format: TEXT,
  },
  before: {
    label: "Before",
    detail: "A command to run on this machine before each host's turn, with its id in BELAY_HOST.",
    format: TEXT,
  },
  after: {
    label: "After",
    detail: "A command to run on this machine after each host's turn, with BELAY_HOST and BELAY_OUTCOME.",
    format: TEXT,
  },
  notBefore: { label: "Not before", detail: "No host starts before this time, such as 22:00.", format: TIME },
  notAfter: { label: "Not after", detail: "No host starts whose deadline would end after this time.", format: TIME },
  allowOffline: { label: "Allow offline", detail: "Offline hosts don't fail the command.", isForTerminal: true },
};

export const OPTIONS = Object.entries(TABLE).map(([key, option]) => ({ key, ...option })) as readonly Option[];

/** An orchestration makes its own waves, and installs in its own way. */
const FOR_ORCHESTRATIONS: readonly Option["key"][] = ["deadline", "includeMaster", "allowDowngrade"];

export type Kind = Pick<UpgradeRequest, "action" | "orchestration">;

export function optionsFor({ action, orchestration }: Kind): readonly Option[] {
  const fits = ({ key, isForTerminal }: Option): boolean =>
    orchestration === undefined
      ? goesWith(actionOf({ action }), key) && !isForTerminal
      : FOR_ORCHESTRATIONS.includes(key);
  return OPTIONS.filter(fits).map((option) =>
    option.key === "deadline" ? { ...option, unset: `${deadlineOf({ action })} s` } : option,
  );
}

export function shownValue(options: Options, { key, format, unset = "none", isOnByDefault }: Option): string {
  const value = options[key];
  if (!format) return (value ?? isOnByDefault) ? "on" : "off";
  return value === undefined ? unset : `${[value].flat().join(" ")}${format.unit ?? ""}`;
}
