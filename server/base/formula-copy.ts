// A copy of Belay's upgrade formula in a user's file root. Its checksums tell what Belay wrote from what the user edited.

import { createHash } from "node:crypto";
import { compareVersions } from "./versions/version.ts";

export const FORMULA = "salt_upgrade";
export const SETTINGS_FILE = "settings.yaml";
const CHECKSUMS_FILE = "checksums.json";

type Texts = Readonly<Record<string, string>>;

interface Checksums {
  /** The release of Belay that wrote the copy. */
  readonly belay: string;
  readonly sha256: Texts;
}

/** Git may change the line ends, which is no edit. */
function checksumOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
}

/** The settings are the user's from the start, and so have no checksum. */
export function withChecksums(belay: string, files: Texts): Record<string, string> {
  const own = Object.entries(files).filter(([name]) => name !== SETTINGS_FILE);
  const checksums: Checksums = {
    belay,
    sha256: Object.fromEntries(own.map(([name, text]) => [name, checksumOf(text)])),
  };
  return { ...files, [CHECKSUMS_FILE]: `${JSON.stringify(checksums, null, 2)}\n` };
}

function checksumsIn(text: string | undefined): Partial<Checksums> {
  try {
    return JSON.parse(text ?? "") ?? {};
  } catch {
    return {};
  }
}

export interface Refresh {
  /** The files that are missing or out of date, with their new texts. Settings that are there stay. */
  readonly texts: ReadonlyMap<string, string>;
  /** One of those that holds something that Belay did not write. */
  readonly edited: string | undefined;
  /** The later release of Belay that wrote the copy, if one did. */
  readonly newer: string | undefined;
}

/** What it takes to make a copy equal to `files`. `read` gives the text of a file of the copy. */
export function refreshOf(files: Texts, read: (name: string) => string | undefined): Refresh {
  const { belay, sha256 } = checksumsIn(read(CHECKSUMS_FILE));
  const texts = new Map<string, string>();
  let edited: string | undefined;
  for (const [name, text] of Object.entries(files)) {
    const present = read(name);
    if (present === undefined) texts.set(name, text);
    else if (name !== SETTINGS_FILE && name !== CHECKSUMS_FILE && checksumOf(present) !== checksumOf(text)) {
      texts.set(name, text);
      if (checksumOf(present) !== sha256?.[name]) edited ??= name;
    }
  }
  if (texts.size > 0) texts.set(CHECKSUMS_FILE, files[CHECKSUMS_FILE] ?? "");
  const isNewer =
    typeof belay === "string" && compareVersions(belay, checksumsIn(files[CHECKSUMS_FILE]).belay ?? "") > 0;
  return { texts, edited, newer: isNewer ? belay : undefined };
}
