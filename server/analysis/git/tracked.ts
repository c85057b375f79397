import { sameItems } from "../../base/collections.ts";
import { join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { checkoutOf, gitFolderOf, linesOf } from "./repository.ts";

/** In the index (gitformat-index(5)): the header, and an entry's times, mode, owner and size. */
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;

/** Whether the checkout that holds a file has it in its index. */
export function isTracked(workspace: Workspace, path: string): boolean {
  const checkout = checkoutOf(workspace, path);
  return checkout !== undefined && trackedIn(workspace, checkout).has(pathBelow(checkout, path) ?? "");
}

const trackedIn = query(
  (workspace, checkout): ReadonlySet<string> => {
    const folder = gitFolderOf(workspace, checkout);
    const shared = parentOf(folder)?.endsWith("/worktrees") ? join(folder, "../..") : folder;
    const isSha256 = linesOf(workspace, join(shared, "config")).some((line) => /objectformat *= *sha256/i.test(line));
    const indexes = [...workspace.list(folder).keys()].filter((name) => /^(index$|sharedindex\.)/.test(name));
    return new Set(indexes.flatMap((name) => namesIn(workspace.bytes(join(folder, name)), isSha256 ? 32 : 20)));
  },
  // Git writes its index anew far more often than the names in it change.
  (a, b) => sameItems([...a], [...b]),
);

function namesIn(bytes: Uint8Array | undefined, hashBytes: number): string[] {
  if (!bytes || bytes.length < HEADER_BYTES) return [];
  const index = Buffer.from(bytes);
  const [version, count] = [index.readUInt32BE(4), index.readUInt32BE(8)];
  const names: string[] = [];
  let name = Buffer.alloc(0);
  for (let entry = HEADER_BYTES; names.length < count && entry + STAT_BYTES + hashBytes + 2 < index.length; ) {
    const flags = entry + STAT_BYTES + hashBytes;
    let start = flags + (index.readUInt16BE(flags) & HAS_MORE_FLAGS ? 4 : 2);
    let dropped = name.length;
    // Version 4 says how much of the last name's end to drop, and has no padding.
    if (version === 4) [dropped, start] = varintAt(index, start);
    const end = index.indexOf(0, start);
    if (end < 0) break;
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(start, end)]);
    names.push(name.toString());
    entry = version === 4 ? end + 1 : end + 8 - ((end - entry) % 8);
  }
  return names;
}

function varintAt(bytes: Buffer, start: number): [value: number, end: number] {
  let value = -1;
  for (let at = start; ; at++) {
    const byte = bytes[at] ?? 0;
    value = (value + 1) * 128 + (byte % 128);
    if (byte < 128) return [value, at + 1];
  }
}
