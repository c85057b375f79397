import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../lab/images/parts.ts";
import { cached, run } from "./cache.ts";
import { condaPackage, pythonPackage } from "./packages.ts";

export const OLD_PYTHON = "3.11";
export const NEW_PYTHON = "3.14";

/** An early pip and a late one. */
const PREFIXES = {
  [OLD_PYTHON]: () => pythonPackage("pip", "22.3.1"),
  [NEW_PYTHON]: () => condaPackage("python", "3.14.8"),
};
export type Python = keyof typeof PREFIXES;

/** In place of Salt: its settings, which a test writes as JSON, and a library `own` that is newer with each Python. */
const saltFiles = (python: Python) => ({
  "salt/config.py": "import json\ndef minion_config(path): return json.load(open(path))\n",
  "salt/utils/verify.py": "",
  "salt-3006.dist-info/METADATA": "Metadata-Version: 2.1\nName: salt\nVersion: 3006\nRequires-Dist: unbundled\n",
  "own/__init__.py": `ABOUT = "own ${python} by Salt"\n`,
  [`own-${python}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: own\nVersion: ${python}\n`,
  [`own-${python}.dist-info/RECORD`]: "own/__init__.py,,\n",
});

/** A real Python with real pip, as a release of Salt bundles them. */
export function onedirPython(python: Python) {
  const prefix = PREFIXES[python]();
  const folder = cached(`onedir-python-${digest([prefix, saltFiles(python)])}`, (home) => {
    run(`${prefix}/bin/python3`, ["-m", "venv", "--without-pip", home]);
    const packages = `lib/python${python}/site-packages`;
    for (const [name, text] of Object.entries({ ...saltFiles(python), "pip.pth": join(prefix, packages) })) {
      mkdirSync(dirname(join(home, packages, name)), { recursive: true });
      writeFileSync(join(home, packages, name), text);
    }
  });
  return join(folder, "bin/python3");
}

/** Keeps this machine's own settings from pip. */
export const pipSettings = (index: string, ...others: string[]) => ({
  PIP_CONFIG_FILE: "/dev/null",
  PIP_INDEX_URL: index,
  PIP_EXTRA_INDEX_URL: others.join(" "),
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  PIP_NO_CACHE_DIR: "1",
});
