import { execFileSync, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { debianPackages, pythonPackage } from "../test/support/packages.ts";

export const BELAY = [process.execPath, resolve(import.meta.dirname, "../dist/belay.js")];

/** With `NODE_EXTRA_CA_CERTS` set, Node parses all its certificates before it runs any script. */
export const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const RUNS = Number(process.env.BENCH_RUNS ?? 3);

export interface Cost {
  readonly seconds: number;
  /** User and system time of all threads, which other work on the machine disturbs less. */
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

export function saltLint(): string {
  return `${pythonPackage("salt-lint", "0.9.2")}/bin/salt-lint`;
}

/** Node's own recursive listing follows links to folders, and some trees have rings of them. */
export function filesUnder(folder: string): string[] {
  const list = execFileSync("find", [`${folder}/`, "-xtype", "f", "-printf", "%P\\n"], { maxBuffer: Infinity });
  return list.toString().trimEnd().split("\n");
}

export function slsFilesUnder(folder: string): string[] {
  return filesUnder(folder).filter((name) => name.endsWith(".sls"));
}

/** The median times and the peak memory of a command. A run that ends in any other status than these is void. */
export function costOf(command: readonly string[], cwd: string, statuses: readonly number[]): Cost {
  debianPackages("time");
  const costs = Array.from({ length: RUNS }, (): Cost => {
    const start = performance.now();
    const { status, stderr } = spawnSync("/usr/bin/time", ["-qf", "%M %U %S", ...command], {
      cwd,
      env: ENVIRONMENT,
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    const seconds = (performance.now() - start) / 1000;
    if (status === null || !statuses.includes(status)) throw new Error(`${command[0]} failed in ${cwd}:\n${stderr}`);
    const [kilobytes = 0, user = 0, system = 0] = stderr.trim().split("\n").at(-1)?.split(" ").map(Number) ?? [];
    return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024 };
  });
  const all = (key: keyof Cost): number[] => costs.map((cost) => cost[key]);
  return {
    seconds: percentile(all("seconds"), 50),
    cpuSeconds: percentile(all("cpuSeconds"), 50),
    megabytes: Math.max(...all("megabytes")),
  };
}

/** Wall time, with CPU time in brackets. */
export function timesOf({ seconds, cpuSeconds }: Cost): string {
  return `${seconds.toFixed(2)} (${cpuSeconds.toFixed(2)})`;
}

export function ratioOf(a: Cost, b: Cost): string {
  return `${(a.seconds / b.seconds).toPrecision(2)} (${(a.cpuSeconds / b.cpuSeconds).toPrecision(2)})`;
}

export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? Number.NaN;
}

export function printTable(title: string, [head = [], ...rows]: readonly (readonly (string | number)[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}
