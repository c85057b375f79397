import { spawnSync } from "node:child_process";
import { cached, exclusively, run } from "./cache.ts";

/** Installs those of these Debian packages that are missing. */
export function debianPackages(...names: string[]) {
  const isInstalled = (name: string) =>
    spawnSync("dpkg-query", ["-W", "-f=${db:Status-Status}", name], { encoding: "utf8" }).stdout === "installed";
  if (names.every(isInstalled)) return;
  exclusively("apt", () => {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
    // A third-party source that can't be reached must not stop us; the install says if something is really missing.
    spawnSync("apt-get", ["update", "-qq"], options);
    run("apt-get", ["install", "-yqq", "--no-install-recommends", "-oDPkg::Lock::Timeout=600", ...names], options);
  });
}

/** The prefix of a conda-forge package, installed with micromamba. */
export function condaPackage(name: string, version: string) {
  return cached(`${name}-${version}`, (prefix) => {
    if (spawnSync("micromamba", ["--version"]).error) throw new Error(`Installing ${name} needs micromamba on PATH.`);
    run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", `${name}=${version}`]);
  });
}

/** A virtual environment on Debian's Python that holds one release from PyPI. */
export function pythonPackage(name: string, version: string, ...extras: string[]) {
  return cached(`${name}-${version}`, (prefix) => {
    debianPackages("python3-venv");
    run("/usr/bin/python3", ["-m", "venv", prefix]);
    run(`${prefix}/bin/pip`, ["install", "-q", `${name}==${version}`, ...extras]);
  });
}
