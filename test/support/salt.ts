import { basename, dirname } from "node:path";
import { buildParts, type Release, releaseDebs } from "../lab/images/parts.ts";
import { cached, run } from "./cache.ts";

export const SALT_RELEASES = ["3006.25", "3008.4"] as const;

/** The prefix of a real Salt, with its `bin/python`. It is the lab's package, so that each release is built once. */
export function realSalt(version: string) {
  buildParts();
  const deb = releaseDebs(version as Release)["salt-common"] as string;
  const folder = cached(`unpacked-${basename(dirname(deb))}`, (out) => run("dpkg-deb", ["--extract", deb, out]));
  return `${folder}/opt/saltstack/salt`;
}
