import { readFileSync } from "node:fs";
import { join } from "node:path";
import { condaPackage, pythonPackage } from "../../support/packages.ts";
import { shellQuote } from "../shell.ts";
import { repack } from "./debs.ts";
import { releaseDebs } from "./parts.ts";

/** The Python that the official packages of these releases bundle. */
const PYTHONS = { "3006.25": "3.10.22", "3008.4": "3.14.8" } as const;

/** A release's salt-common with a Python of its own, and so with a salt-pip that works. Built when first asked for. */
export function bundledCommon(version: keyof typeof PYTHONS) {
  const script = readFileSync(join(import.meta.dirname, "bundle-python.sh"), "utf8");
  const words = [
    script,
    "bundle-python",
    version,
    condaPackage("python", PYTHONS[version]),
    pythonPackage("uv", "0.13.15"),
  ];
  return repack(releaseDebs(version)["salt-common"] as string, `bash -c ${words.map(shellQuote).join(" ")}`);
}
