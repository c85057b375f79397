import { posix } from "node:path";
import { UNKNOWN } from "../../../base/text/unknown.ts";

const URL_START = /^[a-z][a-z0-9+]+:\/\//i;

export function isUrl(text: string): boolean {
  return URL_START.test(text);
}

/** The last part of a path of any system, or of a URL. */
export function fileName(path: string): string {
  const bare = isUrl(path) ? path.replace(/[?#].*/s, "") : path;
  return bare.slice(Math.max(bare.lastIndexOf("/"), bare.lastIndexOf("\\")) + 1);
}

export function programName(path: string): string {
  return fileName(path)
    .toLowerCase()
    .replace(/\.(exe|bat|cmd)$/, "");
}

/** A path of the host as seen from a working directory. */
export function hostPath(directory: string | undefined, path: string): string {
  if (!directory || isUrl(path) || path.startsWith(UNKNOWN) || /^([A-Za-z]:|[/\\~])/.test(path)) return path;
  const separator = directory.includes("\\") ? "\\" : "/";
  return directory.replace(/[/\\]$/, "") + separator + path.replace(/^\.[/\\]/, "");
}

/** Equal for two spellings of one path of a host: it has `/`, none at its end, and lower case on Windows. */
export function pathKey(path: string): string {
  const slashed = /^[A-Za-z]:|\\/.test(path) ? path.toLowerCase().replaceAll("\\", "/") : path;
  if (slashed !== "" && !/\/\/|\/$|(^|\/)\.\.?(\/|$)/.test(slashed)) return slashed;
  return posix.normalize(slashed).replace(/(?<=.)\/$/, "");
}

/** Where a program that is named with no folder may be. */
export function onSearchPath(name: string): string[] {
  return ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin"].map((folder) => `${folder}/${name}`);
}
