import { isAscii } from "node:buffer";
import { SourceFile } from "./source-file.ts";

export const MAX_FILE_BYTES = 32 * 1024 * 1024;
const GLIMPSE_BYTES = 16 * 1024;

/** A file that exists but is no UTF-8 text, or only stands for one. */
export interface Unreadable {
  /** A sentence that names the cause. */
  readonly reason: string;
  /** Encrypted on purpose, so there is nothing to mend. */
  readonly encrypted?: boolean;
  /** The ASCII in its first bytes: enough to tell what kind of file it is. */
  readonly glimpse?: string;
}

/** How encrypted files begin. */
const CIPHERS: readonly (readonly [RegExp, string])[] = [
  [/^\0GITCRYPT\0/, "git-crypt"],
  [/^\$ANSIBLE_VAULT;/, "Ansible Vault"],
  [/^-----BEGIN PGP MESSAGE-----/, "GPG"],
  [/^(age-encryption\.org\/|-----BEGIN AGE ENCRYPTED FILE)/, "age"],
  [/^(Salted__|U2FsdGVkX1)/, "OpenSSL or transcrypt"],
];

/** How other files begin that can't be checked. */
const OTHERS: readonly (readonly [RegExp, string])[] = [
  [/^(\xFF\xFE\0\0|\0\0\xFE\xFF)/, "This file is saved as UTF-32. Save it as UTF-8."],
  [/^(\xFF\xFE|\xFE\xFF|([^\0]\0){2}|(\0[^\0]){2})/, "This file is saved as UTF-16. Save it as UTF-8."],
  [/^version https:\/\/git-lfs\./, 'This file is only a pointer of Git LFS. Fetch it with "git lfs pull".'],
];

const BINARY = "This file is binary, not text.";
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decode(path: string, content: Uint8Array | string | Error): SourceFile | Unreadable {
  if (content instanceof Error) return { reason: `This file can't be read: ${content.message}.` };
  const head = startOf(content, 40);
  const cipher = CIPHERS.find(([start]) => start.test(head))?.[1];
  if (cipher) return { reason: `This file is encrypted with ${cipher}, so it was not checked.`, encrypted: true };
  const unreadable = (reason: string): Unreadable => ({
    reason,
    glimpse: startOf(content, GLIMPSE_BYTES).replace(/[^\t\n -~]/g, ""),
  });
  if (content.length > MAX_FILE_BYTES)
    return unreadable(`This file is over Belay's limit of ${MAX_FILE_BYTES / 1024 / 1024} MB, so it was not checked.`);
  const other = OTHERS.find(([start]) => start.test(head))?.[1];
  if (other) return unreadable(other);
  if (typeof content === "string") return new SourceFile(path, content);
  if (content.includes(0)) return unreadable(BINARY);
  if (isAscii(content)) return new SourceFile(path, latin1(content));
  try {
    return new SourceFile(path, utf8.decode(content));
  } catch {
    // No text in any 8-bit encoding holds the first control codes.
    if (content.some((byte) => byte < 8)) return unreadable(BINARY);
    const lines = new TextDecoder().decode(content).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    return unreadable(`Line ${line} is not valid UTF-8 (Latin-1 or Windows-1252, perhaps). Save the file as UTF-8.`);
  }
}

/** Each byte counts as one character. */
function startOf(content: Uint8Array | string, length: number): string {
  return typeof content === "string" ? content.slice(0, length) : latin1(content.subarray(0, length));
}

function latin1({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString("latin1");
}
