import { pythonPackage } from "./packages.ts";

export const SALT_RELEASES = ["3006.25", "3008.4"] as const;

/** The prefix of a real Salt install, with `bin/python` and `bin/salt-call`. */
export function realSalt(version: string) {
  return pythonPackage("salt", version);
}
