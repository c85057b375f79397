import { SourceFile } from "./source-file.ts";

export const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** A file that exists, but whose text can't be had. */
export interface Unreadable {
  /** A sentence that names the cause. */
  readonly reason: string;
  /** Encrypted on purpose, so there is nothing to mend. */
  readonly encrypted?: boolean;
}

export const NOT_UTF8: Unreadable = { reason: "This file is not UTF-8 text, so it was not checked. Save it as UTF-8." };
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decode(path: string, content: Uint8Array | string | Error): SourceFile | Unreadable {
  if (content instanceof Error) return { reason: `This file can't be read: ${content.message}.` };
  if (content.length > MAX_FILE_BYTES)
    return { reason: `This file is over Belay's limit of ${MAX_FILE_BYTES / 1024 / 1024} MB, so it was not checked.` };
  try {
    const text = typeof content === "string" ? content : utf8.decode(content);
    return text.includes("\0") ? NOT_UTF8 : new SourceFile(path, text);
  } catch {
    return NOT_UTF8;
  }
}
