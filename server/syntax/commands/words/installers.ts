import type { Lifeline, PackageFormat } from "../../../model/effect.ts";
import { fileName } from "./paths.ts";

export interface Installer {
  readonly lifeline: Lifeline;
  readonly format: PackageFormat;
  /** The package that it installs. */
  readonly name: string;
  readonly version?: string;
}

const FILE_NAMES: readonly (readonly [RegExp, Lifeline, PackageFormat])[] = [
  [/salt[-_]?minion.+\.exe$|^salt[-_](setup|install(er)?).*\.exe$/i, "salt-minion", "exe"],
  [/salt[-_]?minion.*\.msi$|^salt([-_].*)?\.msi$/i, "salt-minion", "msi"],
  [/^(bootstrap[-_]salt|salt[-_]bootstrap)(\.sh|\.ps1)?$/i, "salt-minion", "bootstrap"],
  [/(puppet|openvox)-agent.*\.msi$|^puppet([-_]\d.*)?\.msi$/i, "puppet-agent", "msi"],
];

const LONGEST_FILE_NAME = 255;
const BOOTSTRAP_HOSTS = /^(\w+:\/\/)?(win)?bootstrap\.salt(project\.io|stack\.(com|org))(\/[\w/-]*)?$/i;

/** The installer that a path or a URL names. */
export function installerOf(pathOrUrl: string): Installer | undefined {
  const file = BOOTSTRAP_HOSTS.test(pathOrUrl) ? "bootstrap-salt.sh" : fileName(pathOrUrl).slice(-LONGEST_FILE_NAME);
  const [, lifeline, format] = FILE_NAMES.find(([pattern]) => pattern.test(file)) ?? [];
  if (!lifeline || !format) return undefined;
  return { lifeline, format, name: lifeline, version: /[-_](\d+(?:\.\d+)+|\d{4})(?=[-_.])/.exec(file)?.[1] };
}
