import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { realSalt } from "../../support/salt.ts";

export const APPLY_SCRIPT = fileURLToPath(new URL("apply.py", import.meta.url));

/** The fixed host of every comparison. */
export const GRAINS = {
  id: "web1.example.com",
  host: "web1",
  nodename: "web1",
  fqdn: "web1.example.com",
  domain: "example.com",
  os: "Debian",
  os_family: "Debian",
  osfullname: "Debian GNU/Linux",
  oscodename: "bookworm",
  osfinger: "Debian-12",
  osrelease: "12",
  osrelease_info: [12],
  osmajorrelease: 12,
  osarch: "amd64",
  cpuarch: "x86_64",
  kernel: "Linux",
  kernelrelease: "6.1.0",
  init: "systemd",
  virtual: "physical",
  num_cpus: 2,
  mem_total: 4096,
  ipv4: ["127.0.0.1", "192.0.2.10"],
  ipv6: ["::1"],
};

export function grainsOf(release: string) {
  return { ...GRAINS, saltversion: release, saltversioninfo: release.split(".").map(Number) };
}

export interface Applied {
  errors?: string[];
  aborted?: boolean;
  ran?: { id: string; name: string; function: string; failure: string | null; skipped: boolean }[];
  beyondData: string[];
}

export function resultsIn(output: string): Applied[] {
  return output.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
}

/** Applies each job to files that the tests wrote themselves. Anybody else's belong on a lab host. */
export async function applyWithSalt(
  release: string,
  files: Record<string, string>,
  jobs: string[][],
  options: { mock: boolean; apart?: boolean; ownPillar?: boolean; jinja?: object },
) {
  const root = mkdtempSync(join(tmpdir(), "belay-salt-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    const python = `${realSalt(release)}/bin/python`;
    const running = promisify(execFile)(python, ["-W", "ignore", APPLY_SCRIPT], { maxBuffer: 1 << 28 });
    running.child.stdin?.end(JSON.stringify({ root, jobs, ...options, grains: grainsOf(release) }));
    return resultsIn((await running).stdout);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** Steps as lines that a failed comparison shows well. */
export function linesOf(steps: readonly { id: string; name: string; function: string }[]) {
  return steps.map(({ id, name, function: fun }) => `${id} ${fun} ${name}`);
}

/** Why Salt objects to each of several small trees, or `undefined` where it doesn't. With `mock`, no state really runs. `jinja` is `jinja_sls_env`. */
export async function objectionsOf(
  release: string,
  trees: { files: Record<string, string>; names: string[] }[],
  jinja = {},
  mock = true,
  ownPillar = false,
) {
  const files = trees.flatMap((tree, index) =>
    Object.entries(tree.files).map(([name, text]) => [`${index}/${name}`, text]),
  );
  const jobs = trees.map(({ names }) => names);
  const results = await applyWithSalt(release, Object.fromEntries(files), jobs, {
    mock,
    apart: true,
    ownPillar,
    jinja,
  });
  return results.map(({ errors, ran }) => errors?.[0] ?? ran.find(({ failure }) => failure)?.failure ?? undefined);
}
