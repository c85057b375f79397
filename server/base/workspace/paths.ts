import { posix } from "node:path";

export const relativePath = posix.relative;

/** What only `posix` can tidy: an empty part, `.` or `..`. */
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

/** As `posix.join`, which is slow for the usual case that there is nothing to tidy. */
export function join(...parts: string[]): string {
  const joined = parts.join("/");
  return parts.includes("") || joined === "" || UNTIDY.test(joined) ? posix.join(...parts) : joined;
}

export function basename(path: string): string {
  return path.endsWith("/") ? posix.basename(path) : path.slice(path.lastIndexOf("/") + 1);
}

/** The folder that holds a path, or `undefined` at the top (`/` or `C:/`). */
export function parentOf(path: string): string | undefined {
  const cut = path.lastIndexOf("/");
  if (cut < 0 || cut === path.length - 1) return undefined;
  const parent = path.slice(0, cut);
  return parent.includes("/") ? parent : `${parent}/`;
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.push(folder);
  return folders;
}

/** The path below `folder` (empty for the folder itself), or `undefined` if it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** `path` as seen from `folder`, unless it is absolute already. */
export function resolveFrom(folder: string, path: string): string {
  const slashed = path.replaceAll("\\", "/");
  const whole = /^([A-Za-z]:)?\//.test(slashed) ? posix.normalize(slashed) : join(folder, slashed);
  return whole.replace(/(?<=[^:])\/$/, "");
}
