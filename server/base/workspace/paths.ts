import { posix } from "node:path";

/** A Windows share, such as `//wsl.localhost/Debian`, is a top as a drive is. */
const SHARE = /^\/\/[^/]+\/[^/]+$/;

export const { basename, relative: relativePath } = posix;

export function join(...parts: string[]): string {
  const joined = posix.join(...parts);
  return parts[0]?.startsWith("//") ? `/${joined}` : joined;
}

/** The folder that holds a path, or `undefined` at the top (`/`, `c:/` or `//server/share/`). */
export function parentOf(path: string): string | undefined {
  const cut = path.lastIndexOf("/");
  if (cut < 0 || cut === path.length - 1) return undefined;
  const parent = path.slice(0, cut);
  return parent.includes("/") && !SHARE.test(parent) ? parent : `${parent}/`;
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
  // Editors write the drive in lower case.
  const slashed = path.replaceAll("\\", "/").replace(/^[A-Z]:\//, (drive) => drive.toLowerCase());
  const whole = (/^([a-z]:)?\//.test(slashed) ? join(slashed) : join(folder, slashed)).replace(/\/$/, "");
  return whole.includes("/") && !SHARE.test(whole) ? whole : `${whole}/`;
}
