import { SourceFile } from "./source-file.ts";

export const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** A file that exists but is no UTF-8 text. */
export interface Unreadable {
  /** A sentence that names the cause. */
  readonly reason: string;
  /** Encrypted on purpose, so there is nothing to mend. */
  readonly encrypted?: boolean;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decode(path: string, content: Uint8Array | string | Error): SourceFile | Unreadable {
  if (content instanceof Error) return { reason: `This file can't be read: ${content.message}.` };
  if (content.length > MAX_FILE_BYTES) {
    return { reason: `This file is over Belay's limit of ${MAX_FILE_BYTES / 1024 / 1024} MB, so it was not checked.` };
  }
  if (typeof content === "string") return new SourceFile(path, content);
  const head = String.fromCharCode(...content.subarray(0, 16));
  if (head.startsWith("\0GITCRYPT\0")) {
    return { reason: "This file is encrypted with git-crypt, so it was not checked.", encrypted: true };
  }
  if (/^(\xFF\xFE|\xFE\xFF|([^\0]\0){2}|(\0[^\0]){2})/.test(head)) {
    return { reason: "This file is saved as UTF-16. Save it as UTF-8." };
  }
  if (content.includes(0)) return { reason: "This file is binary, not text." };
  try {
    return new SourceFile(path, utf8.decode(content));
  } catch {
    const lines = new TextDecoder().decode(content).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    return { reason: `Line ${line} is not valid UTF-8 (Latin-1 or Windows-1252, perhaps). Save the file as UTF-8.` };
  }
}
