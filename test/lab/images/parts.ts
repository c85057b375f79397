import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, run } from "../../support/cache.ts";
import { debianPackages, pythonPackage } from "../../support/packages.ts";

/** The Salt releases that a lab can install, oldest first. */
export const RELEASES = ["3006.24", "3006.25", "3008.3", "3008.4"] as const;
export type Release = (typeof RELEASES)[number];

const MACHINE_PACKAGES = [
  ...["mmdebstrap", "systemd-container", "iproute2", "openssh-client", "openssl"],
  ...["debhelper", "dh-exec", "bash-completion", "python3-venv"],
];

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const digest = (inputs: unknown) =>
  createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 8);

/** Part of a cached folder's name, so that it is made again when its scripts or inputs change. */
function recipe(scripts: string[], ...inputs: string[]) {
  const texts = scripts.map((script) => readFileSync(here(script), "utf8"));
  return digest([texts, inputs]);
}

export function baseSystem() {
  return cached(`lab-base-${recipe(["base.sh"])}`, (root) => run("bash", [here("base.sh"), root]));
}

/** The path of each of a release's .debs, by package name. */
export function releaseDebs(version: Release): Record<string, string> {
  const folder = cached(`lab-salt-${version}-${recipe(["release.sh"])}`, (out) =>
    run("bash", [here("release.sh"), version, out, pythonPackage("uv", "0.13.15")]),
  );
  return Object.fromEntries(readdirSync(folder).map((name) => [name.split("_")[0], join(folder, name)]));
}

/** The layers `below` (top first), with one on top in which these Debian packages or .deb files are installed. */
export function withLayer(below: string[], packages: string[]) {
  if (packages[0] === undefined) return below;
  const label = basename(packages[0]).replace(/_[^_]*\.deb$/, "");
  const folder = cached(`lab-layer-${label}-${recipe(["layer.sh"], ...below, ...packages)}`, (out) =>
    run("unshare", ["--mount", "--pid", "--kill-child", "bash", here("layer.sh"), out, below.join(":"), ...packages]),
  );
  return [join(folder, "files"), ...below];
}

/** The layers `below`, with one on top after which `withLayer` takes its packages from Debian's unstable suite. */
export function withUnstable(below: string[]) {
  const [stable = ""] = readFileSync(join(baseSystem(), "etc/apt/debian.list"), "utf8").split("\n");
  // This suite's index expires within days, so the layer needs whatever this machine's apt is told about its mirror's age.
  const age = run("apt-config", ["dump", "Acquire::Check-Valid-Until"]);
  const folder = cached(`lab-unstable-${digest([stable, age])}`, (root) => {
    mkdirSync(join(root, "etc/apt/apt.conf.d"), { recursive: true });
    writeFileSync(join(root, "etc/apt/debian.list"), `${stable.replace("bookworm", "sid")}\n`);
    writeFileSync(join(root, "etc/apt/apt.conf.d/mirror"), age);
  });
  return [folder, ...below];
}

/** Makes the base system and every release, two at a time, unless the cache has them. */
export function buildParts() {
  if (process.getuid?.() !== 0 || !readFileSync("/etc/os-release", "utf8").includes("VERSION_CODENAME=bookworm")) {
    throw new Error("The lab needs root on Debian 12.");
  }
  debianPackages(...MACHINE_PACKAGES);
  cached(`lab-parts-${recipe(["base.sh", "release.sh"], ...RELEASES)}`, (folder) => {
    console.error("Building the lab's system and Salt packages, which takes a few minutes the first time.");
    const input = ["base", ...RELEASES.toReversed()].join("\n");
    run("xargs", ["-P2", "-n1", process.execPath, "--import=tsx", here("build-part.ts")], { input, cwd: here(".") });
    mkdirSync(folder);
  });
}
