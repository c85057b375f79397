import { join } from "node:path";
import { run } from "./cache.ts";

/** A Python package whose `ABOUT` reads "NAME VERSION [PYTHON] by MAKER". */
export interface PythonRelease {
  name: string;
  version: string;
  /** Makes it a wheel that only this Python takes. */
  python?: string;
  needs?: string[];
  maker?: string;
  /** Makes it a Salt extension with this state module. */
  state?: string;
  /** Makes it a source release, whose build runs this line of Python. */
  onBuild?: string;
}

/** Adds releases to the package index in a folder. */
export function publishPython(folder: string, releases: PythonRelease[]) {
  run("/usr/bin/python3", [join(import.meta.dirname, "python-index.py"), folder], { input: JSON.stringify(releases) });
}
